"""English words in which a system refuses a call."""

from despachante.languages.grammar.catalogs import Rejections

REJECTIONS = Rejections(
    keys={},
    nouns={name: name for name in ("month", "year", "date", "email", "phone")},
    about_form=r"format|pattern|valid|pars|match|expected|digit|charact",
)
