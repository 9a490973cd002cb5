import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
import torch
from transformers import AutoModel, BertConfig

from despachante.models import ModelError
from despachante.models.files.hub import Source, reader_source
from despachante.models.inputs.layout import Typesetter
from despachante.models.inputs.tokenizer import FILE, WORDS_AND_MARKS, Tokenizer, load_tokenizer
from despachante.models.readers.network import Network, load_network
from despachante.models.runtimes.export import save_reader
from despachante.settings import READER
from despachante.training import bundle, reader
from despachante.training.examples import public_cases
from despachante.training.examples.lessons import Teacher
from despachante.training.examples.mix import SHARES, VOICES, Public, mix, read_corpus
from despachante.training.examples.vocabulary import cut_vocabulary
from despachante.training.fitting.batches import Batch, by_length, draw
from despachante.training.fitting.distilling import distilled
from despachante.training.fitting.loop import make_optimizer, mean_losses, schedule, score, step
from despachante.training.fitting.loss import losses
from despachante.training.fitting.sifting import sift


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """An encoder that trains in an instant."""
    folder = tmp_path_factory.mktemp("tiny")
    config = BertConfig(
        vocab_size=80_001, hidden_size=8, num_hidden_layers=5, num_attention_heads=1, intermediate_size=8
    )
    AutoModel.from_config(config).save_pretrained(folder)
    shutil.copyfile(READER / FILE, folder / FILE)
    return folder


@pytest.fixture(scope="module")
def dev():
    return read_corpus("dev")


@pytest.fixture
def laid(dev):
    return draw(Teacher(dev, SHARES, Random(0)), Typesetter(load_tokenizer(READER)), 30)


def test_the_rate_warms_up_holds_and_ends_at_zero():
    assert [schedule(*at, decay=0.5) for at in [(0, 0), (99, 0.3), (99, 0.75), (99, 1)]] == [1 / 40, 1, 0.5, 0]
    assert schedule(99, 1, decay=0) == 1


def test_peoples_voices_are_sources_of_their_own():
    sources, shares = mix(Public())
    assert all(sources[voice] and shares[voice] for voice in VOICES)
    assert not [one.name for one in sources["pt"] if one.name.startswith(("pt-chat-", "pt-en-"))]
    assert sum(len(sources[name]) for name in shares if name != "drills") == sum(
        map(len, read_corpus("train").values())
    )


def test_a_stage_ends_by_the_clock(tiny, dev, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "mix", lambda *_: (dev, SHARES))
    monkeypatch.setattr(reader.gc, "freeze", lambda: None)
    rates, waited = [], [0]

    def slow_step(network, optimizer, batches, rate, loss):
        rates.append(rate)
        waited[0] += 1000
        return 0.0

    monkeypatch.setattr(reader, "step", slow_step)
    monkeypatch.setattr(reader, "time", SimpleNamespace(monotonic=lambda: waited[0]))
    reader.main([str(tmp_path), "--base", str(tiny), "--minutes", str(4000 / 60), "--rate", "1", "--decay", "1"])
    assert rates[1:] == pytest.approx([0.75, 0.5, 0.25], abs=0.05)
    assert reader_source(str(tmp_path)) == Source(str(tiny))


def test_sifting_keeps_what_the_reader_gets_wrong(laid):
    network = load_network(READER)
    glances = [pair for pair in laid if not pair[0].targets]
    for lesson, _ in glances[::3]:
        lesson.fit = not lesson.fit
    loss = {id(pair[0]): sum(mean_losses(network, [Batch.of([pair])]).values()) for pair in glances}
    kept = {id(lesson) for lesson, _ in sift(network, Random(0), glances)}
    wrong, known = {one for one in loss if loss[one] > 2}, {one for one in loss if loss[one] < 0.1}
    assert wrong
    assert wrong <= kept
    assert len(known & kept) < len(known) / 2


def test_a_lessons_scores_do_not_depend_on_its_batch(laid):
    network = load_network(READER)
    network.encoder.config.pooled_from = 5
    some = sorted(laid, key=lambda pair: len(pair[1].command.ids))[::12]
    with torch.no_grad():
        together = score(network, Batch.of(some), bfloat16=False)
        for at, one in enumerate(some):
            for alone, batched in zip(score(network, Batch.of([one]), bfloat16=False), together, strict=True):
                assert torch.allclose(alone[0], batched[at][tuple(map(slice, alone[0].shape))], atol=1e-3)


def test_distilling_draws_a_pooled_network_towards_its_original(tiny, laid):
    torch.manual_seed(0)
    original, batch = Network(tiny).eval(), Batch.of(laid[:8])
    network = deepcopy(original)
    assert not distilled(original, network, batch)["distance"].any()
    network.encoder.config.pooled_from = 4
    with torch.no_grad():
        network.norm.bias += 0.3
    optimizer = make_optimizer(network)

    def distance(own, batch):
        return {"distance": distilled(original, own, batch)["distance"]}

    first, *_, last = (step(network, optimizer, [batch], 3e-3, distance) for _ in range(25))
    assert last < first / 3


def test_no_tensor_stays_on_the_cpu_when_the_network_leaves_it(tiny, laid):
    batch = Batch.of(laid)
    inputs, key = ({n: torch.from_numpy(a).to("meta") for n, a in own.items()} for own in (batch.inputs, batch.key))
    (network := Network(tiny)).encoder.config.pooled_from = 4
    each = losses(network.to("meta")(**inputs), key)
    assert {"fit", "spans", "choices"} <= set(each)
    assert {(loss.device.type, len(loss)) for loss in each.values()} == {("meta", len(laid))}


def test_a_cut_vocabulary_spells_its_data_as_before_and_the_rest_with_what_it_kept(dev):
    model, kept = cut_vocabulary((READER / FILE).read_bytes(), dev["pt"][:1])
    whole, cut = load_tokenizer(READER), Tokenizer(model)
    for text in (example.text for example in dev["pt"][0].examples):
        assert cut.encode(text, WORDS_AND_MARKS) == whole.encode(text, WORDS_AND_MARKS)
    strange = "Geschwindigkeit yesterday"
    assert set(cut.encode(strange)[0]) <= set(kept)
    assert not set(whole.encode(strange)[0]) <= set(kept)


def test_a_bundle_trains_on_its_own_and_its_pieces_make_a_reader(tiny, dev, laid, tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "mix", lambda _: ({}, {}))
    monkeypatch.setattr(bundle, "read_corpus", lambda _: {"pt": dev["pt"][:1]})
    save_reader(Network(tiny), tiny, start := tmp_path / "packed")  # as the included reader is
    bundle.pack(tmp_path / "bundle", start, base := reader_source(str(start)), Public(), None, limit=20)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    flags = ["--piece-mib", "0.05", "--steps", "12", "--rate", "3e-3", "--drawers", "2", "--pool-from", "4"]
    variables = os.environ | {"PATH": path, "PYTHONPROFILEIMPORTTIME": "1"}
    ran = subprocess.run(["sh", "bundle/run.sh", "out", *flags], cwd=tmp_path, env=variables, stderr=subprocess.PIPE)
    assert ran.returncode == 0, ran.stderr[-3000:]
    # These need libraries that the other machine may lack.
    assert set(re.findall(rb"despachante\.(languages|values|agents)\b", ran.stderr)) == {b"languages"}
    pieces = sorted((tmp_path / "out").iterdir())
    assert len(pieces) > 1
    assert max(piece.stat().st_size for piece in pieces) <= 0.05 * 2**20
    bundle.join(tmp_path / "out", tmp_path / "reader")
    assert reader_source(str(tmp_path / "reader")) == base
    assert load_network(tmp_path / "reader").encoder.config.pooled_from == 4
    exam = [*map(Batch.of, by_length(laid))]
    before, after = (mean_losses(one, exam) for one in map(load_network, (start, tmp_path / "reader")))
    assert after["breaks"] < before["breaks"] / 2
    pieces[1].unlink()
    with pytest.raises(ModelError, match="missing or damaged"):
        bundle.join(tmp_path / "out", tmp_path / "again")
    with pytest.raises(ModelError, match="over the limit of 1"):
        bundle.pack(tmp_path / "small", None, Source(str(tiny)), Public(), None, limit=1)


def test_public_cases_are_capped_by_tool_and_a_named_tool_teaches_no_fit(tmp_path, monkeypatch):
    schema = {"type": "object", "properties": {"barco": {"type": "string"}}}
    tools = [{"name": name, "description": name, "parameters": schema} for name in ("zarpar", "atracar")]
    rows = [
        {"command": f"{name} o Netuno", "expect": [{"name": name, "arguments": {"barco": ["Netuno"]}}]}
        for name in ["zarpar"] * 9 + ["atracar"]
    ]
    rows[-1]["tool"] = "atracar"
    (folder := tmp_path / "cases" / "porto-pt").mkdir(parents=True)
    (folder / "tools.json").write_text(json.dumps([{"type": "function", "function": tool} for tool in tools]))
    (folder / "cases.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    monkeypatch.setattr(public_cases, "SETS", {"people-pt": (2, "porto")})
    monkeypatch.setattr(public_cases, "IDLE", {})
    examples = [one for domain in public_cases.read_sets(tmp_path, {})["people-pt"] for one in domain.examples]
    assert sorted((one.text, one.served) for one in examples) == [
        ("atracar o Netuno", None),
        *[("zarpar o Netuno", True)] * 2,
    ]
    assert all(one.parts[0].pieces[-1].answers == (("barco", None),) for one in examples)


def test_no_held_out_set_is_trained_on():
    trained = {name + source[-3:] for source, (_, names) in public_cases.SETS.items() for name in names.split()}
    assert not trained & set(public_cases.HELD_OUT)
