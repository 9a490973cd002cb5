"""What a restart embeds again."""

from dataclasses import replace

import pytest

from despachante.agents.filling.sheets import embedded
from despachante.agents.loading import load_agent
from despachante.models.loading import load_embedder
from despachante.models.runtimes.onnx_runtime import OnnxEncoder
from despachante.models.search.embedder import A_COMMIT
from despachante.models.search.vectors import VectorFile
from despachante.service.catalog import DEMO_CATALOG
from despachante.settings import load_settings
from despachante.tools.catalogs.catalog import load_catalog

TOOLS = load_catalog([DEMO_CATALOG], {"DEMO_URL": "http://127.0.0.1:1"})


@pytest.fixture
def encoded(monkeypatch, data_dir):
    """Every text that reaches the real model."""
    seen, encode = [], OnnxEncoder.encode
    monkeypatch.setattr(OnnxEncoder, "encode", lambda self, texts: seen.extend(texts) or encode(self, texts))
    return seen


def start(tools):
    load_agent(load_settings(), tools, lambda done, total: None)


def test_a_restart_embeds_only_the_tool_that_was_edited(encoded):
    start(TOOLS)
    assert set(encoded) == {text for tool in TOOLS for text in embedded(tool)}
    encoded.clear()
    start(TOOLS)
    assert encoded == []
    edited = replace(TOOLS[0], description="Fecha as contas de um mês")
    start([edited, *TOOLS[1:]])
    assert set(encoded) == set(embedded(edited)) - set(embedded(TOOLS[0])) != set()


def test_interrupted_indexing_goes_on_from_where_it_was(encoded):
    texts = [str(number) for number in range(A_COMMIT + 3)]

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_embedder(load_settings()).keep(texts, interrupt)
    reports = []
    load_embedder(load_settings()).keep(texts, lambda *report: reports.append(report))
    assert (encoded, reports) == (texts, [(0, 3), (3, 3)])


def test_a_damaged_file_costs_only_time(encoded, data_dir, caplog):
    data_dir.mkdir()
    (data_dir / "vectors.db").write_bytes(b"not a database" * 99)
    start(TOOLS)
    assert len(encoded) == len(set(encoded)) > 0
    assert "safe to delete" in caplog.text


def test_the_file_is_bounded(tmp_path):
    file = VectorFile(tmp_path / "vectors.db", most=2)
    for key in (b"a", b"b", b"c"):
        file.put({key: b"vector"})
    assert set(file.get([b"a", b"b", b"c"])) == {b"b", b"c"}
