"""The `despachante` script. The wheel nests the project in one folder, which this puts on the import path."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    from console import cli

    return cli.main(sys.argv[1:])
