"""The package as users get it."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROGRAM = """
import models, despachante
from despachante import Despachante

def cancelar_pedido(numero: int):
    "Cancela um pedido."
    return {models.KEY: numero}

chat = Despachante([cancelar_pedido]).conversation()
chat.say("cancele o pedido 81")
print(chat.say("sim").results[0].data, despachante.__file__)
"""


def build(kind, source, out):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", out], cwd=source, check=True)
    return next(out.iterdir())


def test_a_wheel_made_from_the_sdist_runs_beside_a_users_own_models_module(data_dir, tmp_path):
    with tarfile.open(build("sdist", ROOT, tmp_path / "sdist")) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()), tmp_path / "wheel")) as wheel:
        wheel.extractall(site := tmp_path / "site")
        packed, sizes = set(wheel.namelist()), [(one.compress_size, one.file_size) for one in wheel.infolist()]
    assert sum(size for size, _ in sizes) < 99e6  # PyPI takes 100 MB
    assert max(size for _, size in sizes) < 40e6
    source = {f"despachante/{link.name}/{path.relative_to(link)}" for link in links() for path in link.rglob("*.py")}
    assert source | {"despachante/py.typed", "despachante/frontend/.streamlit/config.toml"} <= packed

    Path("models.py").write_text("KEY = 'cancelado'")
    output = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], env=os.environ | {"PYTHONPATH": str(site), "HF_HOME": str(tmp_path / "empty")}
    )
    assert output.decode() == f"{{'cancelado': 81}} {site}/despachante/__init__.py\n"


def test_a_checkout_without_links_says_so(tmp_path):
    (package := tmp_path / "despachante").mkdir()
    shutil.copy(ROOT / "despachante" / "__init__.py", package)
    (package / "agents").write_text("../agents")
    ran = subprocess.run([sys.executable, "-c", "import despachante"], cwd=tmp_path, capture_output=True, check=False)
    assert b"no symbolic links" in ran.stderr


def test_no_source_folder_has_more_than_fifteen_modules():
    folders = {path.parent for link in links() for path in link.rglob("*.py")}
    assert [folder for folder in folders if len(list(folder.glob("*.py"))) > 15] == []


def links():
    return [path for path in (ROOT / "despachante").iterdir() if path.is_symlink()]
