"""Korean words in which a system refuses a call."""

from despachante.languages.grammar.catalogs import Rejections

REJECTIONS = Rejections(keys={}, nouns={}, about_form=r"형식|유효|올바")
