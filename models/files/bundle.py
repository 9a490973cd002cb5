"""Models for a machine with no network: a tar of `manifest.json`, `models/NAME/FILE` and `exports/NAME/FILE`."""

import io
import shutil
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Annotated, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from despachante.models import ModelError
from despachante.models.files.checksums import PINNED, damaged, sha256
from despachante.models.files.exported import export_folder, writing
from despachante.models.files.hub import MODEL_WEIGHTS, PROGRAM, Source, locate, publish, staging
from despachante.models.files.packed import FILES

MANIFEST = "manifest.json"
# No step starts with a dot, so a name can't lead out of its folder.
RelativePath = Annotated[str, StringConstraints(pattern=r"^\w[\w.+ -]*(/\w[\w.+ -]*)*$")]
Sha256 = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


class Bundled(BaseModel):
    name: Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*(/\w[\w.-]*)?$")]
    commit: Annotated[str, StringConstraints(pattern="^[0-9a-f]{40}$")]
    main: bool  # the settings name no revision, and this one was the latest
    files: dict[RelativePath, Sha256]

    def member(self, file: str) -> str:
        return f"models/{self.name}/{file}"


class Export(BaseModel):
    name: Annotated[str, StringConstraints(pattern=r"^[a-z]+-[0-9a-f]+$")]
    files: dict[RelativePath, Sha256]

    def member(self, file: str) -> str:
        return f"exports/{self.name}/{file}"


class Manifest(BaseModel):
    format: Literal[1]
    models: list[Bundled]
    exports: list[Export]

    def parts(self) -> list[Bundled | Export]:
        return [*self.models, *self.exports]


def write_bundle(models: Sequence[Source], exports: Sequence[Path], path: Path) -> None:
    folders = [locate(model) for model in models]
    partial = path.parent / f"{path.name}.partial"
    try:
        with tarfile.open(partial, "w") as archive:
            listed = [Export(name=one.name, files={file: sha256(one / file) for file in FILES}) for one in exports]
            manifest = Manifest(format=1, models=list(map(_describe, models, folders)), exports=listed)
            _add(archive, MANIFEST, io.BytesIO(manifest.model_dump_json(indent=1).encode()))
            for model, folder in zip(manifest.parts(), [*folders, *exports], strict=True):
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
            manifest = _unpack(archive, staged)
            for part in manifest.parts():
                # Whoever alters a file can alter the manifest, and can't alter the pins.
                pins = PINNED.get(part.commit, {}) if isinstance(part, Bundled) else {}
                if wrong := damaged(staged / part.member(""), part.files | pins):
                    raise tarfile.TarError(f"{part.member(wrong[0])} is missing or has the wrong checksum")
            for export in manifest.exports:
                with writing(export_folder(export.name)) as partial:
                    shutil.copytree(staged / export.member(""), partial, dirs_exist_ok=True)
            for model in manifest.models:
                publish(staged / model.member(""), model.files, model.name, model.commit, model.main)
    except tarfile.TarError as error:
        cure = "Nothing was installed. Copy it again, or write another with `models bundle`."
        raise ModelError(f"{path} is damaged, or is not a bundle of models ({error}). {cure}") from error
    except OSError as error:
        raise ModelError(f"Can't load {path}: {error}") from error
    return [model.name for model in manifest.models]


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


def _unpack(archive: tarfile.TarFile, staged: Path) -> Manifest:
    """Copies out the plain files that the manifest lists, and nothing else."""
    first = archive.next()
    content = archive.extractfile(first) if first and first.name == MANIFEST and first.isfile() else None
    try:
        manifest = Manifest.model_validate_json(content.read(10_000_000) if content else b"")
    except ValidationError as error:
        raise tarfile.TarError(f"it has no {MANIFEST} that this release can read") from error
    if any(model.files.keys().isdisjoint(MODEL_WEIGHTS) for model in manifest.models):
        raise tarfile.TarError("a model in it has no weights")
    wanted = {part.member(file) for part in manifest.parts() for file in part.files}
    for member in archive:
        if member.name in wanted and member.isfile() and (content := archive.extractfile(member)):
            (staged / member.name).parent.mkdir(parents=True, exist_ok=True)
            with (staged / member.name).open("wb") as copy:
                shutil.copyfileobj(content, copy)
    return manifest
