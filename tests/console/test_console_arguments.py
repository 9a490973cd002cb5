"""How the command line is read, and completed."""

import inspect
import os
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from despachante.console.arguments import PROGRAM
from despachante.console.exits import Exit

ROOT = Path(__file__).parents[2]


def read(line):
    with PROGRAM.make_context("despachante", shlex.split(line), obj={}) as context:
        return *PROGRAM.invoke(context), context.obj


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", []),
        ("cancele --json o pedido --locale en", ["cancele", "o", "pedido"]),
        ("ajuste em -5 ou -.5", ["ajuste", "em", "-5", "ou", "-.5"]),
        ("'-5 hours' '- tire as horas' -", ["-5 hours", "- tire as horas", "-"]),
        ("-- serve --json", ["serve", "--json"]),
        ("--dry-run tools list", ["tools", "list"]),
        ("list my keys", ["list", "my", "keys"]),
        ("--catalog tools oi '--catalog=my tools.yaml'", ["oi"]),
    ],
)
def test_words_that_are_a_command(line, words):
    handler, arguments, _ = read(line)
    assert (handler, arguments["words"]) == ("talk.run", words)


@pytest.mark.parametrize(
    "line",
    [
        "--locale en-US --catalog a --catalog=b --catalog c tools list",
        "--catalog a tools --catalog b --locale=en-US list --catalog c",
        "--locale ko --catalog a tools list c --catalog b --locale en-US",
        "--catalog a keys --catalog b --catalog c --locale en-US list",
        "--catalog a oi --catalog b --locale en-US --catalog c",
    ],
)
def test_shared_options_go_anywhere(line):
    assert read(line)[2] == {"catalog": (Path("a"), Path("b"), Path("c")), "locale": "en-US"}


@pytest.mark.parametrize(
    "line",
    [
        *("oi", "serve", "ui", "audit", "eval c", "train c --out r", "models pull", "models bundle f", "models load f"),
        *(f"tools {action}" for action in ("import s", "check", "list", "show t", "sample", "schema")),
        *("keys create a", "keys list", "keys revoke a"),
    ],
)
def test_each_handler_takes_what_its_options_give(line):
    handler, arguments, _ = read(line)
    module, function = handler.split(".")
    signature = inspect.signature(getattr(import_module(f"despachante.console.commands.{module}"), function))
    assert "settings" in signature.bind(None, **arguments).arguments


@pytest.mark.parametrize(
    "line",
    ["oi --catalog", "oi -x", "keys", "ui --port 0", "eval c --min-exact nan", "train c", "train c --out r --steps 0"],
)
def test_bad_options_exit_with_2(console, line):
    ran = console(*line.split())
    assert (ran.code, ran.out, bool(ran.err)) == (Exit.USAGE, "", True)


def test_ctrl_c_exits_with_130(console, monkeypatch):
    def interrupted(settings):
        raise KeyboardInterrupt

    monkeypatch.setattr("despachante.console.commands.records.console_store", interrupted)
    assert console("audit").code == Exit.INTERRUPTED


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("t", ["plain,tools", "plain,train"]),
        ("--d", ["plain,--dry-run"]),
        ("--locale p", ["plain,pt-BR"]),
        ("--catalog e", ["file,e"]),
        ("--catalog a.yaml tools s", ["plain,sample", "plain,schema", "plain,show"]),
        ("keys create ana --r", ["plain,--role"]),
        ("tools check e", ["file,e"]),
    ],
)
def test_completion(console, monkeypatch, typed, offered):
    monkeypatch.setenv("_DESPACHANTE_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"despachante {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert console().out.split() == offered


SHELLS = {
    "bash": 'eval "$(_DESPACHANTE_COMPLETE=bash_source despachante)"; COMP_WORDS=(despachante keys re); COMP_CWORD=2;'
    '_despachante_completion despachante; echo "${COMPREPLY[@]}"',
    # Outside the line editor, zsh has no `_describe` to offer the matches to.
    "zsh": 'compdef() { }; _describe() { print -l ${(P)3} }; eval "$(_DESPACHANTE_COMPLETE=zsh_source despachante)";'
    "words=(despachante keys re); CURRENT=3; _despachante_completion",
    "fish": "_DESPACHANTE_COMPLETE=fish_source despachante | source; complete -C 'despachante keys re'",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_completion_in_a_real_shell(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    script = tmp_path / "despachante"
    script.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, str(ROOT / "main_CONSOLE.py")])} "$@"\n')
    script.chmod(0o755)
    environment = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "HOME": str(tmp_path)}
    ran = subprocess.run([shell, "-c", SHELLS[shell]], env=environment, capture_output=True, text=True, check=False)
    assert ran.stdout.startswith("revoke"), ran.stderr


def test_help_imports_nothing_heavy():
    check = "import sys; from despachante.console.cli import main; main(['-h']); print(*sys.modules, file=sys.stderr)"
    ran = subprocess.run([sys.executable, "-c", check], cwd=ROOT, capture_output=True, text=True, check=True)
    assert {"click", "numpy", "pydantic", "sqlalchemy", "httpx"} & set(ran.stderr.split()) == {"click"}
