"""Pulling, bundling and loading, with tiny stand-in models on a local hub and a cache of the test's own."""

import hashlib
import io
import json
import os
import signal
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, scan_cache_dir

from despachante.console.exits import Exit
from despachante.models.files.checksums import PINNED, REVISIONS
from despachante.models.files.exported import export_folder
from despachante.models.files.hub import locate, pull, source, staging
from despachante.models.files.packed import FILES as EXPORTED
from despachante.models.files.packed import is_whole

FILES = {"config.json": b"{}", "1_Pooling/config.json": b'{"mean": true}', "model.safetensors": b"weights" * 999}
COMMITS = {"tiny/pinned": "a" * 40, "tiny/latest": "b" * 40}
CHECKSUMS = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}


def listing():
    for name, content in (FILES | {"README.md": b"", "model.onnx": b""}).items():
        git_id = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
        lfs = {"oid": CHECKSUMS[name], "size": len(content), "pointerSize": 1} if name == "model.safetensors" else None
        yield {"type": "file", "path": name, "size": len(content), "oid": git_id, "lfs": lfs}


def loopback_only(host, *rest, look_up=socket.getaddrinfo, **named):
    if host != "127.0.0.1":
        pytest.fail(f"The test tried to reach {host}.")
    return look_up(host, *rest, **named)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    state = SimpleNamespace(files=dict(FILES), fetched=[], midway=lambda: None)

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            steps = self.path.split("?")[0].removeprefix("/api/models").strip("/").split("/", 4)
            name, file = "/".join(steps[:2]), "".join(steps[4:])
            if name not in COMMITS:
                return self.send_error(404)
            described = list(listing()) if "tree" in steps else {"id": name, "sha": COMMITS[name]}
            body = state.files[file] if file else json.dumps(described).encode()
            self.send_response(200)
            self.send_header("X-Repo-Commit", COMMITS[name])
            self.send_header("ETag", f'"{CHECKSUMS.get(file)}"')
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                state.fetched.append(file)
                self.wfile.write(body[:1])
                if file != "model.safetensors" or not state.midway():
                    self.wfile.write(body[1:])
            return None

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "online"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setitem(REVISIONS, "tiny/pinned", COMMITS["tiny/pinned"])
        monkeypatch.setitem(PINNED, COMMITS["tiny/pinned"], CHECKSUMS)
        monkeypatch.setenv("DESPACHANTE_EMBEDDER", "tiny/pinned")
        monkeypatch.setenv("DESPACHANTE_READER", "tiny/latest")
        yield state
        server.shutdown()


@pytest.fixture
def bundle(hub, console, monkeypatch, tmp_path):
    """A bundle, on a machine whose cache is empty."""
    assert console("models", "bundle", "models.tar").code == Exit.OK
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "offline"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return Path("models.tar")


def contents(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def repacked(bundle, change):
    with tarfile.open(bundle) as archive:
        members = {member.name: archive.extractfile(member).read() for member in archive}
    manifest = json.loads(members["manifest.json"])
    change(members, manifest)
    with tarfile.open(bundle, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest).encode()}).items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def test_a_pull_fetches_what_a_model_needs_once(hub, console):
    assert console("models", "pull").code == Exit.OK
    assert [contents(locate(source(name))) for name in COMMITS] == [FILES, FILES]
    assert not scan_cache_dir(constants.HF_HUB_CACHE).warnings
    hub.fetched.clear()
    assert (console("models", "pull").code, hub.fetched) == (Exit.OK, [])


def test_a_pull_that_waited_for_another_fetches_nothing_again(hub, monkeypatch):
    def after_another():
        monkeypatch.setattr("despachante.models.files.hub.staging", staging)
        pull(source("tiny/pinned"))
        return staging()

    monkeypatch.setattr("despachante.models.files.hub.staging", after_another)
    assert contents(pull(source("tiny/pinned"))) == FILES
    assert sorted(hub.fetched) == sorted(FILES)


def test_a_pull_mends_a_damaged_file(hub, console):
    console("models", "pull")
    (locate(source("tiny/pinned")) / "config.json").write_text("[]")
    hub.fetched.clear()
    assert (console("models", "pull").code, hub.fetched) == (Exit.OK, ["config.json"])
    assert contents(locate(source("tiny/pinned"))) == FILES


@pytest.mark.parametrize("model", COMMITS)
@pytest.mark.parametrize("file", ["config.json", "model.safetensors"])
def test_a_download_with_the_wrong_checksum_is_not_kept(hub, console, monkeypatch, model, file):
    monkeypatch.setenv("DESPACHANTE_EMBEDDER", model)
    hub.files[file] = FILES[file][::-1]
    ran = console("models", "pull")
    assert (ran.code, contents(constants.HF_HUB_CACHE)) == (Exit.SETUP, {})
    assert f"{file} came with the wrong checksum" in ran.err


def test_an_interrupted_download_leaves_nothing(hub, console):
    hub.midway = lambda: os.kill(os.getpid(), signal.SIGTERM) or True
    assert (console("models", "pull").code, contents(constants.HF_HUB_CACHE)) == (Exit.INTERRUPTED, {})
    hub.midway = lambda: None
    assert console("models", "pull").code == Exit.OK


def test_an_unknown_model_is_named(hub, console, monkeypatch):
    monkeypatch.setenv("DESPACHANTE_EMBEDDER", "tiny/absent")
    ran = console("models", "pull")
    assert (ran.code, "tiny/absent" in ran.err) == (Exit.SETUP, True)


def test_a_bundle_loads_with_no_network(bundle, console):
    for _ in range(2):
        assert console("models", "load", bundle).code == Exit.OK
    assert [contents(locate(source(name))) for name in COMMITS] == [FILES, FILES]
    assert console("models", "bundle", "again.tar").code == Exit.OK
    assert Path("again.tar").read_bytes() == bundle.read_bytes()


def test_a_bundle_carries_the_exports(hub, console, monkeypatch, tmp_path):
    made = tmp_path / "reader-0a"
    made.mkdir()
    for file in EXPORTED:
        (made / file).write_text(f"exported {file}")
    monkeypatch.setattr(
        "despachante.console.commands.models.export_all", lambda settings: [made]
    )  # no export of a stand-in
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    assert console("models", "bundle", "models.tar").code == console("models", "bundle", "bad.tar").code == Exit.OK
    repacked(Path("bad.tar"), lambda members, _: members.update({f"exports/reader-0a/{EXPORTED[0]}": b"other"}))
    assert (console("models", "load", "bad.tar").code, contents(tmp_path / "assets")) == (Exit.SETUP, {})
    assert console("models", "load", "models.tar").code == Exit.OK
    assert contents(export_folder("reader-0a")).items() >= contents(made).items()
    assert is_whole(export_folder("reader-0a"))


def test_a_bundle_of_the_first_release_loads_without_its_outdated_exports(bundle, console, monkeypatch, tmp_path):
    def add_export(members, manifest):
        files = dict.fromkeys(("graph.onnx", "words.npy", "sentencepiece.bpe.model"), CHECKSUMS["config.json"])
        manifest["exports"].append({"name": "reader-0a", "files": files})
        members.update({f"exports/reader-0a/{name}": FILES["config.json"] for name in files})

    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    repacked(bundle, add_export)
    assert console("models", "load", bundle).code == Exit.OK
    assert [contents(locate(source(name))) for name in COMMITS] == [FILES, FILES]
    assert not export_folder("reader-0a").exists()


def test_the_included_models_need_no_hub(hub, console, monkeypatch):
    for name in ("DESPACHANTE_EMBEDDER", "DESPACHANTE_READER"):
        monkeypatch.delenv(name)
    ran = [console("models", *words) for words in (["pull"], ["bundle", "models.tar"], ["load", "models.tar"])]
    assert ([one.code for one in ran], hub.fetched) == ([Exit.OK] * 3, [])


def swap_weights(members, manifest):
    members["models/tiny/pinned/model.safetensors"] = b"other"
    manifest["models"][0]["files"]["model.safetensors"] = hashlib.sha256(b"other").hexdigest()


def lead_outside(members, manifest):
    members["models/tiny/latest/../../../../../outside"] = FILES["config.json"]
    manifest["models"][1]["files"]["../../../../../outside"] = CHECKSUMS["config.json"]


DAMAGES = {
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:15_000]),
    "a changed byte": lambda path: path.write_bytes(b"w3ights".join(path.read_bytes().rsplit(b"weights", 1))),
    "empty": lambda path: path.write_bytes(b""),
    "a web page": lambda path: path.write_bytes(b"<html>Login</html>"),
    "absent": Path.unlink,
    "a missing file": lambda path: repacked(path, lambda members, _: members.pop("models/tiny/latest/config.json")),
    "a later format": lambda path: repacked(path, lambda _, manifest: manifest.update(format=2)),
    "other weights under a pinned name": lambda path: repacked(path, swap_weights),
    "a path that leads outside": lambda path: repacked(path, lead_outside),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_bundle_installs_nothing(bundle, console, damage):
    DAMAGES[damage](bundle)
    ran = console("models", "load", bundle)
    assert (ran.code, contents(constants.HF_HUB_CACHE)) == (Exit.SETUP, {})
    assert "models.tar" in ran.err


def test_a_bundle_for_other_settings_says_what_is_missing(bundle, console, monkeypatch):
    monkeypatch.setenv("DESPACHANTE_READER", "tiny/other")
    ran = console("models", "load", bundle)
    assert (ran.code, "tiny/other is not on this machine" in ran.err) == (Exit.SETUP, True)


@pytest.mark.parametrize("target", ["absent/models.tar", "."])
def test_a_bundle_that_cannot_be_written_leaves_nothing(hub, console, target):
    ran = console("models", "bundle", target)
    assert (ran.code, "Can't write" in ran.err, list(Path().glob("*.partial"))) == (Exit.SETUP, True, [])
