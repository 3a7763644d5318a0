"""Every public name of the last release is still there, and takes the same arguments."""

import shutil
from pathlib import Path

import griffe
import pytest

from tools.wire.release import unpack

ROOT = Path(__file__).parent.parent.parent
WRITTEN_AGAINST_IT = (
    "tests/game",
    "tests/test_tables.py",
    "tests/storage/test_games.py",
    "tests/storage/test_rankings.py",
)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("release"))


def load(folder):
    loader = griffe.GriffeLoader(search_paths=[folder], allow_inspection=False)
    packages = [loader.load(name, try_relative_path=False) for name in ("bot", "cogs")]
    for module in (each for package in packages for each in walk(package) if each.is_module):
        for name, member in list(module.members.items()):
            # griffe takes `Old = New` for a plain attribute.
            if not member.is_alias and member.is_attribute and str(member.value) in module.members:
                module.set_member(name, griffe.Alias(name, f"{module.path}.{member.value}"))
    return packages


def walk(node):
    yield node
    for member in node.members.values():
        if not member.is_alias and not member.name.startswith("_"):
            yield from walk(member)


def fields(kind):
    return [member.name for member in kind.members.values() if member.is_attribute and member.annotation]


def breaks(old_folder, new_folder):
    found = []
    for old, new in zip(load(old_folder), load(new_folder), strict=True):
        for change in griffe.find_breaking_changes(old, new):
            if change.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE:
                found.append(f"{change.obj.path}: {change.kind.value}")
        # A named tuple's fields are its parameters, which griffe does not know.
        for before in walk(old):
            if before.is_class and "NamedTuple" in map(str, before.bases) and not found:
                after = new.modules_collection[before.path]
                added = fields(after)[len(fields(before)) :]
                if fields(after) != fields(before) + added or any(after[f].value is None for f in added):
                    found.append(f"{before.path}: Fields were changed")
    return found


def test_no_released_name_or_argument_has_gone(release):
    assert breaks(release, ROOT) == []


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("bot/game/lobby.py", "def rematch(", "def again("),
        ("cogs/support/limits.py", "per_second: int", "rate: int"),
        ("bot/game/boards.py", "    out_of: int\n", "    out_of: int\n    extra: int\n"),
    ],
)
def test_the_check_sees_a_break(release, tmp_path, file, old, new):
    changed = shutil.copytree(release, tmp_path / "changed")
    (changed / file).write_text((release / file).read_text("utf-8").replace(old, new), "utf-8")
    assert breaks(release, changed)


@pytest.mark.parametrize("kept", [*WRITTEN_AGAINST_IT, "bot/storage/migrations"])
def test_released_migrations_and_tests_of_the_released_names_are_as_they_were(release, kept):
    files = [path for path in [release / kept, *(release / kept).glob("*")] if path.is_file()]
    assert files
    for path in files:
        assert (ROOT / path.relative_to(release)).read_text("utf-8") == path.read_text("utf-8")
