"""Importing a user's Python file by its path, under a private module name."""

import ast
import hashlib
import sys
import traceback
from pathlib import Path
from types import ModuleType

from despachante.tools.errors import CatalogError

_CLONE = Path(__file__).parents[4]  # site-packages, once installed


def import_file(path: Path, content: bytes) -> ModuleType:
    path = path.resolve()
    module = ModuleType(f"_despachante_tools_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    try:
        tree = ast.parse(content, str(path))
    except (SyntaxError, ValueError) as error:
        raise CatalogError(f"not valid Python: {error}", "Correct it, and save the file as UTF-8.") from None
    if (_CLONE / "main_CONSOLE.py").is_file():  # in a clone, `models` and `tools` can be imported from the top
        _refuse_clashes(tree, path.parent)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that its neighbours shadow nothing
    sys.modules[module.__name__] = module  # dataclasses and pydantic look their module up
    try:
        exec(compile(tree, str(path), "exec"), module.__dict__)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - the user's code may raise anything
        del sys.modules[module.__name__]
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        place = f"line {lines[-1]}" if lines else "the file"
        raise CatalogError(f"{place} raised {type(error).__name__}: {error}", _cure(error)) from None
    return module


def _cure(error: BaseException) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return "Correct the file, which is run when it is loaded."
    if (error.name or "").startswith("langchain_core"):
        return "Install the extra: pip install 'despachante[langchain]'."
    return "Install the package in Despachante's environment."


def _refuse_clashes(tree: ast.AST, folder: Path) -> None:
    imported = [alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names]
    imported += [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and not node.level]
    for name in (name.partition(".")[0] for name in imported):
        if folder != _CLONE and _has_module(folder, name) and _has_module(_CLONE, name):
            problem = f"it imports its own {name!r}, but Despachante has a module of that name, which would be used"
            raise CatalogError(problem, f"Rename yours, for instance to my_{name}.")


def _has_module(folder: Path, name: str) -> bool:
    return (folder / f"{name}.py").is_file() or any((folder / name).glob("*.py"))
