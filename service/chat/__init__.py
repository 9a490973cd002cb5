"""OpenAI's chat completions protocol. The client keeps the history and runs the tools."""
