"""Models as one archive, for a machine with no network: a tar of `manifest.json`, then `models/NAME/FILE`."""

import io
import shutil
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Annotated, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from models.cache import MODEL_WEIGHTS, publish, staging
from models.checksums import PINNED, damaged, sha256
from models.hub import PROGRAM, ModelError, Source, locate

MANIFEST = "manifest.json"
# No step starts with a dot, so a name can't lead out of its folder.
RelativePath = Annotated[str, StringConstraints(pattern=r"^\w[\w.+ -]*(/\w[\w.+ -]*)*$")]


class Bundled(BaseModel):
    name: Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*(/\w[\w.-]*)?$")]
    commit: Annotated[str, StringConstraints(pattern="^[0-9a-f]{40}$")]
    main: bool  # the settings name no revision, and this one was the latest
    files: dict[RelativePath, Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]]  # SHA-256

    def member(self, file: str) -> str:
        return f"models/{self.name}/{file}"


class Manifest(BaseModel):
    format: Literal[1]
    models: list[Bundled]


def write_bundle(models: Sequence[Source], path: Path) -> None:
    folders = [locate(model) for model in models]
    partial = path.parent / f"{path.name}.partial"
    try:
        with tarfile.open(partial, "w") as archive:
            manifest = Manifest(format=1, models=list(map(_describe, models, folders)))
            _add(archive, MANIFEST, io.BytesIO(manifest.model_dump_json(indent=1).encode()))
            for model, folder in zip(manifest.models, folders, strict=True):
                for file in model.files:
                    with (folder / file).open("rb") as content:
                        _add(archive, model.member(file), content)
        partial.replace(path)
    except OSError as error:
        raise ModelError(f"Can't write {path}: {error.strerror}.") from error
    finally:
        if partial.is_file():
            partial.unlink()


def load_bundle(path: Path) -> list[str]:
    """Installs every model of the archive, or none. Gives their names."""
    try:
        with tarfile.open(path, "r|*") as archive, staging() as staged:
            models = _unpack(archive, staged)
            for model in models:
                # Whoever alters a file can alter the manifest, and can't alter the pins.
                if wrong := damaged(staged / model.member(""), model.files | PINNED.get(model.commit, {})):
                    raise tarfile.TarError(f"{model.member(wrong[0])} is missing or has the wrong checksum")
            for model in models:
                publish(staged / model.member(""), model.files, model.name, model.commit, model.main)
    except tarfile.TarError as error:
        cure = "Nothing was installed. Copy it again, or write another with `models bundle`."
        raise ModelError(f"{path} is damaged, or is not a bundle of models ({error}). {cure}") from error
    except OSError as error:
        raise ModelError(f"Can't load {path}: {error}") from error
    return [model.name for model in models]


def _describe(model: Source, folder: Path) -> Bundled:
    checksums = PINNED.get(folder.name, {})
    if wrong := damaged(folder, checksums):
        raise ModelError(f"{folder / wrong[0]} is missing or damaged. Mend it with: {PROGRAM} models pull")
    if not checksums:
        found = (path for path in sorted(folder.rglob("*")) if path.is_file())
        named = {path.relative_to(folder).as_posix(): path for path in found}
        checksums = {file: sha256(path) for file, path in named.items() if "/." not in f"/{file}"}
    return Bundled(name=model.name, commit=folder.name, main=model.revision is None, files=checksums)


def _add(archive: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)  # with no owner and no date, so the same models give the same archive
    member.size = content.seek(0, io.SEEK_END)
    content.seek(0)
    archive.addfile(member, content)


def _unpack(archive: tarfile.TarFile, staged: Path) -> list[Bundled]:
    """Copies out the plain files that the manifest lists, and nothing else."""
    first = archive.next()
    content = archive.extractfile(first) if first and first.name == MANIFEST and first.isfile() else None
    try:
        models = Manifest.model_validate_json(content.read(10_000_000) if content else b"").models
    except ValidationError as error:
        raise tarfile.TarError(f"it has no {MANIFEST} that this release can read") from error
    if any(model.files.keys().isdisjoint(MODEL_WEIGHTS) for model in models):
        raise tarfile.TarError("a model in it has no weights")
    wanted = {model.member(file) for model in models for file in model.files}
    for member in archive:
        if member.name in wanted and member.isfile() and (content := archive.extractfile(member)):
            (staged / member.name).parent.mkdir(parents=True, exist_ok=True)
            with (staged / member.name).open("wb") as copy:
                shutil.copyfileobj(content, copy)
    return models
