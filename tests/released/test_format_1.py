"""The real process takes over a database, and messages, that the release with format 1 left behind."""

import json
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot import settings
from tests.released.reading import FOLDER, every_board, play_on
from tools.wire import player
from tools.wire.messages import buttons, text, walk
from tools.wire.payloads import ALICE, BOB, CAROL
from tools.wire.standin import answer

RECORDED = json.loads((FOLDER / "format-1.json").read_text("utf-8"))
SETTINGS = (
    "DISCORD_TOKEN",
    *(f"SHUTBOX_{n}" for n in ("DATABASE", "TURN_SECONDS", "RATE_LIMIT", "LOG_LEVEL")),
)


@pytest.fixture
async def upgraded(discord):
    discord.database.parent.mkdir()
    shutil.copy(FOLDER / "format-1.db", discord.database)
    for card in (*RECORDED["finished"].values(), *RECORDED["live"].values()):
        discord.rest.messages[card["id"]] = card
    discord.set_clock(RECORDED["now"] + 60)
    await discord.launch()
    return discord


async def test_every_board_is_as_it_was_and_every_live_game_plays_to_its_end(upgraded):
    assert await every_board(upgraded) == RECORDED["boards"]
    shown = text(answer(await upgraded.slash(ALICE, "shutbox-admin settings", admin=True))).replace("*", "")
    assert all(each in shown for each in ("Paris", "15 minutes", "pings · off"))
    for card in RECORDED["live"].values():
        if flips := player.flips(card):
            label = player.choose(card)
            moved = answer(await upgraded.click(player.whose_turn(card), card, label))
            assert " ".join(map(str, sorted(player.standing(card) - flips[label]))) in text(moved)
            card = moved
        assert "Review" in buttons(await play_on(upgraded, card))
    with closing(sqlite3.connect(upgraded.database)) as db:
        phases = db.execute("SELECT phase, count(*) FROM games GROUP BY 1").fetchall()
    assert phases == [("finished", 21), ("stopped", 1)]


async def test_the_buttons_on_its_messages_work(upgraded):
    finished, live = RECORDED["finished"], RECORDED["live"]
    for user, card, label, shown in [
        (ALICE, finished["group"], "Review", "par is"),
        (ALICE, finished["group"], "Play again", "seats taken"),
        (ALICE, finished["practice"], "Play again", "Practice"),
        (ALICE, finished["daily"], "Share", "scored"),
        (CAROL, live["practice"], "Hint", "Best:"),
        (CAROL, live["lobby"], "Join", "4 of 8"),
        (BOB, live["lobby"], "Leave", "3 of 8"),
        (ALICE, finished["privacy"], "Download my data", "everything stored"),
        (ALICE, finished["privacy"], "Delete my data", "Delete your data?"),
    ]:
        assert shown in text(answer(await upgraded.click(user, card, label)))
    assert "gave up" in text(await player.give_up(upgraded, CAROL, live["solo"]))
    page = finished["leaderboard"]
    event = upgraded.click_event(
        ALICE, page, next(p["custom_id"] for p in walk(page["components"]) if "options" in p)
    )
    event["data"] |= {"component_type": 3, "values": ["wins"]}
    assert "Most wins" in text(answer(await upgraded.interact(event)))
    assert "cleared" in text(answer(await upgraded.click(ALICE, finished["reset"], "Yes, reset", admin=True)))
    assert not any((await every_board(upgraded)).values())


def offered(node, path=()):
    """All that a script or a habit may rely on in a command."""
    path = (*path, node["name"])
    yield path, "type", node["type"]
    yield from ((path, "choice", choice["value"]) for choice in node.get("choices", []))
    yield from ((path, key, node.get(key)) for key in ("min_value", "max_value", "required"))
    yield from (
        (path, key, each) for key in ("contexts", "integration_types") for each in node.get(key) or []
    )
    for option in node.get("options", []):
        yield from offered(option, path)


async def test_no_command_option_or_choice_has_gone_and_none_has_become_required(discord):
    await discord.launch()
    was, now = (
        {f for c in each for f in offered(c)} for each in (RECORDED["commands"], discord.rest.commands)
    )
    assert was - now == set()
    old_commands = {path for path, *_ in was}
    assert not [path for path, *fact in now - was if fact == ["required", True] and path[:-1] in old_commands]


async def test_no_flag_or_setting_has_gone(discord):
    assert set(SETTINGS) <= set(settings.NAMES)
    for command, was in RECORDED["help"].items():
        start = len(discord.log)
        assert await discord.run(*command.split(), "--help") == 0
        assert set(re.findall(r"--[\w-]+", was)) <= set(re.findall(r"--[\w-]+", discord.log[start:]))
