import re
from datetime import date

import pytest

from tests.storage.history import add_boxes, finish
from tests.world import DAY, SHUT, STUCK_ON_11, STUCK_ON_43, as_json, buttons, text
from tools.wire import player

NOT_WORDS = r"Ada|Bob|Cy|Steady bot|'s\b|<t:\d+:t>|```.*```"


def words(card):
    """Besides names, numbers and buttons. A countdown reads as "in 2 minutes"."""
    shown = re.sub(r"<t:\d+:R>", "in minutes", re.sub(NOT_WORDS, "", text(card), flags=re.DOTALL))
    return len(re.findall("[A-Za-z]+", shown))


async def play(world, user, turns, **options):
    table = await world.solo(user, STUCK_ON_43, rounds=turns, **options)
    for _ in range(turns - 1):
        await world.turn(user, table, STUCK_ON_43)


async def is_taught(world, user, **options):
    lobby = await world.slash(user, "start", **options)
    shown, labels = text(lobby), buttons(lobby)
    await world.click(user, lobby, "Leave")
    assert "How to play" in labels
    return "Roll two dice" in shown


async def most_words(world, table, *users):
    """On any card from here to the end of the game."""
    counts = []
    while not player.is_over(as_json(table)):
        counts.append((words(table), text(table)))
        (user,) = [
            each for each in users if table.ephemeral or f"{each.name}'s turn" in text(table)
        ]
        await world.click(user, table, player.choose(as_json(table)))
    return max(counts)


@pytest.fixture
async def regulars(world):
    for user in (world.ada, world.bob, world.cy):
        await play(world, user, 5)
    return world


@pytest.mark.parametrize("mode", ["classic", "thai"])
async def test_a_lobby_of_regulars_has_27_words_and_6_buttons_at_most(regulars, mode):
    world = regulars
    lobby = await world.slash(world.ada, "start", mode=mode)
    for user, label in [(world.bob, "Join"), (world.cy, "Join"), (world.ada, "Add bot")]:
        await world.click(user, lobby, label)
    assert words(lobby) <= 27
    assert list(buttons(lobby)) == ["Join", "Leave", "Start", "Add bot", "Options", "How to play"]


@pytest.mark.parametrize(("kind", "most"), [("solo", 15), ("daily", 26)])
async def test_a_regulars_turn_alone_is_short(world, kind, most):
    await play(world, world.ada, 5)
    world.store.secret = b"the same rolls every run"
    table = await (
        world.solo(world.ada, (SHUT[0], [])) if kind == "solo" else world.slash(world.ada, "daily")
    )
    count, shown = await most_words(world, table, world.ada)
    assert count <= most, shown
    assert len(shown.splitlines()) <= 10, shown


async def test_a_turn_among_three_regulars_is_short(regulars):
    world, people = regulars, (regulars.ada, regulars.bob, regulars.cy)
    table = await world.group(*people)
    world.dice.load(*STUCK_ON_11[0], *STUCK_ON_43[0], *SHUT[0])
    count, shown = await most_words(world, table, *people)
    assert count <= 27, shown
    assert len(shown.splitlines()) <= 13, shown


@pytest.mark.parametrize(
    ("titles", "is_ranked"),
    [(1, True), (12, True), (12, False)],
)
async def test_a_regulars_fullest_stats_have_110_words_at_most(regulars, titles, is_ranked):
    world = regulars
    for mode in ("classic", "classic", "ten"):
        await play(world, world.ada, 10, mode=mode)
    await world.finish(await world.group(world.ada, world.bob), world.ada, world.bob)
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    await world.solve_puzzle(world.ada)
    won = [(date(2025, month + 1, 1), world.ada.id, 9) for month in range(titles)]
    await finish(world.store, won, world.guild.id)
    await add_boxes(world.store, 7, [9] * (50 if is_ranked else 300), world.guild.id)
    stats = await world.slash(world.bob, "stats", player=world.ada)
    assert "average of the last 20" in text(stats)
    assert "days played" in text(stats)
    assert "best time" in text(stats)
    assert "Also played" in text(stats)
    assert "Against each other" in text(stats)
    assert "👑" in text(stats)
    assert ("more rounds" in text(stats)) == (not is_ranked)
    assert words(stats) <= 110, text(stats)


async def test_each_card_explains_itself_to_a_newcomer_and_not_to_a_regular(world):
    await play(world, world.ada, 5)
    throws, labels = STUCK_ON_11
    for user, is_new in ((world.ada, False), (world.bob, True)):
        table = await world.solo(user, (throws, []))
        assert ("Flip tiles that add up to 9" in text(table)) == is_new
        assert (
            "you may choose to roll one die" in text(await world.click(user, table, *labels[:3]))
        ) == is_new
        await world.click(user, table, *labels[3:])
        assert ("Flip tiles to get" in text(await world.slash(user, "practice"))) == is_new


async def test_a_regular_still_gets_every_label_and_legend(world):
    await play(world, world.ada, 5)
    table = await world.solo(world.ada, STUCK_ON_11)
    assert "▫️ no choice" in text(await world.click(world.ada, table, "Review"))
    assert "over 6 rounds" in text(await world.slash(world.ada, "leaderboard"))
    assert "Lower is better" in text(await world.slash(world.ada, "stats"))


async def test_explanations_end_with_the_fifth_turn_of_any_kind_and_in_that_server_alone(world):
    await play(world, world.ada, 1)
    await world.play_out(world.ada, await world.slash(world.ada, "practice"))
    party = await world.slash(world.ada, "party", rounds=1)
    await world.turn(world.ada, await world.click(world.ada, party, "Play"), STUCK_ON_43)
    await world.finish(await world.group(world.ada, world.bob), world.ada, world.bob)
    await world.restart()
    assert await is_taught(world, world.ada)
    await world.give_up(world.ada, await world.slash(world.ada, "daily"))
    assert not await is_taught(world, world.ada)
    await world.restart()
    assert not await is_taught(world, world.ada)
    assert await is_taught(world, world.bob)
    other = world.env.create_guild()
    assert await is_taught(
        world, other.add_member(world.ada.user), channel=other.create_text_channel("games")
    )


async def test_a_turn_without_a_roll_teaches_nothing(world):
    await world.give_up(world.ada, await world.solo(world.ada, STUCK_ON_43, rounds=6), times=5)
    assert await is_taught(world, world.ada)


async def test_one_newcomer_brings_the_explanations_and_a_bot_does_not(world):
    await play(world, world.ada, 5)
    lobby = await world.slash(world.ada, "start")
    assert "Roll two dice" not in text(await world.click(world.ada, lobby, "Add bot"))
    assert "Roll two dice" in text(await world.click(world.bob, lobby, "Join"))
    assert "Roll two dice" not in text(await world.click(world.bob, lobby, "Leave"))


async def test_someone_who_deletes_their_data_is_new_again(world):
    await play(world, world.ada, 5)
    assert not await is_taught(world, world.ada)
    await world.click(
        world.ada, await world.slash(world.ada, "privacy"), "Delete my data", "Yes, delete"
    )
    assert await is_taught(world, world.ada)


@pytest.mark.parametrize("is_regular", [False, True])
async def test_knowing_who_is_new_costs_a_click_no_query(world, is_regular):
    await play(world, world.ada, 5 if is_regular else 1)
    await world.restart()
    table, statements = await world.solo(world.ada, (SHUT[0], [])), []
    database = world.store.database
    for connection in (database._writer, database._lookups, database._reports):
        await connection.set_trace_callback(statements.append)
    await world.click(world.ada, table, *SHUT[1][:-1])
    assert statements
    assert [
        sql for sql in statements if "newcomers" in sql or sql.lstrip().startswith("SELECT")
    ] == []
    await world.click(world.ada, table, SHUT[1][-1])
    assert any("newcomers" in sql for sql in statements) != is_regular


async def test_the_odds_wait_for_a_flip(world):
    table = await world.solo(world.ada, (SHUT[0], []))
    assert "Chance" not in text(table)
    assert "Chance to flip them all: 19%" in text(await world.click(world.ada, table, "9"))


@pytest.mark.parametrize(("seconds", "is_shown"), [(1800, True), (1801, False)])
async def test_someone_playing_alone_sees_a_clock_of_half_an_hour_or_less(world, seconds, is_shown):
    await world.slash(world.admin, "shutbox-admin settings", turn_seconds=seconds)
    assert ("Time runs out <t:" in text(await world.solo(world.ada, (SHUT[0], [])))) == is_shown


async def test_a_daily_box_shows_its_deadline_once_that_is_near(world):
    assert "<t:" not in text(await world.slash(world.ada, "daily"))
    await world.skip(DAY - 900)
    assert "Time to finish runs out <t:1767315600:R>" in text(await world.slash(world.ada, "daily"))
