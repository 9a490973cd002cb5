"""What the agent says, and the few words it listens for, in each language."""

from despachante.languages.en import messages as en
from despachante.languages.grammar.phrasebook import Phrasebook
from despachante.languages.ko import messages as ko
from despachante.languages.pt import messages as pt

PHRASEBOOKS: dict[str, Phrasebook] = {"pt": pt.PHRASES, "en": en.PHRASES, "ko": ko.PHRASES}
