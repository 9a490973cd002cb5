"""The English of catalogs and API descriptions."""

from despachante.languages.grammar.catalogs import Wording

_ACTION = (
    "delete|remove|cancel|create|add|approve|reject|activate|deactivate|enable|disable|send|resend|reset|revoke"
    "|unblock|unlock|unsubscribe|subscribe|confirm|destroy|purge|modify|restart|reboot|logout|publish|submit|suspend"
    "|terminate|renew|reopen|restore|insert|assign|save|pay"
)
_ALSO_A_NOUN = "update|edit|change|set|transfer|refund|block|lock|close|start|stop|clear|archive|mark|trigger"
_NOUN = r"history|status|list|logs?|details?|info\w*|reasons?|polic\w+|requests?|fees?|dates?|of|ons?"

WORDING = Wording(
    flags={"true": True, "yes": True, "false": False, "no": False},
    secret="key|token|secret|password",
    vague="id|q|x|y|n|args?|param|value|input|data|body|string|todo",
    asks=(
        r"(?:what|which)(?: is| are|['’]s) (?:the|your) (.+)",
        r"(?:\w+ )?(?:which|what|how many|how much) (?!one$)(\S+(?: of (?:the )?\S+)?)",
    ),
    reads=r"get|list|find|search|fetch|show|check|can\b|is\b",
    action=_ACTION,
    opens_name=f"{_ACTION}|update|edit|set",
    makes_noun=_NOUN,
    lead=r"allows? (?:you )?to|\w+ and",
    opens_prose=rf"(?:(?:{_ACTION})s?|update)(?! (?:{_NOUN})\b)|(?:{_ALSO_A_NOUN})s?(?= (?:an?|the|all|one)\b)",
    verbs={"GET": "get", "POST": "create", "PUT": "update", "PATCH": "change", "DELETE": "delete"},
    by="by",
    small="the|an|of",
    dangling="with|by|for|to|in",
    plurals=((r"ies", "y"), (r"(?:(?<=ss|ch|sh)|(?<=x))es", ""), (r"(?<![su])s", "")),
    record_name=("full_name", "display_name", "name", "title", "subject", "summary", "login", "username", "email"),
    last_resort="description|label",
    also_called={"index": "number", "username": "login"},
    telling="status|state|value|amount|total|price|quantity|balance|date|due_date|created(?:_at)?|priority|assignee|city",
    search="search",
    searched="q|query|search|keyword|term|name",
    own="me|user|self|myself|whoami",
    rows="data|items|results|records|rows|content|values?|entries",
    page="page(?:_number|_no|_index)?",
    from_zero=r"(?:\b0|zero)[- ](?:based|indexed)|start\w* (?:at|from|with) (?:0|zero)\b|\(0\.\.",
    page_size="limit|per_page|page_size|size|max_results|top",
    offset="offset|skip|start_at|start_index",
    cursor="cursor|(?:next_)?page_token|next_token|after",
    next="next(?:_page)?(?:_cursor|_token|_url|_link)?|end_cursor|odata_next_link",
    more="has_more|has_next(?:_page)?",
    total="total(?:_count|_items|_elements|_results|_records)?",
)
