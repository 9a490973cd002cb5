"""`python -m demo [PORT]`: the demo company's system alone, with its /openapi.json. Its data lasts until it stops."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from despachante.demo.system import create_app

if __name__ == "__main__":
    parser = ArgumentParser("python -m demo", description=__doc__)
    parser.add_argument("port", nargs="?", type=int, default=8001, metavar="PORT")
    port = parser.parse_args().port
    with TemporaryDirectory() as folder:
        uvicorn.run(create_app(Path(folder) / "demo.db"), host="127.0.0.1", port=port)
