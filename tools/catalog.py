"""Catalog files, loaded into one list of tools."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tools.errors import CatalogError
from tools.tool import Tool
from tools.yaml_format import load_yaml


def load_catalog(paths: Sequence[Path], environment: Mapping[str, str]) -> list[Tool]:
    tools = []
    origins: dict[str, Path] = {}
    for path in paths:
        for tool in _load_file(path, environment):
            if tool.name in origins:
                problem = f"another tool in {origins[tool.name]} has this name"
                raise CatalogError(problem, "Rename or remove one.", file=str(path), tool=tool.name, field="name")
            origins[tool.name] = path
            tools.append(tool)
    return tools


def _load_file(path: Path, environment: Mapping[str, str]) -> list[Tool]:
    try:
        return load_yaml(path.read_bytes(), environment)
    except OSError as error:
        raise CatalogError(
            f"can't be read ({error.strerror})", "Give the path of a YAML file.", file=str(path)
        ) from None
    except CatalogError as error:
        raise error.at(file=str(path)) from None
