import asyncio
import os
import sqlite3
import sys
from contextlib import closing

from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, BOB, CHANNEL, GUILD
from tools.wire.rest import Mishap
from tools.wire.standin import StandIn, answer, until


async def rolled(discord, **options):
    lobby = answer(await discord.slash(ALICE, "shutbox start", **options))
    return answer(await discord.click(ALICE, lobby, "Start"))


def once(discord, mishap):
    waiting = [mishap]
    discord.rest.misbehave = lambda route, _: (
        waiting.pop() if waiting and "callback" in route else None
    )
    return waiting


async def test_after_kill_9_the_old_buttons_work_and_the_dice_are_the_same(discord):
    await discord.launch()
    table = await rolled(discord)
    await discord.kill()
    await discord.launch()
    moved = answer(await discord.slash(BOB, "shutbox board"))
    assert player.roll(moved) == player.roll(table)
    assert player.flips(moved) == player.flips(table)
    await discord.kill()
    await discord.launch()
    await player.play_out(discord, ALICE, moved)
    assert player.played(answer(await discord.slash(BOB, "shutbox leaderboard"))) == {ALICE: 1}
    assert discord.rest.calls["PUT applications/N/commands"] == 1
    assert {each["intents"] for each in discord.gateway.identifies} == {1}
    assert "permissions=274877910016" in discord.log


async def test_overlapping_starts_and_play_agains_make_one_table(discord):
    await discord.launch()
    starts = await asyncio.gather(*(discord.slash(ALICE, "shutbox start") for _ in range(20)))
    (lobby,) = [answer(reply) for reply in starts if not reply.is_private]
    finished = await player.play_out(discord, ALICE, lobby)
    agains = await asyncio.gather(*(discord.click(ALICE, finished, "Play again") for _ in range(3)))
    games = {buttons(answer(reply)).get("Give up") for reply in agains if not reply.is_private}
    assert len(games) == 1


async def test_a_move_takes_one_call_and_a_repeated_event_none(discord):
    await discord.launch()
    await until(lambda: len(discord.rest.emojis) == 20)
    table = await rolled(discord)
    before = discord.rest.calls["POST interactions/N/N/callback"]
    await discord.interact(
        discord.click_event(ALICE, table, buttons(table)[player.choose(table)]), times=3
    )
    await discord.slash(ALICE, "shutbox help")
    assert discord.rest.calls["POST interactions/N/N/callback"] == before + 2
    assert not [route for route in discord.rest.calls if route.startswith("PATCH")]


async def test_a_late_answer_does_not_leave_a_dead_card(discord):
    await discord.launch()
    table = answer(await discord.click(ALICE, await rolled(discord, rounds=2), "Give up"))
    waiting = once(discord, Mishap(delay=1))
    late = asyncio.create_task(discord.click(ALICE, table, "Yes, give up"))
    await until(lambda: not waiting)
    redrawn = answer(await discord.click(ALICE, table, "Yes, give up"))
    assert player.is_over(await player.give_up(discord, ALICE, redrawn))
    assert not player.is_over(answer(await late))
    await until(lambda: player.is_over(discord.current(table)))


async def test_a_table_is_claimed_by_a_click_when_word_of_its_message_was_lost(discord):
    await discord.launch()
    once(discord, Mishap(response_lost=True))
    await discord.click(BOB, answer(await discord.slash(ALICE, "shutbox start")), "Join")
    assert (await discord.slash(BOB, "shutbox start")).is_private


async def test_a_turn_can_be_one_second(discord):
    await discord.launch(SHUTBOX_TURN_SECONDS="1")
    table = await rolled(discord)
    await until(lambda: "ran out of time" in text(discord.current(table)))
    assert not (await discord.slash(BOB, "shutbox start")).is_private


async def test_commands_that_discords_own_client_would_not_send(discord):
    await discord.launch()
    for name, options, cause in [
        ("shutbox start", {"rounds": 11}, "1 to 10 rounds"),
        ("shutbox start", {"mode": "nine"}, "out of date"),
        ("shutbox leaderboard", {"period": "today"}, "out of date"),
        ("shutbox-admin settings", {"turn_seconds": 29, "admin": True}, "30 to 3600"),
        ("shutbox-admin reset", {}, "Manage Server"),
    ]:
        reply = await discord.slash(ALICE, name, **options)
        assert reply.is_private
        assert cause in text(answer(reply))
    gone = discord.event(2, {"id": "1", "name": "retired", "type": 1}, ALICE, CHANNEL)
    assert "out of date" in text(answer(await discord.interact(gone)))


async def test_a_locked_database_is_reported_and_play_resumes(discord):
    await discord.launch()
    table = answer(await discord.click(ALICE, await rolled(discord), "Give up"))
    with closing(sqlite3.connect(discord.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        for reply in (
            await discord.click(ALICE, table, "Yes, give up"),
            await discord.slash(BOB, "shutbox daily"),
        ):
            assert reply.is_private
            assert "not saved" in text(answer(reply))
    assert player.is_over(answer(await discord.click(ALICE, table, "Yes, give up")))
    assert discord.log.count(f"game {buttons(table)['Yes, give up'].split(':')[1]}") == 1


async def test_it_shards_as_discord_asks(discord):
    discord.gateway.shard_count = 2
    await discord.launch()
    assert [each["shard"] for each in discord.gateway.identifies] == [[0, 2], [1, 2]]
    for shard in (0, 1):
        assert (await discord.slash(ALICE, "shutbox help", guild=GUILD + (shard << 22))).is_private


async def test_the_seed_of_a_fault_run_decides_its_dice():
    async def rolls(seed):
        async with StandIn.open(seed=seed) as discord:
            await discord.launch()
            cards = [
                answer(await discord.slash(ALICE, f"shutbox {game}"))
                for game in ("practice", "daily")
            ]
            return [player.roll(card) for card in cards]

    first, again, other = await asyncio.gather(*map(rolls, (1, 1, 2)))
    assert first == again != other


async def test_a_command_that_skips_the_redirect_gets_no_token():
    """pipx starts Python with -E, which ignores PYTHONPATH."""
    async with StandIn.open(
        [sys.executable, "-E", "-c", "import os; print(os.getenv('DISCORD_TOKEN'))"]
    ) as discord:
        await discord.run()
        assert discord.log == f"None{os.linesep}"
