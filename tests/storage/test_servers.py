import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from bot.game.calendar import Calendar
from bot.game.rules import MODES
from bot.game.server import DailyPost, ServerSettings
from bot.storage import migrations
from bot.storage.files import upgrade
from bot.storage.store import Store
from tests.commands import rows

CHOSEN = ServerSettings(
    Calendar("Asia/Tokyo"), 45, MODES["twelve"], False, DailyPost(True, 7, 21, "de", 9), "ja"
)


async def test_every_setting_survives_a_restart(tmp_path):
    async with Store.open(tmp_path / "shutbox.db") as store:
        saved = await store.servers.change(1, lambda _: CHOSEN, 0)
        assert saved == replace(CHOSEN, calendar=Calendar(CHOSEN.calendar.zone, date(1970, 1, 1)))
        await store.servers.change(2, lambda old: old, 0)
    async with Store.open(tmp_path / "shutbox.db") as store:
        assert store.servers[1] == saved
        assert store.servers[2] == ServerSettings()


@pytest.mark.parametrize("column", ["guest_at", "removed_at"])
async def test_saving_a_setting_keeps_when_a_server_was_last_seen(store, column):
    await store.database.write(f"INSERT INTO servers (guild_id, {column}) VALUES (1, 5)")
    await store.servers.change(1, lambda old: replace(old, turn_pings=False), 0)
    assert await rows(store.database, f"SELECT {column}, turn_pings FROM servers") == [(5, 0)]


def test_the_upgrade_protects_the_guests_that_format_2_took_for_removed(tmp_path):
    upgrade.bring_up_to_date(path := tmp_path / "db", migrations.scripts()[:2])
    with closing(sqlite3.connect(path)) as db, db:
        for guild, venues in {1: ["server", "guest"], 2: ["guest", "server"], 3: []}.items():
            db.execute(
                "INSERT INTO servers (guild_id, zone, removed_at) VALUES (?, 'UTC', 5)", (guild,)
            )
            db.executemany(
                """INSERT INTO games (kind, guild_id, channel_id, mode, rounds, instant_win, phase,
                    revision,
                deadline, boxes, venue)
                VALUES ('public', ?, 1, 'classic', 1, 0, 'closed', 1, 0, '', ?)""",
                [(guild, venue) for venue in venues],
            )
    upgrade.bring_up_to_date(path, migrations.scripts())
    with closing(sqlite3.connect(path)) as db:
        terms = db.execute(
            "SELECT removed_at, guest_at > 0 FROM servers ORDER BY guild_id"
        ).fetchall()
    assert terms == [(None, 1), (5, None), (None, 1)]


async def test_the_upgrade_lists_a_server_that_has_only_an_exclusion_so_that_it_is_swept(tmp_path):
    upgrade.bring_up_to_date(path := tmp_path / "db", migrations.scripts()[:4])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            "INSERT INTO exclusions (guild_id, code, user_id, name) VALUES (7, x'00', 6, 'P6')"
        )
    async with Store.open(path) as store:
        assert await store.servers.known() == {7: None}


@pytest.mark.parametrize(
    ("channel", "refusal", "post"),
    [
        (None, None, DailyPost(False, None)),
        (5, None, DailyPost(True, 5)),
        (5, 50013, DailyPost(True, 5)),
        (5, 10003, DailyPost(True, None)),
    ],
    ids=["off", "on", "refused", "deleted"],
)
async def test_the_upgrade_starts_a_stopped_post_again(tmp_path, channel, refusal, post):
    upgrade.bring_up_to_date(path := tmp_path / "db", migrations.scripts()[:4])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(
            """INSERT INTO servers (guild_id, zone, earliest_daily, daily_channel, daily_refusal)
            VALUES (1, 'UTC', '0001-01-01', ?, ?)""",
            (channel, refusal),
        )
    async with Store.open(path) as store:
        assert store.servers[1].daily_post == post
