from despachante.languages.grammar.console import ConsoleWords

WORDS = ConsoleWords(locale="pt-BR", farewells=("sair",), tool_count=("1 ferramenta", "{} ferramentas"))
