import json
import re
import sys
import time
from pathlib import Path

import pytest

from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.transports.mcp import stop_servers

ROOT = Path(__file__).parents[2]


class Scripted:
    """The files of one scripted_server.py."""

    def __init__(self, folder):
        self.folder, self.file = folder, folder / "mcp.json"
        self.entry = {
            "command": sys.executable,
            "args": ["-S", str(ROOT / "tests/mcp/scripted_server.py"), str(folder)],
        }
        self.file.write_text(json.dumps({"mcpServers": {"scripted": self.entry}}))
        self.offer({"name": "look", "annotations": {"readOnlyHint": True}}, {"name": "change"})

    def offer(self, *tools):
        (self.folder / "new.json").write_text(json.dumps([{"inputSchema": {"type": "object"}} | one for one in tools]))
        (self.folder / "new.json").replace(self.folder / "tools.json")

    @property
    def calls(self):
        noted = self.folder / "calls.jsonl"
        return [json.loads(line) for line in noted.read_text().splitlines()] if noted.exists() else []


@pytest.fixture
def scripted(tmp_path):
    return Scripted(tmp_path)


@pytest.fixture
def load(tmp_path):
    """The tools, by name, of a file or of the entries of an mcpServers file. Their servers stop with the test."""
    loaded = []

    def read(servers, **environment):
        if isinstance(servers, dict):
            (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": servers}))
        catalog = read_catalog([tmp_path / "servers.json" if isinstance(servers, dict) else servers], environment)
        loaded.extend(catalog.tools)
        read.skipped = {one.name: one.reason for one in catalog.skipped}
        return {tool.name: tool for tool in catalog.tools}

    yield read
    stop_servers(loaded)


@pytest.fixture(scope="session")
def eventually():
    def wait(test):
        deadline = time.monotonic() + 30
        while not test():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait


@pytest.fixture(scope="session")
def documented():
    """The block of docs/mcp.md that holds these words."""

    def block(words):
        [found] = [
            one for one in re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/mcp.md").read_text(), re.S) if words in one
        ]
        return found

    return block
