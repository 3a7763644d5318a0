import json
import re
import shutil
import socket
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from discord.utils import time_snowflake

from bot import __version__
from bot.console import status
from bot.game.table import Kind, Table
from bot.process.health import AnswerCounts, Health
from bot.settings import Settings
from bot.storage.files import backups
from bot.storage.games import Change
from bot.storage.outbox import Progress
from bot.storage.store import Store
from tests.commands import shutbox
from tests.games import end_on, started
from tests.world import DAY, HOUR, SHUT
from tools.wire.release import RELEASES

ROOT = Path(__file__).parents[2]
NOON = datetime(2026, 3, 10, 12, tzinfo=UTC).timestamp()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "shutbox.db"


def report(path, ago=0, **changes):
    now = time.time()
    health = Health(
        "1.2.3", now - 3 * DAY, True, True, 1204, AnswerCounts(950, 3, 1, 2.5), None, now - ago
    )
    replace(health, **changes).write(path)


def verdict(ran):
    return ran.said.split("\n\n")[0]


def rows(ran):
    return dict(re.split(" {2,}", line) for line in ran.said.split("\n\n")[1].splitlines())


def test_a_healthy_bot_fits_one_screen(store, path):
    backups.back_up(path, date(2026, 3, 10), 7)
    report(path)
    ran = shutbox(path, "status")
    assert ran.code == 0
    assert verdict(ran) == "The bot is running, connected and able to save."
    shown = rows(ran)
    assert shown["Version"] == "1.2.3"
    assert shown["Uptime"] == "3 days"
    assert shown["Servers"] == "1,204"
    assert shown["Last hour"] == "950 answers, 3 late, 1 failed; the slowest took 2.50 s"
    assert {"Games in play", "Players", "Games", "Failing posts"} <= shown.keys()
    assert re.fullmatch(r"0\.[1-9] MB, with [\d,.]+ [MG]B free on its disk", shown["Database"])
    assert re.fullmatch(r"20\d\d-\d\d-\d\d \d\d:\d\d UTC", shown["Last backup"])
    assert len(ran.said.splitlines()) <= 24
    assert max(map(len, ran.said.splitlines())) <= 80


@pytest.mark.parametrize(
    ("changes", "causes", "connected", "can_save"),
    [
        ({"is_connected": False}, ["not connected"], False, True),
        ({"can_save": False}, ["cannot save"], True, False),
        (
            {"is_connected": False, "can_save": False},
            ["not connected", "cannot save"],
            False,
            False,
        ),
        ({"ago": 55}, ["frozen"], False, False),
    ],
)
def test_it_exits_69_and_says_what_is_not_so(store, path, changes, causes, connected, can_save):
    report(path, **changes)
    ran, as_json = shutbox(path, "status"), shutbox(path, "status", "--json")
    facts = json.loads(as_json.said)
    assert ran.code == 69
    assert as_json.code == 69
    assert facts["problems"] == verdict(ran).splitlines()
    for cause, line in zip(causes, facts["problems"], strict=True):
        assert cause in line
    assert facts["healthy"] is False
    assert facts["running"] is True
    assert facts["connected"] == connected
    assert facts["can_save"] == can_save


def test_a_bot_that_has_yet_to_report_is_not_healthy(store, path):
    ran = shutbox(path, "status")
    assert ran.code == 69
    assert "not connected yet" in ran.said


async def test_a_bot_that_has_gone_is_missed_at_once_however_fresh_its_report(path):
    async with Store.open(path):
        report(path)
    ran = shutbox(path, "status")
    assert ran.code == 69
    assert verdict(ran) == "The bot is not running."
    assert rows(ran)["Version"] == __version__
    assert "Uptime" not in rows(ran)


def test_with_no_database_it_says_where_it_looked_and_makes_nothing(tmp_path):
    ran = shutbox(path := tmp_path / "data" / "shutbox.db", "status")
    assert ran.code == 69
    assert f"There is no database at {path}" in ran.said
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_database_is_named_and_left_alone(path):
    path.write_text("dear diary\n" * 100)
    ran = shutbox(path, "status")
    assert ran.code == 69
    assert f"Cannot read {path}" in ran.said
    assert path.read_text() == "dear diary\n" * 100


async def test_json_has_the_same_keys_whatever_the_state(path):
    def keys():
        return list(json.loads(shutbox(path, "status", "--json").said))

    missing = keys()
    async with Store.open(path):
        report(path)
        assert keys() == missing
    assert keys() == missing


def test_it_opens_no_socket(store, path, monkeypatch):
    report(path)
    with monkeypatch.context() as patched:
        patched.setattr(socket, "socket", None)
        assert shutbox(path, "status").code == 0


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_it_reads_an_older_format_without_upgrading_it(path, release):
    shutil.copy(ROOT / f"tests/released/{release}.db", path)
    before = path.read_bytes()
    facts = json.loads(shutbox(path, "status", "--json").said)
    assert facts["problems"] == ["The bot is not running."]
    assert facts["games_in_play"] > 0
    assert path.read_bytes() == before


async def test_players_and_games_are_counted_today_and_over_7_and_30_days(store, path):
    ages = [
        (1, 1 * HOUR),
        (1, 11 * HOUR),
        (2, 13 * HOUR),
        (1, 6 * DAY),
        (3, 8 * DAY),
        (4, 31 * DAY),
    ]
    for players, age in ages:
        game = started(players)
        for _ in range(players * (age > HOUR)):
            game = end_on(game, 1)
        game_id = time_snowflake(datetime.fromtimestamp(NOON - age, UTC))
        await store.games.save(Change(None, Table(game_id, Kind.PUBLIC, 1, 1, game), []))
    facts = status.gather(Settings(database=path), NOON)
    assert facts["games_in_play"] == 1
    assert facts["games"] == {"today": 2, "7_days": 4, "30_days": 5}
    assert facts["players"] == {"today": 1, "7_days": 2, "30_days": 3}


async def test_only_messages_that_are_failing_and_still_due_are_counted(store, path):
    await store.outbox.save("failing", NOON + 60, Progress(failed_at=NOON - 5))
    await store.outbox.save("too late", NOON - 60, Progress(failed_at=NOON - 65))
    await store.outbox.save("arrived", NOON + 60, Progress(message_id=1))
    await store.outbox.save("under way", NOON + 60, Progress())
    assert status.gather(Settings(database=path), NOON)["failing_messages"] == 1


def test_backups_that_are_skipped_or_off_get_a_line(store, path):
    report(path, backup_trouble="The backup was skipped.")
    ran = shutbox(path, "status")
    assert ran.code == 0
    assert rows(ran)["Last backup"] == "none"
    assert rows(ran)["Backups"] == "The backup was skipped."
    report(path)
    assert "Backups" not in rows(shutbox(path, "status"))
    assert "off" in rows(shutbox(path, "status", SHUTBOX_BACKUPS="0"))["Backups"]


def test_the_docker_image_checks_its_health_with_it():
    assert re.search(
        r'(?m)^HEALTHCHECK .*"shutbox", "status"', (ROOT / "deploy/Dockerfile").read_text()
    )


# With the real bot behind it


@pytest.fixture
def look(world):
    async def look():
        with world.env._bot_scope():  # for the simulated clocks
            await world.watch.report()
            return status.gather(world.settings, world.bot.app.clock())

    return look


async def test_it_counts_what_is_played_and_names_no_player(world, look):
    zelda = world.member("Zelda Quux")
    await world.solo(zelda, SHUT)
    await world.slash(zelda, "start")
    facts = await look()
    assert facts["healthy"] is True
    assert facts["version"] == __version__
    assert facts["servers"] == 1
    assert facts["games_in_play"] == 1
    assert facts["games"]["today"] == 2
    assert facts["players"]["today"] == 1
    assert facts["answers_last_hour"]["given"] == len(SHUT[1]) + 3
    shown = json.dumps(facts) + status.screen(facts) + repr(Health.read(world.settings.database))
    assert "Zelda" not in shown
    assert str(zelda.id) not in shown


async def test_a_refusal_is_an_answer_and_a_lost_move_is_a_failure(world, look):
    table = await world.slash(world.ada, "start")
    await world.click(world.bob, table, "Start")
    assert (await look())["answers_last_hour"]["failed"] == 0
    with closing(sqlite3.connect(world.settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        await world.click(world.bob, table, "Join")
        facts = await look()
    assert facts["answers_last_hour"]["given"] == 3
    assert facts["answers_last_hour"]["failed"] == 1
    assert facts["can_save"] is False
    assert len(world.logged()) == 1


async def test_an_idle_bot_finds_within_a_minute_that_it_cannot_save_and_that_it_can_again(
    world, look
):
    await world.wait(2)
    with closing(sqlite3.connect(world.settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        await world.wait(55)
        (problem,) = (await look())["problems"]
        assert "cannot save" in problem
    await world.wait(55)
    assert (await look())["healthy"]
    world.logged()


async def test_it_follows_the_connection(world, look):
    await world.dispatch("shard_disconnect", 0)
    assert (await look())["problems"] == ["The bot is not connected to Discord."]
    await world.dispatch("shard_resumed", 0)
    assert (await look())["healthy"]


@pytest.mark.parametrize(
    ("status", "code", "stopped"), [(403, 50013, 0), (404, 10003, 1)], ids=["locked", "deleted"]
)
async def test_a_daily_post_is_shown_as_stopped_only_if_its_channel_is_gone(
    world, look, status, code, stopped
):
    await world.slash(
        world.admin, "shutbox-admin settings", daily_channel=world.channel, daily_hour=9
    )
    world.env.inject_error("POST", "/channels/*/messages", status=status, code=code)
    assert (await look())["stopped_daily_posts"] == 0
    await world.skip(9 * HOUR)
    await world.wait(2)
    facts = await look()
    assert facts["stopped_daily_posts"] == stopped
    assert facts["failing_messages"] == 1
    assert len(world.logged()) == 1
    await world.slash(world.admin, "shutbox-admin settings", daily_post=False)
    assert (await look())["stopped_daily_posts"] == 0
