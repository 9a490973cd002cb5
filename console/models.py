"""`models pull`: the one subcommand that reaches the internet."""

from argparse import ArgumentParser, Namespace

from console.exits import Exit
from console.terminal import tell
from models.hub import pull, reader_source, source
from settings import Settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["pull"], help="download the embedder and the reader, unless they are here")


def run(arguments: Namespace, settings: Settings) -> Exit:
    for model in dict.fromkeys([source(settings.embedder), reader_source(settings.reader)]):
        tell(model.name, "bold")
        tell(f"  {pull(model)}")
    return Exit.OK
