from despachante.languages.grammar.console import ConsoleWords

WORDS = ConsoleWords(locale="ko", farewells=("종료",), tool_count=("도구 1개", "도구 {}개"))
