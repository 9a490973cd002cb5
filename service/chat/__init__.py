"""OpenAI's chat completions protocol: calls for the client to run, extraction, and a conversation with the catalog."""
