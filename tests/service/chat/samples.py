"""What the tests of the OpenAI doors send."""

import re
from pathlib import Path

from despachante.languages import PHRASEBOOKS

CHECKS = {phrases.check: yes for phrases, yes in zip(PHRASEBOOKS.values(), ("sim", "yes", "네"), strict=True)}
SEOUL = "I live in Seoul. What should I wear for today's weather?"
WEATHER = {
    "name": "get_current_weather",
    "description": "Get the current weather in a given location",
    "parameters": {
        "type": "object",
        "properties": {
            "location": {"type": "string", "description": "The city and state, e.g. San Francisco, CA"},
            "unit": {"type": "string", "enum": ["celsius", "fahrenheit"]},
        },
        "required": ["location"],
    },
}
HELLO = {
    "name": "hello_world",
    "description": "Print hello world with the name passed to it",
    "parameters": {
        "type": "object",
        "properties": {"name": {"type": "string", "description": "The name of the user"}},
        "required": ["name"],
    },
}
REPORT = {
    "name": "relatorio",
    "description": "Gera o relatório financeiro de um mês",
    "parameters": {
        "type": "object",
        "properties": {
            "mes": {"type": "integer", "description": "Para qual mês?"},
            "ano": {"type": "integer", "description": "Para qual ano?"},
        },
        "required": ["mes", "ano"],
    },
}
TWO_REPORTS = "Gere o relatório financeiro de abril de 2023 e gere o relatório financeiro de maio de 2024"
APRIL = "Gere o relatório financeiro de abril de 2023"


def user(text):
    return {"role": "user", "content": text}


def yes_to(text):
    return next((yes for check, yes in CHECKS.items() if (text or "").endswith(check)), None)


def documented(page, client):
    """A page's Python examples as one program, pointed at the client's service."""
    text = (Path(__file__).parents[3] / "docs" / page).read_text("utf-8")
    program = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    return program.replace("http://localhost:8000", str(client.base_url).rstrip("/"))
