"""DMs, group chats and servers without the bot, over the wire."""

import asyncio
import json
import re
import sqlite3
import time
from contextlib import closing

import pytest

from tests.released.reading import play_on, ranking
from tests.windows import needs_signals
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, BOB, CAROL, CHANNEL, GUILD
from tools.wire.rest import Mishap
from tools.wire.standin import answer, until

HOUR, DAY = 3600, 86_400
PLACES = {
    "chat": {"guild": None, "guest": True, "channel": CHANNEL + 1},
    "server without the bot": {"guild": GUILD + 50, "guest": True, "channel": CHANNEL + 2},
    "dm": {"guild": None, "channel": CHANNEL + 3},
}


async def board(discord, name="average", **place):
    return answer(await discord.slash(ALICE, "shutbox leaderboard", board=name, **place))


def query(discord, sql, *parameters):
    with closing(sqlite3.connect(discord.database, isolation_level=None)) as db:
        return db.execute(sql, parameters).fetchall()


async def restart(discord, **settings):
    await discord.kill()
    await discord.launch(**settings)


@pytest.mark.parametrize("place", [PLACES["chat"], PLACES["server without the bot"]])
async def test_friends_play_by_buttons_alone_with_no_channel_call(discord, place):
    await discord.launch()
    card = answer(await discord.slash(ALICE, "shutbox start", pace="relaxed", rounds=2, **place))
    assert "cannot ping" in text(card)
    for user, label in [(BOB, "Join"), (CAROL, "Join"), (ALICE, "Start")]:
        card = answer(await discord.click(user, card, label))
    await restart(discord)
    question = answer(await discord.click(CAROL, card, "Leave"))
    assert "You left" in text(answer(await discord.click(CAROL, question, "Yes, leave")))
    card = await play_on(discord, card)
    assert re.search("player3 .* left, so cannot win", text(card))
    rematch = answer(await discord.click(BOB, card, "Play again"))
    link = f"/channels/{place['guild'] or '@me'}/{place['channel']}/{rematch['id']}"
    await until(lambda: link in text(discord.current(card)))
    assert "cannot ping" in text(rematch)
    assert player.played(await board(discord, **place)) == {ALICE: 2, BOB: 2}
    assert "Nobody is listed here yet" in text(await board(discord))
    assert not [route for route in discord.rest.calls if "channels" in route]


@needs_signals
async def test_a_timeout_that_cannot_be_drawn_shows_at_the_next_click(discord):
    await discord.launch(SHUTBOX_TURN_SECONDS="2")
    lobby = answer(await discord.slash(ALICE, "shutbox start", **PLACES["chat"]))
    card = answer(await discord.click(ALICE, lobby, "Start"))
    # After a kill it could not know that the card was shown, and would wait.
    discord.process.terminate()
    await discord.exit_code(discord.process)
    await discord.launch(SHUTBOX_TURN_SECONDS="2")
    await until(lambda: query(discord, "SELECT * FROM results"))
    assert player.played(await board(discord, **PLACES["chat"])) == {ALICE: 1}
    assert discord.current(card) == card
    assert "ran out of time" in text(answer(await discord.click(ALICE, card, player.choose(card))))


async def test_each_place_has_its_own_daily_box_which_is_kept_a_year_and_covered_by_privacy(
    discord,
):
    discord.set_clock(time.time())
    await discord.launch()

    async def upkeep_after(days):
        """A long-forgotten chat, last in line to be erased, shows when the upkeep is through."""
        await discord.kill()
        query(discord, "INSERT INTO servers (guild_id, guest_at) VALUES (?, 1)", 2**62)
        discord.set_clock(time.time() + days * DAY)
        query(discord, "REPLACE INTO notes VALUES ('tidied_at', ?)", discord.now - 3600)
        await discord.launch()
        await until(lambda: not query(discord, "SELECT * FROM servers WHERE guest_at = 1"))

    async def downloaded(user):
        await discord.click(
            user, answer(await discord.slash(user, "shutbox privacy")), "Download my data"
        )
        return len(json.loads(discord.rest.uploads["shutbox-data.json"])["dailies"])

    for user in (ALICE, BOB):
        for place in PLACES.values():
            result = await player.play_out(
                discord, user, answer(await discord.slash(user, "shutbox daily", **place))
            )
            assert ("first to finish" if user == ALICE else "2 players so far") in text(result)
    card = answer(
        await discord.click(
            BOB, answer(await discord.slash(BOB, "shutbox privacy")), "Delete my data"
        )
    )
    await discord.click(BOB, card, "Yes, delete")
    await upkeep_after(1)
    await upkeep_after(360)
    assert await downloaded(ALICE) == 3
    assert await downloaded(BOB) == 0
    await upkeep_after(367)
    assert await downloaded(ALICE) == 0


async def test_a_challenge_pings_once_and_a_relaxed_handover_once_across_a_kill(discord):
    await discord.launch()
    for _ in range(3):
        challenge = answer(await discord.slash(ALICE, "shutbox start", opponent=BOB))
        await until(lambda: discord.rest.pings)
        await discord.click(ALICE, challenge, "Withdraw")
    await discord.slash(ALICE, "shutbox start", opponent=CAROL, pace="relaxed")
    card = answer(await discord.slash(ALICE, "shutbox board"))
    await until(lambda: discord.rest.pings == [BOB, CAROL])
    await restart(discord)
    card = answer(await discord.click(CAROL, card, "Accept"))
    await until(lambda: len(discord.rest.pings) == 3)
    await restart(discord)
    later = answer(await discord.slash(ALICE, "shutbox start", pace="relaxed"))
    later = answer(
        await discord.click(ALICE, answer(await discord.click(BOB, later, "Join")), "Start")
    )
    await until(lambda: any(later["id"] in text(each) for each in discord.rest.messages.values()))
    assert discord.rest.pings[2:] == [player.whose_turn(card), player.whose_turn(later)]


async def test_a_dm_has_no_challenges_and_no_parties(discord):
    await discord.launch()
    for command, options in [("shutbox start", {"opponent": BOB}), ("shutbox party", {})]:
        refusal = await discord.slash(ALICE, command, **options, **PLACES["dm"])
        assert refusal.is_private
        assert "Nobody else" in text(answer(refusal))


async def test_presses_of_play_again_at_the_same_moment_fill_one_rematch(discord):
    await discord.launch()
    card = answer(
        await discord.click(BOB, answer(await discord.slash(ALICE, "shutbox start")), "Join")
    )
    card = await play_on(discord, card)
    await asyncio.gather(
        *(discord.click(user, card, "Play again") for user in (ALICE, BOB, CAROL, BOB))
    )
    (rematch,) = [each for each in discord.rest.messages.values() if "Join" in buttons(each)]
    await until(
        lambda: (
            "3 of 8" in text(discord.current(rematch))
            and rematch["id"] in text(discord.current(card))
        )
    )


async def test_a_lobby_that_discord_makes_private_says_why(discord):
    await discord.launch()
    discord.rest.forces_private = True
    await discord.slash(ALICE, "shutbox start", **PLACES["server without the bot"])
    await until(
        lambda: any("Use External Apps" in text(each) for each in discord.rest.messages.values())
    )


@pytest.mark.parametrize(
    ("switched_on", "offered"), [("01", ([0, 1, 2], [0, 1])), ("0", ([0, 1], [0]))]
)
async def test_user_install_is_offered_only_if_the_portal_allows_it(discord, switched_on, offered):
    discord.rest.application["integration_types_config"] = {kind: {} for kind in switched_on}
    await discord.launch()
    synced = {
        each["name"]: (each["contexts"], each["integration_types"])
        for each in discord.rest.commands
    }
    assert synced == {"shutbox": offered, "shutbox-admin": ([0], [0])}
    assert await discord.run("check") == 0
    assert "integration_type=1" in discord.log
    assert ("tick User Install" in discord.log) == (switched_on == "0")


async def test_a_party_in_a_chat_keeps_up_by_its_tokens_alone(discord):
    await discord.launch()
    card = answer(await discord.slash(ALICE, "shutbox party", rounds=1, **PLACES["chat"]))
    assert "scores may be old" in text(card)
    entries = await asyncio.gather(
        *(discord.click(user, card, "Play") for user in (ALICE, BOB, BOB))
    )
    assert buttons(answer(entries[1])) == buttons(answer(entries[2]))
    await restart(discord)
    for user, entry in zip((ALICE, BOB), entries, strict=False):
        await player.play_out(discord, user, answer(entry))
    await discord.click(CAROL, card, "Results")
    await until(lambda: len(ranking(text(discord.current(card)))) == 2)
    await discord.click(ALICE, card, "Last call")
    await until(lambda: "🏆" in text(discord.current(card)))


async def test_a_copy_that_discord_makes_private_works_and_takes_the_game_from_nobody(discord):
    place = PLACES["server without the bot"]
    await discord.launch()
    lobby = answer(await discord.slash(ALICE, "shutbox start", **place))
    await discord.click(ALICE, lobby, "Add bot")
    discord.rest.forces_private = True
    copy = answer(await discord.slash(BOB, "shutbox board", **place))
    assert "3 of 8" in text(answer(await discord.click(BOB, copy, "Join")))
    await until(lambda: "3 of 8" in text(discord.current(lobby)))


async def test_a_scoreboard_in_a_chat_outlives_a_5xx(discord):
    await discord.launch()
    card = answer(await discord.slash(ALICE, "shutbox party", rounds=1, **PLACES["chat"]))
    failures = [Mishap(response_lost=True, status=503)]
    discord.rest.misbehave = lambda route, _: (
        failures.pop() if failures and "PATCH" in route else None
    )
    await discord.click(ALICE, card, "Play")
    await until(lambda: "1 person is still playing" in text(discord.current(card)), seconds=60)


async def test_a_server_with_the_commands_but_not_the_bot_gets_no_channel_call(discord):
    place = {"guild": GUILD + 60, "channel": CHANNEL + 4}
    await discord.launch()
    assert "cannot ping" in text(
        answer(await discord.slash(ALICE, "shutbox start", pace="relaxed", **place))
    )
    settings = await discord.slash(
        ALICE, "shutbox-admin settings", admin=True, turn_seconds=60, **place
    )
    assert "Settings saved" in text(answer(settings))


async def test_where_the_bot_cannot_send_a_challenge_pings_in_a_plain_follow_up(discord):
    await discord.launch()
    reply = await discord.slash(ALICE, "shutbox start", opponent=BOB, guild=None, guest=True)
    await until(lambda: reply.follow_ups)
    ping = discord.rest.messages[reply.follow_ups[0]]
    assert discord.rest.pings == [BOB]
    assert ping["components"] == []
    assert "challenges you" in ping["content"]


async def test_the_daily_channel_is_judged_by_the_permissions_that_discord_sends(discord):
    discord.rest.hidden_channels.add(CHANNEL)  # which the cache says that it may see
    await discord.launch()
    for channel, said in [(CHANNEL, "View Channel"), (CHANNEL + 8, "Settings saved")]:
        reply = await discord.slash(
            ALICE, "shutbox-admin settings", channel=CHANNEL + 1, admin=True, daily_channel=channel
        )
        assert said in text(reply.message)


async def test_a_chats_daily_box_ends_an_hour_after_midnight_in_utc_in_any_machines_zone(discord):
    midnight = (int(time.time()) // DAY + 1) * DAY
    discord.set_clock(midnight - 600)
    await discord.launch(TZ="Asia/Tokyo")
    for place in PLACES.values():
        assert f"<t:{midnight + HOUR}:R>" in text(
            answer(await discord.slash(ALICE, "shutbox daily", **place))
        )
