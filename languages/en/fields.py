"""How a field is described in English, which names fields in the APIs of every country."""

from despachante.languages.grammar.fields import FieldWords

FIELDS = FieldWords(
    aside=r"'s\b",
    remark=r"optional",
    question_word=r"^(?:(?:for|in|on|at|from|to|until) )?(?:which|what)",
    lead_in=r"the|an?|your|please|specify|specifies|enter|provide|optional|required|is|was|list of"
    r"|filters?(?: \w+){0,2} by",
    wrapper=r"(?<=email) address\b|(?:(?<=phone)|(?<=cpf)|(?<=cnpj)|(?<=month)) (?:number|name)\b"
    r"|\b(?:name|number) of the (?=month\b)",
    connective=r"of|for|to|in|on|at|by|per|as|from|with|that|which|when|where|whose|you|the|is|are|was|should|will"
    r"|used|using|representing",
    conjunction=r"or|and",
    count=r"\b(?:how many|how long|number of (?!the month))",
    nouns={
        "text": "format|subject|body|content|text|title|type|range|period|interval|duration|zone|timezone|age|count"
        "|template", "money": "price|cost|salary|fee|budget|income|revenue|payment|amount",
        "date": "date|birthdate|birthday|dob", "time": "time", "datetime": "datetime", "month": "month", "year": "year",
        "email": "email", "phone": "phone|telephone|cellphone", "cpf": "cpf", "cnpj": "cnpj", "cep": "cep", "uf": "uf",
    },
    unless={
        "money": r"%|\b(?:percent\w*|rate|cents|thousands|millions|billions|level|tier|amount of (?!money)|k?g|grams"
        r"|ml|km|liters|moles|units)\b",
        "time": r"\b(?:taken|takes|spent|elapsed|duration|minutes|seconds|hours|days|period|morning|frame|total"
        r"|(?:travel|cooking|preparation|prep|response|processing|wait|waiting|lead|run|execution) time)\b",
        "year": r"\b(?:school year|academic year|year of study|\d{4}-\d{2,4})\b",
    },
    plural=r"(?:(?<=mail)|(?<=date)|(?<=hone)|(?<=year)|(?<=month)|(?<=phone number))s|(?<=address)es",
    date_and_time=r"\bdate (?:and )?time\b",
    month_and_year=r"month (?:and |or )?year|year (?:and |or )?month",
    format=r"format",
    in_money=r"\b(?:in (?:reais|dollars|usd|brl|euros)|monetary|money)\b",
    month_by_name=r"name|jan(?:uary)?|february|march|april",
    year_letter="Y",
    lasting=r"\b(?:and|for)\b",
    declares=r"(?<![a-z])(?:in|as an?|units?(?::| is)|number of) (?!the |an? )[^.,;]+",
    unit_label=r"(?:as an?|units?)(?::| is)?",
    in_currency=r"(?:\bin |\()(?:(?:us|u\.s\.|brazilian|korean) )?([a-z]*[$€£₩]|[a-z]+\b)",
    cents=r"(?:\bin (?:\w+ )?|\()cents\b|(?<!and )(?<!no )(?<!without )\bcents$"
    r"|\b(?:smallest|minor) (?:currency unit|units? of (?:the )?currency)",
    scaled=r"\b(?:thousands|millions|billions)\b",
    percent=r"\b(?:per ?cent(?:ages?|s)?|pct)\b",
    or_percent=r"\bor (?:\w+ ){0,2}(?:p[eo]rcent|%)|(?:p[eo]rcent\w*|%) or\b",
    fraction=r"\b(?:as a|in|decimal) fraction\b",
    decimal=r"\bdecimals?\b(?! places)",
    share=r"\b(?:rate|yield)\b",
    not_share=r"\b(?:age|limit|size|count|offset|quantity|temp\w*)\b",
    to=r"to|and",
    thousand=r"thousand|mil|bi",
    secret=r"\b(?:\w*(?:password|passwd)|pwd|pass ?(?:phrase|code)|secret|pin|cv[vc]|t?otp|security code"
    r"|(?:access|auth|api|refresh)?token|(?:api|private|access|signing|encryption) ?key)s?\d?\b",
    about_secret=r"\b(?:type|length|id|name|policy|count|ttl|url|expir\w+|symbol|address(?:es)?|max|min|num|limit"
    r"|total)\b",
    cursor=r"page|pagination|next|continuation|cursor|sync|skip|delta",
    also_number=r"token",  # a count of a model's
    opens=r"login|digits?|authentication",
    codes={"country": r"countr(?:y|ies)", "language": r"lang(?:uages?)?", "currency": r"currenc(?:y|ies)"},
    code=r"\bcodes?\b",
    code_of=r"^[^.,;]{0,30}\bcode(?:s|\(s\))? (?:iso\S* (?:[\d-]+ )?)?(?:of|for) (?:the )?{noun}\b",
    of=r"of|for|the",
    letters=r"letters?",
    other_code=r"\b(?:calling|dial|phone|numeric|fips|programming|source code|snippet|crypto|separated|full name"
    r"|3166-2\b(?! letter))|\bnames? (?:\w+ ){0,3}or\b|\bor (?:\w+ ){0,2}name",
    alpha_3=r"alpha-? ?3|\biso ?3\b|\b(?:3|three)[ -]letter",
    lowercase=r"lower-? ?case",
    uppercase=r"upper-? ?case",
    example=r"\b(?:e\.g|example|such as|like)\b",
    default=r"\bdefaults?(?: is| to)?\b",
    such_as=r"e\.g\.|such as|like",
    use=r"[Uu]se",
    stands_for=r"for",
    etc=r"etc",
    only_these=r"\b(?:one of(?: the following)?|(?:valid|allowed|supported|possible|accepted|available) "
    r"(?:values|options|types|choices)(?: are)?|(?:options|choices) are)",
    some_of=r"\b(?:e\.g|examples?|such as|like|including|among others|and so on)\b",
    not_label=r"(?:min|max)(?:im\w+)?|default|limit|step|e\.g",
    abbreviation=r"e\.g|i\.e",
    filler=r"this (?:endpoint|operation|method|api) (?:is used to |will |allows you to )?",
)  # fmt: skip
