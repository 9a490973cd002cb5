"""The included models, and the folders that are saved like them."""

import os
import shutil

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from despachante.models import ModelError
from despachante.models.files.encoders import load_encoder
from despachante.models.files.hub import reader_source
from despachante.models.files.packed import FILES, SEAL, WEIGHTS, WORDS
from despachante.models.inputs.reading import Sheet
from despachante.models.loading import load_embedder, load_reader
from despachante.models.readers.network import load_network, save_weights
from despachante.models.runtimes.export import save_reader, save_router
from despachante.settings import OWN_ROUTER, READER, ROUTER, load_settings
from despachante.training.ship import ship

COMMAND, SHEET = "cancele o pedido 81", Sheet("cancelar", "Cancela um pedido")


def fit(reader):
    return load_reader(load_settings(reader=str(reader))).read(COMMAND, [SHEET])[0].fit


def test_tuned_networks_are_saved_as_a_reader_with_its_own_router(tmp_path):
    network, encoder = load_network(READER), load_encoder(ROUTER)
    with torch.no_grad():
        network.fit[2].bias += 5
        for weight in encoder.encoder.layer[-1].output.LayerNorm.parameters():
            weight.neg_()
    save_reader(network, READER, tmp_path)
    assert load_settings(reader=str(tmp_path)).embedder == str(ROUTER)
    save_router(encoder, ROUTER, tmp_path / OWN_ROUTER)
    assert fit(tmp_path) == pytest.approx(fit(READER) + 5, abs=0.5)
    own, included = (load_embedder(load_settings(reader=str(one))).embed_command(COMMAND) for one in (tmp_path, READER))
    assert (own * included).sum() < -0.98
    assert (tmp_path / WORDS).read_bytes() == (READER / WORDS).read_bytes()
    assert load_settings(reader=str(tmp_path), embedder="other/model").embedder == "other/model"


@pytest.mark.parametrize("folder", [READER, ROUTER])
def test_no_sum_overflows_on_a_processor_without_vnni(folder):
    matrices = [one.astype(int) for one in load_file(folder / WEIGHTS).values() if one.dtype == np.int8]
    assert max(255 * np.abs(one[::2] + one[1::2]).max() for one in matrices) < 2**15


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
@pytest.mark.parametrize("file", [*FILES, SEAL])
def test_a_damaged_model_is_refused(tmp_path, file, runtime):
    for name in {*FILES, SEAL} - {file}:
        (tmp_path / name).symlink_to(ROUTER / name)
    (tmp_path / file).write_bytes((ROUTER / file).read_bytes()[:-1] + b"?")
    with pytest.raises(ModelError, match="missing or damaged"):
        load_embedder(load_settings(embedder=str(tmp_path), runtime=runtime))


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_model_runs_from_the_links_that_installers_make(tmp_path, link):
    shutil.copytree(READER, tmp_path / "store")
    shutil.copytree(tmp_path / "store", tmp_path / "site", copy_function=link)
    assert fit(tmp_path / "site") == fit(READER)


def test_neither_company_nor_threads_change_a_bit():
    texts = [f"consultar o {'último ' * (number % 7)}pedido {number}" for number in range(30)]
    one, two = (load_settings(threads=threads) for threads in (1, 2))
    embedder = load_embedder(one)
    alone = np.concatenate([embedder.embed_phrases([text]) for text in texts])
    assert np.array_equal(load_embedder(two).embed_phrases(texts), alone)
    assert load_reader(one).read(COMMAND, [SHEET])[0] == load_reader(two).read(COMMAND, [Sheet("a", "b"), SHEET])[1]


def test_shipping_again_leaves_the_word_tables_as_they_are(tmp_path):
    ship(ROUTER, READER, tmp_path, [])
    for folder in (READER, ROUTER):
        assert (tmp_path / folder.name / WORDS).read_bytes() == (folder / WORDS).read_bytes()
    assert fit(tmp_path / READER.name) == pytest.approx(fit(READER), abs=0.5)


def test_the_router_is_no_reader():
    with pytest.raises(ModelError, match="can't be the reader"):
        fit(ROUTER)


def test_differences_from_a_model_that_has_changed_are_refused(tmp_path):
    base = shutil.copytree(READER, tmp_path / "base")
    save_weights(load_network(base), reader_source(str(base)), base, tmp_path / "stage")
    shutil.copyfile(ROUTER / SEAL, base / SEAL)
    with pytest.raises(ModelError, match="trained from other weights"):
        load_network(tmp_path / "stage")
