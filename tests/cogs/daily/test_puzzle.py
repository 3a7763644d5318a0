import asyncio
import json
import re
import threading
from datetime import date, timedelta
from unittest.mock import AsyncMock

import pytest

from bot.game import puzzle_making
from bot.ui.buttons import ConfirmLeave, Move, Verb, write
from tests.puzzles import EXAMPLES
from tests.world import (
    DAY,
    HOUR,
    STUCK_ON_43,
    as_json,
    assert_gone,
    buttons,
    menus,
    options,
    raw,
    rolls_shown,
    text,
    way_to_shut,
)
from tools.wire import player

WEDNESDAY, THURSDAY, FRIDAY = date(2025, 12, 31), date(2026, 1, 1), date(2026, 1, 2)
SOLUTION = list("431876259")
"""These flips solve the worked example of level 2. With the next ones it comes to a dead end."""
DEAD_END = list("12546")


def flips(card):
    return [label for label in buttons(card) if label[0].isdigit()]


def level(card):
    return int(re.search(r"level (\d)", text(card))[1])


async def stored(world, day=THURSDAY):
    with world.env._bot_scope():
        return await world.store.puzzles.find(world.guild.id, day)


async def set_puzzle(world, puzzle=EXAMPLES[2], day=THURSDAY):
    with world.env._bot_scope():
        await world.store.puzzles.add(world.guild.id, day, puzzle)


@pytest.fixture
async def example(world):
    """Return Ada's card, just after she has started the worked example of level 2."""
    await set_puzzle(world)
    return await world.start_puzzle(world.ada)


async def practise(world, user):
    return await world.click(user, await world.slash(user, "puzzle"), "Practice")


async def solve(world, user, card):
    return await world.click(user, card, *way_to_shut(card))


async def solved_in(world, card):
    return re.search(r"Solved in (\S+)", text(await solve(world, world.ada, card)))[1]


async def give_up_daily(world, user):
    return await world.give_up(user, await world.slash(user, "daily"), times=3)


# The day's puzzle


async def test_the_cover_gives_the_goal_the_rule_and_the_cost_of_a_hint_but_no_rolls(world):
    card = await world.slash(world.ada, "puzzle")
    assert card.ephemeral
    assert list(buttons(card)) == ["Start", "Practice", "Yesterday's solution"]
    assert "### Flip all the tiles" in text(card)
    assert "A roll of 2+5 can flip the 2, the 5 or their sum, the 7." in text(card)
    assert re.findall(r"<:die_(\d)", raw(card)) == ["2", "5"]
    assert "each hint adds 30 seconds" in text(card)
    assert "Rolls:" not in text(card)


async def test_the_level_on_the_cover_rises_through_the_week_and_is_that_of_the_puzzle(world):
    await world.skip_days(4)
    covers, puzzles = [], []
    for _monday_to_sunday in range(7):
        card = await world.slash(world.ada, "puzzle")
        covers.append(level(card))
        puzzles.append(level(await world.click(world.ada, card, "Start")))
        await world.skip_days(1)
    assert covers == [1, 2, 2, 3, 3, 4, 4]
    assert puzzles == covers


async def test_the_clock_stands_until_start_and_the_rolls_are_played_in_order(world):
    await set_puzzle(world)
    card = await world.slash(world.ada, "puzzle")
    await world.skip(HOUR)
    await world.click(world.ada, card, "Start")
    assert "Rolls: **1+4** · 1+2 · 1+5 · 4+4 · 1+6 · 6+6 · 1+1 · 5+5 · 4+5\n" in raw(card)
    assert player.standing(as_json(card)) == set(range(1, 10))
    await world.click(world.ada, card, "4")
    assert "Rolls: **1+2** · 1+5 · 4+4 · 1+6 · 6+6 · 1+1 · 5+5 · 4+5\n" in raw(card)
    assert player.standing(as_json(card)) == set(range(1, 10)) - {4}
    await world.wait(42)
    assert await solved_in(world, card) == "0:42"
    assert "You have 1 point for the week" in text(card)
    assert "Standings" in buttons(card)


async def test_the_prompt_names_only_tiles_that_are_open(world):
    await set_puzzle(world, EXAMPLES[3])
    card = await world.start_puzzle(world.ada)
    assert "This roll: 1+4\nFlip 1, 4 or 5.\n" in text(card)
    assert "This roll: 1+6\nFlip 6 or 7.\n" in text(await world.click(world.ada, card, "1"))
    assert "This roll: 5+6\nFlip 5 or 6.\n" in text(await world.click(world.ada, card, "7"))
    assert flips(card) == ["5", "6"]


async def test_everyone_in_a_server_gets_the_same_puzzle_and_another_server_its_own(world):
    hers = rolls_shown(await world.start_puzzle(world.ada))
    await world.restart()
    assert rolls_shown(await world.start_puzzle(world.bob)) == hers
    other = world.env.create_guild()
    there = other.add_member(world.ada.user)
    card = await world.slash(there, "puzzle", channel=other.create_text_channel("games"))
    assert rolls_shown(await world.click(there, card, "Start")) != hers


async def test_a_change_to_the_generator_changes_no_puzzle_that_was_made(world, monkeypatch):
    daily, practice = await world.start_puzzle(world.ada), await practise(world, world.bob)
    rolls, way = rolls_shown(daily), way_to_shut(practice)
    monkeypatch.setattr(puzzle_making, "make", lambda *_: EXAMPLES[1])
    await world.restart()
    assert rolls_shown(await world.start_puzzle(world.cy)) == rolls
    assert "Solved in" in text(await world.click(world.bob, practice, *way))
    await world.skip_days(1)
    cover = await world.slash(world.cy, "puzzle")
    assert rolls_shown(await world.click(world.cy, cover, "Yesterday's solution")) == rolls


@pytest.mark.parametrize(("days", "returns"), [(31, False), (32, True)])
async def test_no_set_of_rolls_returns_within_a_month(world, days, returns):
    """The puzzle that today's dice would make is moved back to an earlier day."""
    await world.slash(world.ada, "puzzle")
    first = await stored(world)
    with world.env._bot_scope():
        await world.store.database.write(
            "UPDATE puzzles SET day = ?", (str(THURSDAY - timedelta(days)),)
        )
    again = rolls_shown(await world.start_puzzle(world.ada))
    assert (set(again) == set(first.rolls)) == returns


async def test_a_puzzle_is_made_once_while_its_cover_is_read(world, monkeypatch):
    calls, make = [], puzzle_making.make
    monkeypatch.setattr(puzzle_making, "make", lambda *a: calls.append(a) or make(*a))
    await world.slash(world.ada, "puzzle")
    assert await stored(world)
    for user in (world.ada, world.bob):
        await world.solve_puzzle(user)
    assert len(calls) == 1


async def test_people_who_ask_at_once_get_one_puzzle(world):
    puzzles = world.bot.app.tables.puzzles
    with world.env._bot_scope():
        made = await asyncio.gather(*(puzzles.of_day(world.guild.id, THURSDAY) for _ in range(3)))
    assert made == [await stored(world)] * 3


async def test_a_puzzle_is_made_away_from_the_threads_that_moves_wait_for(world, monkeypatch):
    threads, make = [], puzzle_making.make
    monkeypatch.setattr(
        puzzle_making, "make", lambda *a: threads.append(threading.current_thread()) or make(*a)
    )
    await practise(world, world.ada)
    assert [thread.name.split("_")[0] for thread in threads] == ["puzzles"] * 2


async def test_a_second_start_resumes_the_attempt_and_its_clock(world):
    first, second = [await world.slash(world.ada, "puzzle") for _ in range(2)]
    await world.click(world.ada, first, "Start")
    opening, *rest = way_to_shut(first)
    await world.click(world.ada, first, opening)
    await world.wait(20)
    assert text(await world.click(world.ada, second, "Start")) == text(first)
    assert "Solved in 0:20" in text(await world.click(world.ada, second, *rest))


@pytest.mark.parametrize("is_from_an_older_version", [False, True])
async def test_start_on_an_old_cover_shows_todays_and_spends_nothing(
    world, is_from_an_older_version
):
    cover = await world.slash(world.ada, "puzzle")
    start = "puzzle:start" if is_from_an_older_version else buttons(cover)["Start"]
    await world.skip_days(1)
    await world.press(world.ada, cover, start)
    assert "2 Jan 2026" in text(cover)
    assert "Rolls:" not in text(cover)
    assert world.query("SELECT 1 FROM games UNION SELECT 1 FROM daily_tickets") == []
    await world.wait(20)
    await world.click(world.ada, cover, "Start")
    await world.wait(5.25)
    assert await solved_in(world, cover) == "0:05"


# Undo, Start over and Hint


async def test_a_dead_end_says_so_and_what_to_press(world, example):
    await world.click(world.ada, example, *DEAD_END)
    assert "Dead end: nothing fits 6+6\nPress Undo" in text(example)
    assert list(buttons(example)) == ["Undo", "Start over", "Hint"]
    await world.restart()
    assert text(await world.slash(world.ada, "puzzle")) == text(example)


async def test_undo_takes_back_one_flip_and_the_clock_runs_on(world, example):
    assert "Undo" not in buttons(example)
    positions = [text(example)]
    for label in DEAD_END:
        positions.append(text(await world.click(world.ada, example, label)))
    await world.wait(10.25)
    for position in reversed(positions[:-1]):
        assert text(await world.click(world.ada, example, "Undo")) == position
    await world.restart()
    assert "Solved in 0:10\n-# 5 undos\n" in text(await solve(world, world.ada, example))


async def test_start_over_leaves_the_clock_running_but_for_an_outage(world, example):
    opening = text(example)
    await world.click(world.ada, example, "Start over")  # There is nothing to take back yet.
    await world.wait(10)
    assert text(await world.click(world.ada, example, *DEAD_END, "Start over")) == opening
    await world.click(world.ada, example, "4", "Start over")
    await world.restart(downtime=2 * HOUR)
    await world.wait(5)
    result = text(await solve(world, world.ada, await world.slash(world.ada, "puzzle")))
    assert "Solved in 0:15\n-# 2 restarts\n" in result
    await world.restart()
    assert text(await world.slash(world.ada, "puzzle")) == result


@pytest.mark.parametrize("label", ["1", "3", "Undo", "Hint"])
async def test_an_outdated_click_only_redraws(world, example, label):
    old = buttons(await world.click(world.ada, example, "4"))
    position = text(await world.click(world.ada, example, "3"))
    assert text(await world.press(world.ada, example, old[label])) == position


async def test_start_over_works_from_a_card_that_is_a_flip_behind(world, example):
    opening, old = text(example), buttons(example)
    await world.click(world.ada, example, "4")
    assert text(await world.press(world.ada, example, old["Start over"])) == opening


@pytest.mark.parametrize("label", ["Undo", "Start over", "Hint"])
async def test_a_late_click_changes_nothing_once_it_is_solved(world, example, label):
    old = buttons(await world.click(world.ada, example, *SOLUTION[:-1]))
    result = text(await world.click(world.ada, example, SOLUTION[-1]))
    assert text(await world.press(world.ada, example, old[label])) == result


async def test_a_hint_names_the_next_flip_and_gives_the_reasoning(world, example):
    assert "Each hint adds 30 seconds." in text(example)
    assert "Best:" not in text(example)
    await world.click(world.ada, example, "Hint")
    assert (
        "💡 Best: 4\n"
        "- Only 4+5 can flip the 9.\n"
        "- Only 4+4 can flip the 8.\n"
        "- Now only 1+4 can flip the 4.\n"
    ) in text(example)
    assert "mistake" not in text(example)
    assert "Best:" not in text(await world.click(world.ada, example, "4"))


@pytest.mark.parametrize(
    ("made", "told"),
    [
        ("12546", "Flipping 1 with 1+4 was a mistake. Press Undo 5 times, and flip 4 instead."),
        ("435", "Flipping 5 with 1+5 was a mistake. Press Undo once, and flip 1 instead."),
    ],
)
async def test_a_hint_says_which_earlier_flip_was_wrong(world, example, made, told):
    assert told in text(await world.click(world.ada, example, *made, "Hint"))


@pytest.mark.parametrize("chosen", EXAMPLES)
async def test_someone_who_only_follows_hints_finishes_and_pays_for_each(world, chosen):
    await set_puzzle(world, EXAMPLES[chosen])
    card = await world.start_puzzle(world.ada)
    await world.wait(5.25)
    for _ in range(9):
        hint = text(await world.click(world.ada, card, "Hint"))
        await world.click(world.ada, card, re.search(r"Best: (\d)", hint)[1])
    assert "Solved in 4:35\n-# 9 hints, which added 4:30\n" in text(card)
    assert await world.board("puzzle") == ["1. Ada · took 4:35"]


async def test_the_same_hint_is_never_charged_twice(world, example):
    await world.click(world.ada, example, *DEAD_END, "Hint", "Hint", "Undo", "Hint")
    await world.restart()
    await world.click(world.ada, example, "Start over", "Hint", "4", "Undo", "Hint")
    assert "You have had 1 hint." in text(example)
    await world.wait(5.25)
    assert await solved_in(world, example) == "0:35"


async def test_a_solve_with_no_help_is_marked_on_the_result_and_the_share(world):
    result = await world.solve_puzzle(world.ada)
    assert "💎 Flawless!" in text(result)
    assert "💎 Flawless!" in text(await world.click(world.ada, result, "Share"))


@pytest.mark.parametrize(
    ("label", "used"),
    [("Undo", "1 undo"), ("Start over", "1 restart"), ("Hint", "1 hint, which added 0:30")],
)
async def test_a_solve_with_help_says_what_was_used_and_has_no_mark(world, example, label, used):
    await solve(world, world.ada, await world.click(world.ada, example, "4", label))
    await world.restart()
    shared = await world.click(world.ada, example, "Share")
    for card in (example, shared):
        assert f"-# {used}" in text(card).splitlines()
        assert "Flawless" not in text(card)


async def test_the_double_tap_guard_swallows_no_flip_undo_or_restart(world, example):
    world.press_clock.gap = 0
    await world.click(world.ada, example, *DEAD_END, "Start over", "4", "3", "Undo", "Undo")
    assert "2 undos · 1 restart" in text(await world.click(world.ada, example, *SOLUTION))


@pytest.mark.parametrize("first_tap", ["Start", "3", "Undo", "Start over"])
async def test_a_stray_second_tap_buys_no_hint(world, first_tap):
    await set_puzzle(world)
    card = await world.slash(world.ada, "puzzle")
    if first_tap != "Start":
        await world.click(world.ada, card, "Start", "4")
    position = text(await world.click(world.ada, card, first_tap))
    world.press_clock.gap = 0.1
    await world.ada.click(card, label="Hint")
    assert text(await world.slash(world.ada, "puzzle")) == position
    world.press_clock.gap = 1
    assert "Best:" in text(await world.click(world.ada, card, "Hint"))


async def test_a_double_tap_on_undo_takes_back_one_flip(world, example):
    position = text(await world.click(world.ada, example, "4"))
    undo = buttons(await world.click(world.ada, example, "3"))["Undo"]
    world.press_clock.gap = 0
    for _ in range(2):
        assert text(await world.press(world.ada, example, undo)) == position


# Midnight


@pytest.fixture
async def late(world):
    """Return Ada's card. She began Thursday's puzzle at 23:59, and it is now 00:01."""
    await set_puzzle(world)
    await world.skip(DAY - 61)
    card = await world.click(world.ada, await world.start_puzzle(world.ada), "4")
    await world.wait(120.25)
    return card


async def test_a_puzzle_that_is_finished_after_midnight_counts_for_its_own_day(world, late):
    assert await solved_in(world, late) == "2:00"
    assert "1 Jan 2026" in text(late)
    assert await world.board("puzzle") == []
    page = await world.slash(world.ada, "leaderboard", board="puzzle")
    assert "Ada · took 2:00" in text(await world.choose(world.ada, page, "yesterday"))
    assert "Streak: 2 days" in text(await world.solve_puzzle(world.ada))


async def test_it_counts_for_its_own_week_and_month(world):
    await world.skip((date(2026, 6, 1) - THURSDAY).days * DAY - 61)  # That day is a Monday.
    await world.solve_puzzle(world.bob, 5)
    await world.solve_puzzle(world.ada, 120)
    for period in ("last_week", "last_month"):
        assert await world.board("standings", period=period) == [
            "1. Bob · 2 points",
            "2. Ada · 1 point",
        ]
    for period in ("this_week", "this_month"):
        assert await world.board("standings", period=period) == []


async def test_the_new_days_puzzle_can_be_played_beside_it(world, late):
    today = await world.start_puzzle(world.ada)
    assert "2 Jan 2026" in text(today)
    await world.restart()
    await solve(world, world.ada, late)
    await solve(world, world.ada, today)
    assert world.query("SELECT day FROM dailies ORDER BY day") == [(str(THURSDAY),), (str(FRIDAY),)]


async def test_the_board_command_finds_it_again_after_midnight(world, late):
    assert rolls_shown(await world.slash(world.ada, "board")) == rolls_shown(late)


async def test_it_can_be_finished_until_the_last_minute_of_the_hour_which_its_card_gives(
    world, late
):
    await world.skip(HOUR - 120)
    await world.click(world.ada, late, "3")
    assert f"Finish by <t:{int(world.now) // HOUR * HOUR + HOUR}:t>" in text(late)
    assert "Solved in" in text(await solve(world, world.ada, late))


@pytest.mark.parametrize("timer_runs", [True, False])
@pytest.mark.parametrize("label", ["9", "Undo", "Start over", "Hint"])
async def test_unsolved_an_hour_after_midnight_it_has_no_time_and_keeps_no_streak(
    world, late, timer_runs, label
):
    await world.click(world.ada, late, *SOLUTION[1:-1])
    button = buttons(late)[label]
    if timer_runs:
        await world.skip(HOUR - 59)
        await world.wait(2)
    else:
        world.skew += HOUR - 59
    assert "it has no result" in text(await world.press(world.ada, late, button))
    assert world.query("SELECT * FROM dailies") == []
    assert "2 Jan 2026" in text(await world.click(world.ada, late, "Puzzle"))
    assert "Streak" not in text(await world.solve_puzzle(world.ada))


async def yesterdays_solution(world, user):
    return await world.click(user, await world.slash(user, "puzzle"), "Yesterday's solution")


@pytest.mark.parametrize("is_from_an_older_version", [False, True])
async def test_someone_who_can_still_finish_gets_their_puzzle_and_not_its_solution(
    world, late, is_from_an_older_version
):
    await world.restart()
    cover = await world.slash(world.ada, "puzzle")
    button = buttons(cover)["Yesterday's solution"]
    card = await world.press(
        world.ada, cover, "puzzle:solution" if is_from_an_older_version else button
    )
    assert "The solution" not in text(card)
    assert card.ephemeral
    assert rolls_shown(card) == rolls_shown(late)
    await solve(world, world.ada, card)
    assert "The solution" in text(await yesterdays_solution(world, world.ada))


async def test_the_solution_is_shown_to_others_meanwhile_and_to_them_once_the_hour_is_up(
    world, late
):
    assert "The solution" in text(await yesterdays_solution(world, world.bob))
    world.skew += HOUR
    assert "The solution" in text(await yesterdays_solution(world, world.ada))


async def test_an_unfinished_daily_box_does_not_hide_the_solution(world):
    await world.skip(DAY - 61)
    await world.slash(world.ada, "daily")
    await world.wait(120)
    assert "The solution" in text(await yesterdays_solution(world, world.ada))


async def test_a_move_east_shows_nobody_the_solution_to_a_puzzle_that_they_can_still_finish(world):
    await world.skip(16 * HOUR)
    card = await world.start_puzzle(world.ada)
    await world.slash(world.admin, "shutbox-admin settings", timezone="Asia/Tokyo")
    assert flips(await yesterdays_solution(world, world.ada)) == flips(card)


async def test_a_puzzle_that_ran_out_before_a_move_west_is_not_said_to_be_deleted(world):
    await world.start_puzzle(world.ada)
    await world.slash(world.admin, "shutbox-admin settings", timezone="America/New_York")
    await world.skip(DAY + 2 * HOUR)
    await world.wait(2)
    assert "deleted" not in text(await world.slash(world.ada, "puzzle"))


async def test_a_move_west_does_not_make_yesterdays_solution_todays(world):
    await world.skip(2 * HOUR)
    await world.slash(world.admin, "shutbox-admin settings", timezone="Los Angeles")
    assert "1 Jan 2026" in text(await world.slash(world.ada, "puzzle"))


# Solutions


async def test_a_solution_is_told_one_step_to_a_line_with_its_reason(world):
    await set_puzzle(world, day=WEDNESDAY)
    solution = await yesterdays_solution(world, world.ada)
    assert solution.ephemeral
    heading, _title, _box, *told = text(solution).splitlines()
    assert heading == "-# Daily puzzle · 31 Dec 2025 · level 2 (medium)"
    assert told == [
        "🎲 Rolls: 1+4 · 1+2 · 1+5 · 4+4 · 1+6 · 6+6 · 1+1 · 5+5 · 4+5",
        "Work it out like this:",
        "- 6+6 can only flip the 6.",
        "- 5+5 can only flip the 5.",
        "- Only 4+5 can flip the 9.",
        "- Only 4+4 can flip the 8.",
        "- Only 1+6 can flip the 7.",
        "- Only 1+2 can flip the 3.",
        "- That leaves 1+5 with only the 1 to flip.",
        "- That leaves 1+4 with only the 4 to flip.",
        "- That leaves 1+1 with only the 2 to flip.",
        "In the order of the rolls, the flips are 4, 3, 1, 8, 7, 6, 2, 5, 9.",
    ]


async def test_the_solution_on_offer_is_yesterdays_by_the_servers_midnight(world):
    await world.slash(world.admin, "shutbox-admin settings", timezone="America/New_York")
    for day, wait in [(WEDNESDAY, 29 * HOUR - 5), (THURSDAY, 5)]:
        await world.skip(wait)
        solution = await yesterdays_solution(world, world.ada)
        assert f"{day.day} {day:%b %Y}" in text(solution)
        assert tuple(rolls_shown(solution)) == (await stored(world, day)).rolls


async def test_a_solution_can_be_seen_for_a_month(world):
    await set_puzzle(world, day=WEDNESDAY)
    cover = await world.slash(world.ada, "puzzle")
    await world.skip(30 * DAY)
    await world.tidy()
    solution = await world.click(world.ada, cover, "Yesterday's solution")
    assert tuple(rolls_shown(solution)) == EXAMPLES[2].rolls
    await world.skip_days(1)
    assert "no longer kept" in text(await world.click(world.ada, cover, "Yesterday's solution"))


async def test_no_button_shows_the_solution_of_todays_puzzle(world, example):
    ((game,),) = world.query("SELECT id FROM games")
    practice = await practise(world, world.bob)
    show = re.sub(r"\d+", str(game), buttons(practice)["Show the solution"])
    for custom_id in (show, *(f"puzzle:solution:{day.toordinal()}" for day in (THURSDAY, FRIDAY))):
        assert "no longer works" in text(await world.press(world.ada, example, custom_id))


# Practice


async def test_practice_starts_at_level_1_with_no_choice_until_a_puzzle_is_solved(world):
    card = await practise(world, world.ada)
    assert level(card) == 1
    assert not menus(card)
    assert level(await world.press(world.ada, card, "puzzle:again:4")) == 1
    await solve(world, world.ada, card)
    assert [each["label"] for each in options(card)] == [
        "Level 1: easy",
        "Level 2: medium",
        "Level 3: hard",
        "Level 4: very hard",
    ]
    assert level(await practise(world, world.bob)) == 1


async def test_after_a_daily_solve_practice_is_at_the_days_level_or_any_that_is_chosen(world):
    result = await world.solve_puzzle(world.ada)
    await world.restart()
    card = await world.click(world.ada, result, "Practice")
    assert level(card) == 3
    assert [each["value"] for each in options(card) if each.get("default")] == ["3"]
    for chosen in (1, 4, 2):
        await world.choose(world.ada, card, str(chosen))
        assert level(card) == chosen
    await world.click(world.ada, await solve(world, world.ada, card), "Practice")
    assert level(card) == 2


async def test_the_level_cannot_be_changed_by_a_slip_once_a_flip_is_made(world):
    card = await world.click(world.ada, await world.solve_puzzle(world.ada), "Practice")
    assert not menus(await world.click(world.ada, card, flips(card)[0]))


async def test_a_level_that_does_not_exist_is_refused(world):
    result = await world.solve_puzzle(world.ada)
    assert "no longer works" in text(await world.press(world.ada, result, "puzzle:again:5"))


async def test_hints_are_free_in_practice(world):
    card = await practise(world, world.ada)
    assert "hints are free" in text(card)
    assert f"Best: {way_to_shut(card)[0]}\n" in text(await world.click(world.ada, card, "Hint"))
    await world.wait(7.25)
    assert "Solved in 0:07\n-# 1 hint\n" in text(await solve(world, world.ada, card))


async def test_practice_shows_its_solution_and_is_then_not_flawless(world):
    card = await practise(world, world.ada)
    way = way_to_shut(card)
    solution = await world.click(world.ada, card, "Show the solution")
    assert solution.ephemeral
    assert f"the flips are {', '.join(way)}." in text(solution)
    assert "Flawless" not in text(await world.click(world.ada, card, *way))
    assert "Solved in" in text(card)


async def test_practice_puzzles_do_not_use_up_a_newcomers_explanations(world):
    card = await practise(world, world.ada)
    for _ in range(6):
        await world.click(world.ada, await solve(world, world.ada, card), "Practice")
    await world.restart()
    first_cards = []
    for user in (world.ada, world.bob):
        world.dice.load(STUCK_ON_43[0][0])
        first_cards.append(text(await world.slash(user, "practice")))
    assert first_cards[0] == first_cards[1]


async def test_practice_is_a_fresh_puzzle_each_time_that_counts_for_nothing(world):
    cover = await world.slash(world.ada, "puzzle")
    card = await world.click(world.ada, cover, "Practice")
    met = [list((await stored(world)).rolls)]
    assert card.ephemeral
    assert "Start" in buttons(cover)
    for _ in range(2):
        assert rolls_shown(card) not in met
        met.append(rolls_shown(card))
        await world.click(world.ada, card, flips(card)[0], "Start over")
        await world.restart()
        await world.wait(7)
        assert "Solved in 0:07\n-# 1 restart" in text(await solve(world, world.ada, card))
        assert list(buttons(card)) == ["Practice", "Puzzle"]
        await world.click(world.ada, card, "Practice")
    for table in ("dailies", "results", "daily_tickets"):
        assert world.query(f"SELECT * FROM {table}") == []
    result = await world.solve_puzzle(world.ada)
    assert flips(await world.click(world.ada, result, "Practice"))
    assert "practice puzzle has closed" in text(await world.click(world.ada, card, flips(card)[0]))
    assert flips(await world.click(world.ada, card, "Practice"))


async def test_practice_never_has_the_rolls_of_the_days_puzzle(world, monkeypatch):
    avoided, make = [], puzzle_making.make
    await set_puzzle(world)
    monkeypatch.setattr(puzzle_making, "make", lambda *a: avoided.extend(a[2]) or make(*a))
    await practise(world, world.ada)
    assert avoided == [EXAMPLES[2]]


# Results


@pytest.mark.parametrize("is_solved", [True, False])
@pytest.mark.parametrize("how", ["reset", "delete"])
async def test_clearing_a_result_grants_no_second_attempt(world, how, is_solved):
    spare = await world.slash(world.ada, "puzzle")
    await give_up_daily(world, world.bob)
    card = await (world.solve_puzzle if is_solved else world.start_puzzle)(world.ada)
    if how == "delete":
        await world.delete_data(world.ada)
    else:
        await world.click(
            world.admin, await world.slash(world.admin, "shutbox-admin reset"), "Yes, reset"
        )
        if not is_solved:
            assert "for the week" not in text(await solve(world, world.ada, card))
        assert await world.board("puzzle") == []
    await world.restart()
    assert "already played this today" in text(await world.slash(world.ada, "puzzle"))
    assert "already played this today" in text(await world.click(world.ada, spare, "Start"))
    assert "Puzzle" not in buttons(await give_up_daily(world, world.ada))
    await world.restart(downtime=DAY)
    assert flips(await world.start_puzzle(world.ada))


async def test_sharing_posts_the_time_once_and_spoils_nothing(world):
    result = await world.solve_puzzle(world.ada, 42)
    shared = await world.click(world.ada, result, "Share")
    assert text(shared).splitlines() == [
        "-# Daily puzzle · 1 Jan 2026 · level 3 (hard)",
        "### Ada",
        "## 🧩 Solved in 0:42",
        "💎 Flawless!",
        "-# No undo, restart or hint was used.",
    ]
    assert not shared.ephemeral
    assert list(buttons(shared)) == ["Daily box", "Puzzle"]
    own = await world.click(world.bob, shared, "Puzzle")
    assert own.ephemeral
    assert "Start" in buttons(own)
    assert "Ada" in text(shared)
    await world.restart()
    assert "already shared" in text(await world.click(world.ada, result, "Share"))
    assert not (
        await world.click(world.ada, await give_up_daily(world, world.ada), "Share")
    ).ephemeral


async def test_each_result_offers_the_other_game_until_it_is_finished(world):
    box = await give_up_daily(world, world.ada)
    card = await world.click(world.ada, await world.click(world.ada, box, "Puzzle"), "Start")
    assert "Puzzle" in buttons(await world.slash(world.ada, "daily"))
    assert "Daily box" not in buttons(await solve(world, world.ada, card))
    assert "Puzzle" not in buttons(await world.slash(world.ada, "daily"))
    offered = await world.click(world.bob, await world.solve_puzzle(world.bob), "Daily box")
    assert offered.ephemeral
    assert "Give up" in buttons(offered)


async def test_the_day_has_one_streak_kept_by_either_game(world):
    await give_up_daily(world, world.ada)
    assert "Streak" not in text(await world.solve_puzzle(world.ada))
    await world.skip_days(1)
    assert "Streak: 2 days" in text(await world.solve_puzzle(world.ada))
    await world.skip_days(1)
    assert "Streak: 3 days" in text(await give_up_daily(world, world.ada))


async def test_times_are_ranked_on_their_own_board_and_on_no_board_of_boxes(world):
    await give_up_daily(world, world.mod)
    for user, seconds in [(world.ada, 65), (world.bob, 9)]:
        await world.solve_puzzle(user, seconds)
    assert "🥇 You · took 0:09" in text(await world.solve_puzzle(world.cy, 9))
    assert await world.board("puzzle") == [
        "1. Bob · took 0:09",
        "1. Cy · took 0:09",
        "3. Ada · took 1:05",
    ]
    assert await world.board("daily") == ["1. Mod · scored 135"]
    assert [await world.board(name) for name in ("average", "skill", "shuts", "wins")] == [[]] * 4
    await world.slash(world.admin, "shutbox-admin exclude", player=world.bob)
    assert "🥈 You · took 1:05\n-# 2 players" in text(await world.slash(world.ada, "puzzle"))
    await world.restart(downtime=DAY)
    page = await world.slash(world.ada, "leaderboard", board="puzzle")
    assert "Puzzle" in buttons(page)
    assert "🥇 Cy · took 0:09\n🥈 Ada · took 1:05" in text(
        await world.choose(world.ada, page, "yesterday")
    )


async def test_a_dm_has_its_own_puzzle_and_a_deletion_there_leaves_no_row(world):
    zelda = world.member("Zelda Quux")
    await world.start_puzzle(zelda)
    card = (await zelda.user.slash("shutbox puzzle")).response
    await world.click(zelda.user, card, "Start")
    assert "first to finish" in text(await solve(world, zelda.user, card))
    assert await world.board("puzzle") == []
    await world.skip_days(1)
    await world.delete_data(zelda)
    assert world.query("SELECT * FROM dailies") == []
    assert world.query("SELECT * FROM seasons") == []
    assert_gone(world, zelda)


async def test_a_download_holds_a_puzzle_and_a_deletion_leaves_only_a_nameless_time(world):
    zelda = world.member("Zelda Quux")
    await set_puzzle(world)
    card = await world.start_puzzle(zelda)
    await world.click(zelda, card, "Hint", "4", "Start over", "1", "Undo", "5", "Undo")
    await world.click(zelda, card, "4", "Undo")
    await world.wait(42)
    await solve(world, zelda, card)
    await world.solve_puzzle(world.ada, 3)
    answer = await world.click(zelda, await world.slash(zelda, "privacy"), "Download my data")
    data = json.loads(await answer.attachments[0].read())
    (puzzle,) = data["puzzles"]
    expected = {"day": "2026-01-01", "seconds": 72, "tries": 2, "undos": 3, "hints": 1}
    assert {key: puzzle[key] for key in expected} == expected
    assert data["dailies"] == []
    assert data["boxes"] == []
    question = await world.click(zelda, await world.slash(zelda, "privacy"), "Delete my data")
    assert "kept without your name or id" in text(question)
    await world.click(zelda, question, "Yes, delete")
    assert_gone(world, zelda)
    assert await world.board("puzzle") == ["1. Ada · took 0:03"]
    assert await world.board("puzzle", period="this_month") == ["1. Ada · 2 points"]


async def test_help_tells_of_the_puzzle_and_the_month(world):
    page = text(await world.click(world.ada, await world.slash(world.ada, "help"), "Daily games"))
    assert "/shutbox puzzle" in page
    assert "Each hint adds 30 seconds" in page
    assert "1 more for each player you beat" in page


# The timer


@pytest.mark.parametrize("step", [-HOUR, -3, HOUR])
async def test_setting_the_clock_changes_no_time_even_within_one_tick(world, step):
    await world.skip(2 * HOUR)
    card = await world.start_puzzle(world.ada)
    await world.wait(20.25)
    world.skew += step
    assert await solved_in(world, card) == "0:20"


async def test_after_a_kill_only_what_is_known_to_be_lost_is_taken_out(world):
    card = await world.start_puzzle(world.ada)
    await world.wait(38)
    world.bot.get_cog("ClocksCog").cog_unload = AsyncMock()
    await world.restart(downtime=600)
    assert "0:38" <= await solved_in(world, card) <= "0:49"


@pytest.mark.parametrize(("status", "code", "time"), [(404, 10062, "0:05"), (502, 0, "0:35")])
async def test_the_clock_waits_for_rolls_that_are_known_not_to_be_on_show(
    world, status, code, time
):
    cover = await world.slash(world.ada, "puzzle")
    world.env.inject_error("POST", "/interactions/*/callback", status=status, code=code)
    await world.ada.click(cover, label="Start")
    await world.wait(30.25)
    card = await world.click(world.ada, cover, "Start")
    await world.wait(5)
    assert await solved_in(world, card) == time
    assert len(world.logged()) == 1


async def test_opening_it_again_does_not_restart_the_clock(world):
    first, second = [await world.slash(world.ada, "puzzle") for _ in range(2)]
    await world.click(world.ada, first, "Start")
    await world.wait(30.25)
    await world.click(world.ada, second, "Start")
    assert await solved_in(world, await world.slash(world.ada, "puzzle")) == "0:30"


@pytest.mark.parametrize("verb", [Verb.YES_GIVE_UP, Verb.LEAVE, None])
async def test_an_ordinary_games_button_cannot_end_a_puzzle_unsolved(world, verb):
    card = await world.start_puzzle(world.ada)
    (table,) = world.bot.app.tables.in_play.all()
    button = Move(table.id, table.revision, verb) if verb else ConfirmLeave(table.id)
    assert "no longer works" in text(await world.press(world.ada, card, write(button)))
    assert world.bot.app.tables.in_play.by_id[table.id] == table
