"""Nobody is scored for a turn that they were never shown or told of."""

import pytest

from bot.game.table import Place, Venue
from cogs.support.reply import Reply
from tests.world import DAY, HOUR, STUCK_ON_11, STUCK_ON_43, buttons, pings, text

SETTINGS = "shutbox-admin settings"


def phase(world):
    return world.query("SELECT phase FROM games")[0][0]


def scores(world):
    return world.query("SELECT user_id, score FROM results WHERE score IS NOT NULL")


def winners(world):
    return [user_id for (user_id,) in world.query("SELECT user_id FROM results WHERE won")]


async def pass_time(world, seconds):
    await world.skip(seconds)
    await world.wait(2)


async def left_in_mid_turn(world, **options):
    """Ada walks away with a score of 36, and the token of her last press runs out."""
    table = await world.group(world.ada, world.bob, **options)
    await world.turn(world.ada, table, ([(6, 3), (4, 4)], ["9"]))
    await world.stall(15 * 60)
    await world.wait(2)
    return table


@pytest.fixture
def chat(world, monkeypatch):
    """The simulator has no group chats, so its channel stands for one."""
    place = Place(world.guild.id, world.channel.id, Venue.CHAT)
    monkeypatch.setattr(Reply, "place", place)
    return world


@pytest.mark.parametrize("restart", ["never", "before", "after", "twice", "crash"])
async def test_a_relaxed_game_in_a_chat_is_abandoned_with_no_winner(chat, restart, monkeypatch):
    async def forget_to_mark(**_):
        pass

    world = chat
    table = await left_in_mid_turn(world, pace="relaxed")
    if restart == "before":
        await world.restart()
    await pass_time(world, DAY - 60)
    if restart == "crash":
        await world.wait(15)
        monkeypatch.setattr(world.bot.app.uptime, "mark", forget_to_mark)
    await world.wait(90)
    assert scores(world) == [(world.ada.id, 36)]
    for _ in range({"after": 1, "crash": 1, "twice": 2}.get(restart, 0)):
        await world.restart()
    await pass_time(world, DAY + HOUR - 120)
    assert phase(world) == "playing"
    await pass_time(world, 300)
    assert phase(world) == "abandoned"
    assert world.query("SELECT user_id, score FROM results") == [(world.ada.id, 36)]
    assert "Ada's turn" in text(table)
    assert not [call for call in world.env.http_requests if "/channels/" in call.path]


async def test_the_next_press_shows_that_it_was_abandoned_and_offers_a_rematch(chat):
    world = chat
    table = await left_in_mid_turn(world, pace="relaxed")
    for seconds in (DAY + 5, DAY + HOUR + 5):
        await pass_time(world, seconds)
    await world.restart()
    await world.click(world.bob, table, "8")
    assert text(table).splitlines()[1:] == [
        "### This game was abandoned",
        "A player never saw that it was their turn, because the bot could not tell them. "
        "So nobody wins.",
        "`–` Ada · scored 36 · ran out of time",
        "`–` Bob · did not play",
    ]
    assert "Why Ada scored 36" in text(await world.click(world.bob, table, "Review"))
    rematch = await world.click(world.bob, table, "Play again")
    assert "Bob · host" in text(rematch)
    assert "series" not in text(rematch)


async def test_a_press_that_shows_the_turn_starts_a_whole_day_after_which_it_is_scored(chat):
    world = chat
    table = await left_in_mid_turn(world, pace="relaxed")
    for seconds in (DAY + 5, DAY):
        await pass_time(world, seconds)
    assert "Bob's turn" in text(await world.click(world.bob, table, "8"))
    await world.restart()
    await pass_time(world, DAY - 60)
    assert phase(world) == "playing"
    await pass_time(world, 120)
    assert winners(world) == [world.ada.id]


async def test_someone_who_checks_back_in_time_plays_their_turn(chat):
    world = chat
    table = await left_in_mid_turn(world, pace="relaxed")
    for seconds in (DAY + 5, DAY + HOUR - 60):
        await pass_time(world, seconds)
    await world.click(world.bob, table, "Give up")
    assert "🏆 Bob wins!" in text(await world.turn(world.bob, table, STUCK_ON_11))


async def test_a_turn_that_was_shown_by_the_last_players_own_move_is_scored(chat):
    world = chat
    table = await world.group(world.ada, world.bob, pace="relaxed")
    await world.turn(world.ada, table, STUCK_ON_43)
    await world.restart()
    await pass_time(world, DAY + 5)
    assert winners(world) == [world.ada.id]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(("pace", "seconds"), [("relaxed", DAY), ("live", 120)])
async def test_with_its_card_deleted_and_no_ping_a_game_is_abandoned_without_the_extra_hour(
    world, pace, seconds, restarts
):
    await world.slash(world.admin, SETTINGS, turn_pings=False)
    await world.mod.delete(await left_in_mid_turn(world, pace=pace))
    await pass_time(world, seconds + 5)
    if restarts:
        await world.restart()
    assert phase(world) == "playing"
    await pass_time(world, seconds + 5)
    assert phase(world) == "abandoned"
    assert world.query("SELECT user_id, score FROM results") == [(world.ada.id, 36)]
    assert not (await world.slash(world.cy, "start")).ephemeral


@pytest.mark.parametrize("restarts", [False, True])
async def test_with_its_card_deleted_someone_who_was_pinged_is_scored(world, restarts):
    await world.mod.delete(await left_in_mid_turn(world, pace="relaxed"))
    await pass_time(world, DAY + 5)
    assert [ping.mentions[0].id for ping in pings(world)] == [world.bob.id]
    if restarts:
        await world.restart()
    await pass_time(world, DAY + 5)
    assert winners(world) == [world.ada.id]


async def test_a_deleted_card_that_is_posted_again_is_played_on(world):
    await world.slash(world.admin, SETTINGS, turn_pings=False)
    await world.mod.delete(await left_in_mid_turn(world, pace="relaxed"))
    for seconds in (DAY + 5, DAY - 60):
        await pass_time(world, seconds)
    table = await world.slash(world.bob, "board")
    await pass_time(world, DAY - 60)
    assert "Roll 2 dice" in buttons(table)
    await pass_time(world, 120)
    assert "🏆 Ada wins!" in text(table)


async def test_a_channel_that_refuses_both_the_card_and_the_ping_costs_nobody_the_game(world):
    await left_in_mid_turn(world, pace="relaxed")
    for method in ("PATCH", "POST"):
        world.env.inject_error(method, "/channels/*", status=403, code=50001, times=None)
    for seconds in (DAY + 5, DAY + HOUR + 5):
        await pass_time(world, seconds)
    assert phase(world) == "abandoned"
    assert winners(world) == []


async def test_cloudflares_passing_block_only_delays_a_redraw(world):
    await world.slash(world.admin, SETTINGS, turn_pings=False)
    table = await left_in_mid_turn(world, pace="relaxed")
    world.env.inject_error("PATCH", "/channels/*", status=403, code=40333, times=2)
    await world.skip(DAY + 5)
    assert "Ada's turn" in text(table)
    await world.wait(10)
    assert "Bob's turn" in text(table)
