"""What the agent says, and the few words it listens for, in each language."""

from agents.messages import en, ko, pt
from agents.messages.phrasebook import Phrasebook

PHRASEBOOKS: dict[str, Phrasebook] = {"pt": pt.PHRASES, "en": en.PHRASES, "ko": ko.PHRASES}
