"""English words that the agent looks for in commands and in tools."""

from despachante.languages.grammar.cues import Cues, Hints, Phrasing
from despachante.languages.grammar.text import NEVER

CUES = Cues(
    currency="USD",
    through=r"(?:to|through|thru|until|till|-)(?: the)?",
    between=r"\bbetween(?: \w+){0,2}",
    also=r"and|or|nor",
    becomes=r"to(?: the)?",
    changes_from=r"from",
    changes_to=NEVER,
    lower=(
        r"\b(?:after|since|above|over|(?:later|more|greater|higher|newer) than|at least)(?: the)?",
        r"\bonwards?|\b(?:or|and) (?:more|later|above|up)\b",
    ),
    upper=(
        r"\b(?:before|until|till|below|under|(?:earlier|less|fewer|lower|older) than|at most|up to)(?: the)?",
        r"\bor (?:less|fewer|earlier|below)",
    ),
    strict=r"before|after|than|above|below|under",
    reversing=r"\b(?:no|not|nothing|never|none)",
    excluding=(
        r"\b(?:except(?: for)?|excluding|other than|apart from|aside from|with the exception of|ignoring|not including)"
        r"|\b(?:all|every\w*)\b[^.;]{0,60}?\Kbut(?: not)?(?! (?:i|we|please|only|also|do|make|keep)\b)",
        NEVER,
    ),
    denying=(r"\b(?:without|not|non|leave|skip|keep)", NEVER),
    contrast=r"\b(?:all|every\w*|any)\b[^.;]{0,60}?\b(?:but|however|though)\b",
    relative=r"\b(?:increas|decreas|reduc|increment|decrement|discount|differenc)\w*"
    r"|\b(?:raise|lower(?! than)|bump|delta|turn (?:it )?(?:up|down))\b",
    absolute=(r"\b(?:to|at|until)", NEVER),
    asks_exclusions=r"\b(?:except|exclu|ignor|avoid|skip|omit|remov|without)",
    clause=r"[,;.] (?!and )|,? (?=and )",
    then=r"and|then|also|please",
    saying=r"\b(?:saying|stating|that (?:says|reads)|(?:telling|letting) (?:him|her|them)(?: know)?"
    r"|explaining(?= that))(?: that)?[:,]?\s+(?P<text>.*\S)",
    telling=r"\b(?:(?:comment|tell|reply|write|note|say|notify|inform|report|log|record)(?: [^\s,:;]+){0,5}? that"
    r"|with the (?:following )?(?:message|text|comment|note)(?! (?:of|from) ))\s+(?P<text>.*\S)",
    next_item=r"(?:(?<!\d),|,(?!\d)|[;+\n]|\. )\s*(?:and |plus )?| (?:and(?: also)?|plus|&) ",
    counts=(r" ?(?:x|(?:units?|kg|g|lbs?|pounds?|liters?|l|ml) of|of(?: the)?)? ?", r" ?[x:(-] ?| "),
    adding=r"add|also|too|more|another|plus|include|extra|as well|throw in",
    removing=r"remove|drop|delete|cancel|without|minus|less|fewer|forget|skip|take (?:off|out|away)"
    r"|no(?= [a-z])|exclude",
    only=r"only|just",
    restating=r"make|change|set",
    swapping=(
        r"\b(?:swap|replace|switch|exchange) (?P<old>.+?) (?:for|with) (?P<new>.+)",
        r"^\W*(?:instead|in place) of (?P<old>.+?), (?P<new>.+)",
        r"^(?P<new>.+?),? (?:instead|in place) of (?P<old>.+)",
    ),
    list_talk=r"that|are|were|no|oh|actually|sorry|now|list|order|i|want|meant|units?|x",
    numbering=(
        r"\b(?:at|in|on|for) (?!least|most|about|around|only|just|top|total|all|the)(?P<noun>[a-z]{3,}) (?:#|number )?",
        r"\s*(?:$|[,.;?!]|(?:and|at|in|on|for|with)\b)",
    ),
    respectively=r"\brespective|\bin that order",
    every=r"all(?: the)?|every",
    plurals=(("", "s"), ("", "es"), ("y", "ies"), ("f", "ves"), ("fe", "ves")),
)
HINTS = Hints(
    start=r"\b(?:start|starting|begin|from|since)\b",
    end=r"\b(?:final|end|ending|until|last)\b|^to\b|\bto$",
    least=r"\b(?:min|minim\w+|after|above|earliest|lowest)\b",
    most=r"\b(?:max|maxim\w+|before|below|latest|highest)\b",
    due=r"\b(?:due|deadline|expir\w+|valid (?:until|through))\b",
    identifier=r"\b(?:number|id)\b",
    catch_all=r"others?|misc\w*",
    generic_name=r"id|code|num|number|key",
    two_parts=r"city, (?:state|country)(?!(?:, \w+)*,? (?:or (?!city)|etc))",
    code=r"iso|iata|ticker|(?:currency|country|language|airport) code",
    age=r"\b(?:age|old)\b",
    prose=r"\b(?:comment|message|text|descri|notes?\b|title|subject|body|content|reason|summary|memo\b|remark|caption"
    r"|question|reply|feedback|prompt|sentence|details|reminder|task$)",
    heading=r"\b(?:title|subject|summary)\b",
    quantity=r"\b(?:quantit(?:y|ies)|qty|count|how many|number of|units|amount)\b",
    highest=r"(?:(?<!\bat )most(?! recent)|top|best|highest|largest|biggest)\b",
    lowest=r"(?:(?<!\bat )least(?! recent)|bottom|worst|lowest|smallest|fewest|cheapest)\b",
    newest=r"(?:recent|latest|newest)\b",
    oldest=r"(?:oldest|earliest)\b",
    sorry=r"i mean|sorry,|no wait|actually|or rather|make that|oops|scratch that|no,",
    rather_than=r",? (?:and )?not|,? instead of|,? rather than",
    deadline=r"(?:by|through)(?: the)?",
    with_or_without=r"with|without",
    denial=r"without|no|not|don't",
    last_item=r"and",
    further=r"\b(?:and|also|then)\b",
    name_particle=r"of",
    function_word=r"of|in|to",
)
PHRASING = Phrasing(
    connectives="and|and|and then|Also,|Then,|and also|After that,|Additionally,|Finally,|",
    corrections="I mean|sorry,|no wait,|actually|or rather|make that|oops,|scratch that,",
    last_item=" and ",
    exclusions=", not | instead of | rather than ",
    with_without="with|without",
)
