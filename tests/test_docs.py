import doctest
import re
import tomllib
from pathlib import Path

import pytest

from bot import settings
from bot.game import box, solver

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("module", [box, solver])
def test_the_examples_in_docstrings_run(module):
    failed, tried = doctest.testmod(module)
    assert failed == 0
    assert tried > 0


@pytest.mark.parametrize("page", [".env.example", "docs/reference.md"])
def test_every_setting_is_documented(page):
    written = (ROOT / page).read_text(encoding="utf-8")
    assert set(re.findall(r"\b(?:SHUTBOX|DISCORD)_[A-Z_]+", written)) == set(settings.NAMES)


def test_requirements_txt_lists_the_projects_dependencies():
    listed = [
        line
        for line in (ROOT / "requirements.txt").read_text().splitlines()
        if not line.startswith("#")
    ]
    assert listed == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


def test_the_demo_leaves_the_version_of_linkify_to_the_library_that_uses_it():
    """Asked for by its own name, an install without the lock gets one that is too new."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    linkify = [each for each in project["optional-dependencies"]["demo"] if "linkify" in each]
    assert [each.split(">")[0] for each in linkify] == ["markdown-it-py[linkify]"]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_every_link_within_the_manual_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_policy_says_how_long_deleted_data_stays_in_backups():
    lines = (ROOT / "docs/privacy.md").read_text("utf-8").splitlines()
    assert [
        line for line in lines if "backups" in line and f"{settings.Settings.backups} days" in line
    ]
