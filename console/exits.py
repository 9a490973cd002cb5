"""Exit codes. docs/console.md lists them."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    SETUP = 3
    NO_TOOL = 4
    NEEDS_INPUT = 5
    UNSURE = 6
    NEEDS_CONFIRMATION = 7
    INTERRUPTED = 130
    BROKEN_PIPE = 141
