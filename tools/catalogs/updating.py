"""Importing again into a catalog. A lock file beside it keeps the last import, which tells the user's edits apart."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkstemp

from pydantic import BaseModel, ValidationError

from despachante.tools.catalogs.catalog import read_catalog
from despachante.tools.catalogs.importing import dump, import_spec
from despachante.tools.catalogs.merging import Merge, rewritten
from despachante.tools.errors import CatalogError
from despachante.tools.formats.openapi.format import Conversion
from despachante.tools.formats.openapi.spec import Node
from despachante.tools.formats.parsing import parse, typed
from despachante.tools.formats.source import Overrides, open_source


class Lock(BaseModel):
    name: str  # of the system, which outlasts a renaming of the catalog
    base_url: str
    tags: tuple[str, ...]
    names: tuple[str, ...]
    paths: tuple[str, ...]
    fixed: dict[str, str]
    imported: Node

    @property
    def overrides(self) -> Overrides:
        return Overrides(self.base_url, self.tags, names=self.names, paths=self.paths, fixed=self.fixed)


@dataclass
class Update:
    conversion: Conversion
    systems: Node  # as the catalog now has them
    merge: Merge


def lock_of(catalog: Path) -> Path:
    return catalog.with_name(f"{catalog.name}.lock")


def save_lock(catalog: Path, name: str, asked: Overrides, conversion: Conversion) -> None:
    options = {key: getattr(asked, key) for key in ("base_url", "tags", "names", "paths", "fixed")}
    text = json.dumps({"name": name} | options | {"imported": _as_read(conversion)}, indent=1)
    try:
        lock_of(catalog).write_text(f"{text}\n")
    except OSError as error:
        raise CatalogError(
            f"can't be written ({error.strerror})", "Check the folder.", file=str(lock_of(catalog))
        ) from None


def update_catalog(catalog: Path, spec: str, asked: Overrides, environment: Mapping[str, str]) -> Update:
    """The options add to those of the last import. The catalog is replaced whole, or not at all."""
    lock, content = _read_lock(lock_of(catalog)), open_source(catalog, {}, Overrides()).content
    name, earlier = (lock.name, lock.overrides) if lock else (catalog.stem, None)
    merge, asked = Merge(asked.names), _together(earlier, asked) if earlier else asked
    conversion = import_spec(spec, asked, name, earlier)
    try:
        if not isinstance(mine := typed(parse(content)), dict) or not isinstance(mine.get("tools"), list):
            raise CatalogError("it is not an imported catalog", "Name the file that `tools import` wrote.")
        merged = merge.document(lock.imported if lock else None, typed(parse(content)), _as_read(conversion))
        if merged != mine:
            _replace(catalog.resolve(), rewritten(content, merged), environment)
    except CatalogError as error:
        raise error.at(file=str(catalog)) from None
    save_lock(catalog, name, asked, conversion)
    return Update(conversion, merged.get("systems") or {}, merge)


def _as_read(conversion: Conversion) -> Node:
    document: Node = typed(parse(dump(conversion.document).encode(errors="backslashreplace")))
    return document


def _read_lock(path: Path) -> Lock | None:
    if not path.exists():
        return None
    try:
        return Lock.model_validate_json(open_source(path, {}, Overrides()).content)
    except ValidationError:
        raise CatalogError("it is damaged", "Restore it, or delete it.", file=str(path)) from None


def _together(earlier: Overrides, asked: Overrides) -> Overrides:
    everything = not (earlier.tags or earlier.names or earlier.paths)
    tags, names, paths = (
        () if everything else tuple(dict.fromkeys([*getattr(earlier, key), *getattr(asked, key)]))
        for key in ("tags", "names", "paths")
    )
    return Overrides(
        asked.base_url or earlier.base_url, tags, names=names, paths=paths, fixed=earlier.fixed | asked.fixed
    )


def _replace(catalog: Path, text: str, environment: Mapping[str, str]) -> None:
    try:
        handle, name = mkstemp(catalog.suffix, ".", catalog.parent)
        os.close(handle)
        try:
            Path(name).write_bytes(text.encode(errors="backslashreplace"))
            shutil.copymode(catalog, name)
            if (fault := _fault(Path(name), environment)) and not _fault(catalog, environment):
                problem = f"with the API's changes it would not load ({fault.problem}), so it is left as it was"
                raise CatalogError(problem, fault.cure, tool=fault.tool, field=fault.field)
            Path(name).replace(catalog)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise CatalogError(f"can't be written ({error.strerror})", "Check the folder.") from None


def _fault(catalog: Path, environment: Mapping[str, str]) -> CatalogError | None:
    try:
        read_catalog([catalog], environment)
    except CatalogError as error:
        return error
    return None
