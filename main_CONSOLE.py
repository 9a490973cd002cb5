"""The console: one command, a conversation, or a subcommand."""

import sys

from despachante.console.cli import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
