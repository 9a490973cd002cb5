"""What the reader is trained on, and in which shares."""

import lzma
import pickle
from dataclasses import dataclass, field
from pathlib import Path

from despachante.training.markup import Domain, read_domain

CORPUS = Path(__file__).parents[1] / "corpus"
Sources = dict[str, list[Domain]]

# Percentages of the commands drawn.
SHARES = {"pt": 13.0, "en": 5.5, "ko": 2.0}
DRILL_SHARE = 14.0
VOICES = {"pt-chat": 3.0, "pt-voz": 13.0, "pt-api": 10.0, "pt-en": 15.0, "ko-en": 5.5, "en-voz": 2.0, "ko-voz": 1.0}
PUBLIC_SHARES = {"seal-en": 0.7, "sgd-en": 1.2, "massive-pt": 1.0, "massive-ko": 0.6, "massive-en": 0.9}
PUBLIC_SHARES |= {"restaurant-en": 0.1, "clinc-en": 0.3}
PUBLIC_SHARES |= {"people-pt": 7.0, "faq-pt": 3.0, "people-en": 4.0, "apis-en": 4.0, "people-ko": 0.6}
PUBLIC_SHARES |= {"idle-pt": 1.0, "idle-ko": 0.4}


@dataclass
class Public:
    """The public data, as examples."""

    train: Sources = field(default_factory=dict)
    held_out: list[Domain] = field(default_factory=list)

    def save(self, path: Path) -> None:
        path.write_bytes(lzma.compress(pickle.dumps(self), preset=2))


def load_public(path: Path) -> Public:
    """From the data's folder, or from the file that `Public.save` wrote."""
    if path.is_file():
        saved: Public = pickle.loads(lzma.decompress(path.read_bytes()))
        return saved
    # These need all the product's dependencies, which the machine that runs a bundle may lack.
    from despachante.training.examples.public import read_public
    from despachante.training.examples.public_cases import read_held_out, read_sets

    return Public(read_public(path) | read_sets(path, read_corpus("train")), read_held_out(path))


def read_corpus(split: str) -> Sources:
    """By language."""
    return {name: [read_domain(path) for path in sorted(CORPUS.glob(f"{split}/{name}-*.txt"))] for name in SHARES}


def mix(public: Public, public_weight: float = 1.0) -> tuple[Sources, dict[str, float]]:
    """The sources that have examples, and their shares."""
    sources: Sources = {"drills": [domain for own in read_corpus("drills").values() for domain in own]}
    for language, own in read_corpus("train").items():
        for domain in own:
            name = next((voice for voice in VOICES if domain.name.startswith(f"{voice}-")), language)
            sources.setdefault(name, []).append(domain)
    shares = {voice: share for voice, share in VOICES.items() if voice in sources}
    shares |= SHARES | {"drills": DRILL_SHARE} | {name: PUBLIC_SHARES[name] * public_weight for name in public.train}
    return sources | public.train, shares


def size(domains: list[Domain]) -> int:
    return sum(len(domain.examples) for domain in domains)
