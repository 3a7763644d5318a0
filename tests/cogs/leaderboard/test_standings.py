"""The boards answer the question that was asked."""

from datetime import date

import pytest

from bot.game.table import Kind
from tests.cogs.daily.days import EXCLUDE, scored
from tests.world import STUCK_ON_43, buttons, menus, text

TODAY = date(2026, 1, 1)


def picked(page):
    return [
        option["value"]
        for menu in menus(page).values()
        for option in menu["options"]
        if option.get("default")
    ]


@pytest.mark.parametrize(
    ("day", "span"),
    [
        (TODAY, "week"),
        (date(2025, 12, 28), "last_week"),
        (date(2025, 12, 1), "last_month"),
        (date(2024, 6, 1), "all_time"),
    ],
)
async def test_with_no_options_it_opens_the_latest_standings_that_have_players(world, day, span):
    await scored(world, day, Kind.PUZZLE, bob=1)
    await world.wait(60)
    page = await world.slash(world.ada, "leaderboard")
    assert picked(page) == ["standings", span]
    assert "🥇 Bob" in text(page)


async def test_with_no_options_it_opens_a_mode_that_has_players(world):
    await world.solo(world.bob, STUCK_ON_43, mode="ten")
    assert picked(await world.slash(world.ada, "leaderboard")) == ["average", "ten", "all_time"]


async def test_with_no_options_it_opens_best_average_if_that_has_players(world):
    await scored(world, TODAY, bob=1)
    await world.solo(world.bob, STUCK_ON_43)
    assert picked(await world.slash(world.ada, "leaderboard")) == ["average", "classic", "all_time"]


@pytest.mark.parametrize(
    "option", [{"board": "average"}, {"mode": "classic"}, {"period": "all_time"}]
)
async def test_a_board_that_was_asked_for_is_shown_even_if_it_is_empty(world, option):
    await scored(world, TODAY, bob=1)
    page = await world.slash(world.ada, "leaderboard", **option)
    assert picked(page) == ["average", "classic", "all_time"]


async def test_last_week_has_its_table_its_date_and_its_winner(world):
    await scored(world, date(2025, 12, 21), cy=1)
    await scored(world, date(2025, 12, 22), ada=1, bob=2)
    await scored(world, date(2025, 12, 29), cy=1)
    page = await world.slash(world.cy, "leaderboard", board="standings")
    await world.choose(world.cy, page, "last_week")
    assert text(page).startswith("-# The week of 22 Dec 2025\n## Standings")
    assert "\n🥇 Ada · 2 points 🏆\n🥈 Bob · 1 point\n" in text(page)
    assert not buttons(page)


async def test_nobody_has_the_cup_of_a_week_that_is_not_over(world):
    await scored(world, TODAY, ada=1)
    assert "🏆" not in text(await world.slash(world.ada, "leaderboard", board="standings"))
    assert "won" not in text(await world.slash(world.ada, "stats"))


async def test_all_time_counts_titles_and_says_why(world):
    await scored(world, date(2025, 11, 3), ada=1, bob=2)
    for number in (1, 8):
        await scored(world, date(2025, 12, number), bob=1)
    await scored(world, TODAY, cy=1)
    await world.wait(60)
    page = await world.slash(world.ada, "leaderboard", board="standings", period="all_time")
    assert picked(page) == ["standings", "all_time"]
    assert "there is no all-time total" in text(page)
    assert text(page).splitlines()[3:] == [
        "🥇 Bob · won 2 weeks · 👑 1 month",
        "🥈 Ada · won 1 week · 👑 1 month",
    ]
    assert "`2` weeks won\n`1` month won" in text(await world.slash(world.bob, "stats"))


@pytest.mark.parametrize("period", ["all_time", "this_month", "last_month", "last_week"])
async def test_empty_standings_of_any_period_offer_the_daily_games(world, period):
    page = await world.slash(world.ada, "leaderboard", board="standings", period=period)
    assert list(buttons(page)) == ["Daily box", "Puzzle"]


async def test_the_period_menu_is_a_new_one_between_a_daily_board_and_the_standings(world):
    page = await world.slash(world.ada, "leaderboard", board="daily")
    ids = []
    for choice, shown in [
        ("yesterday", ["daily", "yesterday"]),
        ("standings", ["standings", "week"]),
        ("last_month", ["standings", "last_month"]),
        ("puzzle", ["puzzle", "today"]),
    ]:
        await world.choose(world.ada, page, choice)
        assert picked(page) == shown
        ids.append(menus(page)["Period"]["id"])
    assert ids[0] == ids[3] != ids[1] == ids[2]


async def test_standings_are_right_at_once_while_a_recount_is_held_up(world):
    for day in (date(2025, 12, 30), date(2025, 12, 31)):
        await scored(world, day, ada=3, bob=1, cy=2)
    await world.wait(60)
    async with world.store.seasons._settling.hold(world.guild.id):
        await world.slash(world.admin, EXCLUDE, player=world.ada)
        for period in ("this_week", "last_month"):
            assert await world.board("standings", period=period) == [
                "1. Bob · 4 points",
                "2. Cy · 2 points",
            ]
