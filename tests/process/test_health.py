from types import SimpleNamespace

import pytest

from bot.process.health import AnswerCounts, Health, LastHour
from bot.storage.store import Store
from tests.windows import is_private, needs_links

HEALTH = Health("1.2.3", 100, True, True, 4, AnswerCounts(9, 2, 1, 2.5), None, at=160)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr("time.monotonic", lambda: clock.now)
    return clock


def test_answers_are_counted_for_an_hour(clock):
    hour = LastHour()
    assert hour.total() == AnswerCounts(0, 0, 0, 0)
    hour.note(2.5, False)
    hour.note(0.1, True)
    clock.now = 1800
    hour.note(2.0, False)
    clock.now = 3599
    assert hour.total() == AnswerCounts(given=3, late=1, failed=1, slowest_seconds=2.5)
    clock.now = 3601
    assert hour.total() == AnswerCounts(given=1, late=0, failed=0, slowest_seconds=2.0)
    clock.now = 5401
    assert hour.total() == AnswerCounts(0, 0, 0, 0)


def test_a_busy_bot_counts_a_whole_hour_and_no_more(clock):
    hour = LastHour()
    for clock.now in range(3 * 3600):
        hour.note(0.1, False)
    assert 3540 <= hour.total().given <= 3600


def test_a_report_is_read_back_and_is_private(tmp_path):
    HEALTH.write(tmp_path / "shutbox.db")
    read = Health.read(tmp_path / "shutbox.db")
    assert read == HEALTH
    assert read.at == 160
    (file,) = tmp_path.iterdir()
    assert is_private(file)


@pytest.mark.parametrize(
    "content", [b"", b'{"version": "1', b"\xff\xfe\x00", b"[]", b"{}", b"null"]
)
def test_a_report_that_cannot_be_read_is_no_report(tmp_path, content):
    (tmp_path / "shutbox.db.status").write_bytes(content)
    assert Health.read(tmp_path / "shutbox.db") is None


@needs_links
def test_a_report_is_found_through_a_link_to_the_database(tmp_path):
    (tmp_path / "link.db").symlink_to(tmp_path / "shutbox.db")
    HEALTH.write(tmp_path / "shutbox.db")
    assert Health.read(tmp_path / "link.db") == HEALTH


async def test_a_bot_that_starts_is_not_judged_by_the_last_ones_report(tmp_path):
    HEALTH.write(tmp_path / "shutbox.db")
    async with Store.open(tmp_path / "shutbox.db"):
        assert Health.read(tmp_path / "shutbox.db") is None
