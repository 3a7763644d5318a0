"""Every public name of every release is still there, takes the same arguments, and does the same."""

import ast
import os
import shutil
import subprocess
import sys
from functools import cache

import griffe
import pytest

from tools.wire.release import LAST, ROOT

QUICK_TESTS = (
    "tests/game/test_*.py",
    "tests/tables/test_*.py",
    "tests/test_tables.py",
    "tests/storage/test_games.py",
    "tests/storage/test_rankings.py",
    "tests/released/test_wrappers.py",
)
"""These assert no wording. Any that imports a private name is left out."""
QUICK = "not simulated"

# In place of the release's own, which imports the whole bot with its private modules.
CONFTEST = """
import pathlib, pytest, bot
from hypothesis import settings
from bot.storage.store import Store

assert pathlib.Path(bot.__file__).parent.parent.samefile({root!r})
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

@pytest.fixture
async def store(tmp_path):
    async with Store.open(tmp_path / "shutbox.db") as opened:
        yield opened
"""


@cache
def load(folder):
    loader = griffe.GriffeLoader(search_paths=[folder], allow_inspection=False)
    packages = [loader.load(name, try_relative_path=False) for name in ("bot", "cogs")]
    for module in (each for package in packages for each in modules(package)):
        # griffe takes `import name as name` for a plain import.
        passed_on = {
            name.name
            for node in ast.parse(module.source).body
            if isinstance(node, ast.ImportFrom)
            for name in node.names
            if name.asname == name.name
        }
        for name, member in list(module.members.items()):
            if name in passed_on:
                member.public = True
            # And `Old = New` for a plain attribute.
            elif not member.is_alias and member.is_attribute and str(member.value) in module.members:
                module.set_member(name, griffe.Alias(name, f"{module.path}.{member.value}"))
            # And a module with no underscore for private, if its package's `__all__` leaves it out.
            elif not member.is_alias and member.is_module and not name.startswith("_"):
                member.public = True
    return packages


def modules(package):
    yield package
    for member in package.members.values():
        if not member.is_alias and member.is_module:
            yield from modules(member)


def public_classes(package):
    """By the path that a user imports, wherever they are defined."""
    for module in modules(package):
        for name, member in module.members.items():
            is_ours = not member.is_alias or member.target_path.startswith(("bot.", "cogs."))
            if "._" not in module.path and is_ours and member.is_public and member.is_class:
                yield f"{module.path}.{name}", member


def fields(kind):
    declared = (member for member in kind.members.values() if member.is_attribute and member.annotation)
    return [member.name for member in declared if "property" not in member.labels]


def breaks(old_folder, new_folder):
    found = []
    for old, new in zip(load(old_folder), load(new_folder), strict=True):
        for change in griffe.find_breaking_changes(old, new):
            if change.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE:
                found.append(f"{change.obj.path}: {change.kind.value}")
        # A named tuple's fields are its parameters, which griffe does not know.
        for path, before in public_classes(old):
            if "NamedTuple" in map(str, before.bases) and not found:
                after = new.modules_collection[path]
                added = fields(after)[len(fields(before)) :]
                if fields(after) != fields(before) + added or any(after[f].value is None for f in added):
                    found.append(f"{path}: Fields were changed")
    return found


def test_no_released_name_or_argument_has_gone(source):
    assert breaks(source, ROOT) == []


@pytest.mark.parametrize("release", [LAST], ids=str, indirect=True)
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("bot/game/lobby.py", "def rematch(", "def again("),
        ("cogs/support/limits.py", "per_second: int", "rate: int"),
        ("bot/game/boards.py", "    out_of: int\n", "    out_of: int\n    extra: int\n"),
        ("bot/tables/_tables.py", "def rematch_of(", "def next_of("),
        ("bot/tables/_parties.py", "def reconsider(self, ", "def reconsider(self, extra, "),
        ("bot/tables/__init__.py", "from bot.tables._parties import Parties\n", ""),
        ("bot/ui/_names.py", "def plain(", "def plain(extra, "),
    ],
)
def test_the_check_sees_a_break(source, tmp_path, file, old, new):
    for package in ("bot", "cogs"):
        shutil.copytree(source / package, tmp_path / package)
    code = (source / file).read_text("utf-8")
    assert old in code
    (tmp_path / file).write_text(code.replace(old, new), "utf-8")
    assert breaks(source, tmp_path)


def test_released_migrations_are_as_they_were(release, source):
    files = list(source.glob("bot/storage/migrations/*.sql"))
    assert len(files) == release.format
    for path in files:
        assert (ROOT / path.relative_to(source)).read_text("utf-8") == path.read_text("utf-8")


def imports_a_private_name(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            if any("._" in prefix + name.name for name in node.names):
                return True
    return False


def test_its_own_tests_pass_on_todays_source(source, tmp_path):
    for kept in ("tests", "tools"):
        shutil.copytree(source / kept, tmp_path / kept)
    shutil.copy(source / "pyproject.toml", tmp_path)
    (tmp_path / "tests/conftest.py").write_text(CONFTEST.format(root=str(ROOT)))
    files = [path for each in QUICK_TESTS for path in tmp_path.glob(each) if not imports_a_private_name(path)]
    assert files
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "pytest_asyncio.plugin", "-k", QUICK, *sorted(files)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
