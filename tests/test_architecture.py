import ast
import doctest
import re
from pathlib import Path

import pytest

from bot import settings
from bot.game import box, solver

ROOT = Path(__file__).parent.parent
SOURCE = sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/**/*.py")])

TOP = ("bot.cli", "bot.runner", "bot.client", "bot.check", "bot.demo")
LAYERS = [TOP, ("cogs",), ("bot.ui",), ("bot.tables",), ("bot.storage",), ("bot.game",)]


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def is_in(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def layer(module, otherwise):
    return next((number for number, names in enumerate(LAYERS) if is_in(module, *names)), otherwise)


def importers(*packages):
    return {name_of(path) for path in SOURCE if any(is_in(module, *packages) for module in imports(path))}


def test_imports_point_down():
    # The small parts in bot/ may use storage and the game, and the game may not use them.
    small_part = len(LAYERS) - 2
    ours = [
        (name_of(path), module) for path in SOURCE for module in imports(path) if is_in(module, "bot", "cogs")
    ]
    assert len(ours) > 100
    assert [pair for pair in ours if layer(pair[0], small_part) > layer(pair[1], small_part)] == []


@pytest.mark.parametrize(
    ("packages", "homes"),
    [
        (("discord",), (*TOP, "cogs", "bot.ui")),
        (("sqlite3", "aiosqlite"), ("bot.storage",)),
        (("simcord",), ("bot.demo", "bot.cli")),
        (("random", "secrets"), ("bot.dice", "bot.storage.store")),
        (("tools", "tests"), ()),
    ],
)
def test_each_library_stays_in_its_layer(packages, homes):
    assert [name for name in importers(*packages) if not is_in(name, *homes)] == []


def test_the_game_does_no_input_or_output():
    assert [
        name for name in importers("asyncio", "os", "pathlib", "time", "logging") if is_in(name, "bot.game")
    ] == []


@pytest.mark.parametrize("module", [box, solver])
def test_the_examples_in_docstrings_run(module):
    failed, tried = doctest.testmod(module)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("page", [".env.example", "docs/hosting.md"])
def test_every_setting_is_documented(page):
    written = (ROOT / page).read_text(encoding="utf-8")
    assert set(re.findall(r"\b(?:SHUTBOX|DISCORD)_[A-Z_]+", written)) == set(settings.NAMES)
