"""The fault runs' audit notices what it is there to notice."""

import json
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import pytest

from tools.chaos.audit import Audit
from tools.chaos.club import Club
from tools.chaos.regulars import DailyPlayers, DailyRole, Partygoers, Puzzlers, Relaxed, finale_of
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE
from tools.wire.standin import answer, until


async def test_a_missing_post_or_ping_is_noticed_beside_messages_that_look_like_it(discord):
    club = Club(discord, (DailyPlayers, Relaxed), seed=1)
    audit, (dailies, table) = Audit(club).outbox, club.channels
    await discord.launch()
    await dailies.step()
    assert buttons(answer(await dailies.slash(ALICE, "shutbox daily")))  # it bears the post's date
    while not audit.waits():
        await table.step()
    await audit.nothing_is_unsent()

    (wait,) = audit.waits()
    (ping,), post = audit.pings_for(wait), dailies.card()
    for_another = ping | {
        "content": ping["content"].replace(f"<@{wait.user}>", f"<@{wait.user + 1}>")
    }
    for instead, missed in [(for_another, "the ping"), (post | {"components": []}, "the post")]:
        kept, discord.rest.messages[instead["id"]] = discord.current(instead), instead
        with pytest.raises(AssertionError, match=rf"never sent: \['{missed} for [^']*'\]"):
            await audit.nothing_is_unsent(seconds=0.2)
        discord.rest.messages[kept["id"]] = kept


@contextmanager
def altered(database, sql):
    with closing(sqlite3.connect(database)) as db, closing(sqlite3.connect(":memory:")) as kept:
        db.backup(kept)
        db.executescript(sql)
        yield
        kept.backup(db)


async def turn_a_month(discord):
    """Boxes and puzzles on a month's last day, and a party that runs on into the next."""
    club = Club(discord, (DailyRole, Puzzlers, Partygoers), seed=1)
    audit, (dailies, puzzlers, party) = Audit(club), club.channels
    discord.set_clock(datetime(2030, 1, 31, 12, tzinfo=UTC).timestamp())
    await discord.launch()
    await party.step()
    for kind, channel in {"daily": dailies, "puzzle": puzzlers}.items():
        while len(audit.query(f"SELECT 1 FROM dailies WHERE kind = '{kind}'")) < 2:
            await channel.step()
    await audit.outbox.nothing_is_unsent()
    await discord.kill()
    discord.set_clock(discord.now + 86_400)
    await discord.launch()
    party.is_closing_time = True
    while not party.is_between_games:
        await party.step()
    await until(lambda: any(map(finale_of, discord.rest.messages.values())))
    assert "2 daily posts, 2 role pings, 1 champions, 1 finales" in await audit.all()
    return audit


async def test_a_wrong_puzzle_point_or_season_and_anything_doubled_or_missing_is_noticed(discord):
    audit, rest = await turn_a_month(discord), discord.rest

    def latest(words):
        return [each for each in rest.messages.values() if words in text(each)][-1]

    with (
        altered(discord.database, "UPDATE seasons SET points = points + 1"),
        pytest.raises(AssertionError, match=r"standings for .* shows"),
    ):
        await audit.dailies.check_standings()
    for sql, complaint in {
        "UPDATE results SET given_away = given_away + 1": "results has",
        "UPDATE results SET won = NOT won": "results has",
        "UPDATE totals SET shuts = shuts + 1 WHERE period = '2030-02'": "totals for 2030-02",
    }.items():
        with altered(discord.database, sql), pytest.raises(AssertionError, match=complaint):
            await audit.all()
    await discord.kill()

    for sql, complaint in {
        "UPDATE dailies SET total = total + 1 WHERE kind = 'puzzle'": "daily results differ",
        "DELETE FROM dailies WHERE kind = 'puzzle'": "daily results differ",
        "UPDATE dailies SET user_id = -user_id": "daily results differ",
        "UPDATE dailies SET points = points + 1": "daily points differ",
        "UPDATE seasons SET played = played + 1": "seasons differ",
        "UPDATE games SET boxes = '6+6:3+9|shut|' WHERE kind = 'puzzle'": "a flip does not fit",
        "UPDATE parties SET opened_at = deadline": "were owed none",
    }.items():
        audit.dailies.results.clear()
        with altered(discord.database, sql), pytest.raises(AssertionError, match=complaint):
            audit.at_rest()
    audit.at_rest()

    def reworded(message, old, new):
        return json.loads(json.dumps(message).replace(old, new))

    post, ping, finale = latest("Yesterday's best"), latest("<@&"), latest("Go to the scoreboard")
    for again, what in [
        (post, "daily post"),
        (reworded(post, "1 Feb", "2 Feb"), "champion's line"),
        (ping, "role ping"),
        (finale, "finale"),
    ]:
        rest.messages["1"] = again | {"id": "1"}
        rest.posted_in[int(again["channel_id"])].append("1")
        with pytest.raises(AssertionError, match=f"a {what} was doubled"):
            audit.outbox.nothing_is_doubled(audit.dailies)
        rest.posted_in[int(rest.messages.pop("1")["channel_id"])].pop()

    for gone, what in [(ping, "role ping"), (finale, "finale")]:
        del rest.messages[gone["id"]]
        with pytest.raises(AssertionError, match=rf"never sent: \['the {what} for [^']*'\]"):
            await audit.outbox.nothing_is_unsent(seconds=0.2)
        rest.messages[gone["id"]] = gone

    solved = latest("Solved in")
    rest.messages[solved["id"]] = reworded(solved, "Solved in ", "Solved in 1")
    with pytest.raises(AssertionError, match="a puzzle shows"):
        audit.dailies.check_cards()
    rest.messages[post["id"]] = reworded(post, "-# **", "-# **1")
    audit.outbox._crowned.clear()  # it checks each once
    with pytest.raises(AssertionError, match="the champion of January 2030 has"):
        audit.outbox.nothing_is_doubled(audit.dailies)
