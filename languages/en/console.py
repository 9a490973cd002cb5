from despachante.languages.grammar.console import ConsoleWords

WORDS = ConsoleWords(locale="en", farewells=("exit", "quit"), tool_count=("1 tool", "{} tools"))
