"""No single tap loses anything, and every card says what is true."""

import pytest

from tests.world import SHUT, STUCK_ON_11, STUCK_ON_43, buttons, raw, text

NINE = ([(6, 3), (4, 4), (1, 1)], [])


async def test_giving_up_asks_first_and_neither_answer_buys_time(world):
    table = await world.group(world.ada, world.bob)
    position = raw(await world.turn(world.ada, table, (NINE[0], ["9"])))
    give_up = buttons(table)["Give up"]
    await world.wait(100)
    for _ in range(2):
        await world.press(world.ada, table, give_up)
    assert list(buttons(table)) == ["Keep playing", "Yes, give up"]
    assert "It would score 36" in text(table)
    assert "not your turn" in text(await world.click(world.bob, table, "Yes, give up"))
    assert raw(await world.click(world.ada, table, "Keep playing")) == position
    await world.click(world.ada, table, "Give up")
    await world.wait(22)
    assert "Ada ran out of time and scored 36" in text(table)


async def test_a_flip_that_crosses_somebody_leaving_is_played_once(world):
    table = await world.group(world.ada, world.bob, world.cy)
    seen = buttons(await world.turn(world.ada, table, NINE))
    await world.slash(world.cy, "stop")
    await world.restart()
    world.dice.load((4, 4))
    for label in ("9", "1 + 8"):
        assert "Open: 1 2 3 4 5 6 7 8 · 36" in text(await world.press(world.ada, table, seen[label]))


@pytest.mark.parametrize(
    ("mode", "rule", "tip"),
    [("classic", "add up to the roll", "add up to 9"), ("thai", "one tile", "either die")],
)
async def test_the_lobby_and_a_first_roll_teach_the_mode(world, mode, rule, tip):
    table = await world.slash(world.ada, "start", mode=mode)
    assert rule in text(table)
    help_ = await world.click(world.bob, table, "How to play")
    assert (help_.ephemeral, "roll again" in text(help_)) == (True, True)
    assert "One attempt a day" in text(await world.click(world.bob, help_, "Games"))
    assert "Review" in text(await world.click(world.bob, help_, "More"))
    world.dice.load(*NINE[0])
    assert tip in text(await world.click(world.ada, table, "Start"))
    assert "Pick" not in text(await world.click(world.ada, table, "9"))


async def test_a_solo_result_compares_with_the_players_usual(world):
    for script, said in [
        (STUCK_ON_43, "Lower is better"),
        (STUCK_ON_11, "32.0 better than your usual 43.0"),
        (STUCK_ON_43, "16.0 worse than your usual 27.0"),
    ]:
        assert said in text(await world.solo(world.ada, script))


async def test_the_scorepad_is_true_of_the_totals_it_shows(world):
    table = await world.group(world.ada, world.bob, world.cy, rounds=3)
    for user, script in [
        (world.ada, STUCK_ON_43),
        (world.bob, STUCK_ON_11),
        (world.cy, SHUT),
        (world.ada, STUCK_ON_43),
    ]:
        await world.turn(user, table, script)
    assert "Ada · total 86\n-# By box: 43 + 43\nBob · total 11 · ahead of Ada\nCy · total 0" in text(table)


async def test_a_decided_game_and_a_forfeit_say_why(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    for user, script in [(world.ada, SHUT), (world.bob, STUCK_ON_43)]:
        await world.turn(user, table, script)
    assert "caught" not in text(table)
    await world.turn(world.ada, table, (NINE[0], ["9"]))
    assert "Ada can no longer be caught" in text(table)
    await world.slash(world.ada, "stop")
    assert "Bob wins, as everyone else has left" in text(table)
    assert "Bob wins!\n-# Leaving forfeits" in text(await world.turn(world.bob, table, STUCK_ON_43))


async def test_a_digital_score_has_separators_and_its_own_line(world):
    assert "Open: 1 2 3 4 5 6 7 8 9\n-# 123,456,789 points" in text(
        await world.solo(world.ada, NINE, mode="digital")
    )


async def test_stats_show_what_has_been_played(world):
    table = await world.group(world.ada, world.bob)
    await world.click(world.ada, table, "Roll 2 dice")
    await world.slash(world.ada, "stop")
    await world.give_up(world.bob, table)
    await world.solo(world.bob, ([], ["Give up", "Yes, give up"]), mode="ten")
    await world.play_out(world.bob, await world.slash(world.bob, "daily"))
    stats = await world.slash(world.bob, "stats")
    assert not stats.ephemeral
    assert all(each in text(stats) for each in ("Wins · 1", "Daily boxes · 1", "other modes: Ten 1"))


async def test_a_review_marks_a_choice_of_dice_and_a_dropped_roll(world):
    review = text(await world.click(world.ada, await world.solo(world.ada, STUCK_ON_11), "Review"))
    assert "✅ Rolled 6 + 6 = 12: nothing fits" in review
    table = await world.solo(world.ada, (NINE[0], ["Give up", "Yes, give up"]))
    assert "⚠️ Rolled 6 + 3 = 9, and did not play it" in text(await world.click(world.ada, table, "Review"))


async def test_a_review_names_the_best_way_to_the_score_needed(world):
    table = await world.group(world.ada, world.bob)
    opening = [(6, 3), (4, 4), (6, 1)]
    flips = ["9", "8", "7", "Roll 2 dice"]
    await world.turn(world.ada, table, ([*opening, (6, 6), (1, 1)], [*flips, "3 + 4 + 5", "Roll 1 die", "1"]))
    world.dice.load((6, 6))
    await world.give_up(world.ada, table)  # on 2 and 6, so 7 or less is needed
    await world.turn(world.bob, table, ([*opening, (6, 6)], [*flips, "2 + 4 + 6"]))
    await world.give_up(world.bob, table)
    review = text(await world.click(world.bob, table, "Review"))
    assert "1 + 5 + 6 was best for 7 or less: 83% chance, against 72%" in review
    assert "3 + 4 + 5 was best" not in review


async def test_two_players_with_one_name_are_told_apart(world):
    first, second = world.member("Sam"), world.member("sam")
    table = await world.group(first, second)
    tags = [f"\\#{str(each.id)[-4:]}" for each in (first, second)]
    assert f"Sam {tags[0]}'s turn" in text(table)
    assert f"you are sam {tags[1]}" in text(await world.click(second, table, "Roll 2 dice"))
    for user in (first, second):
        await world.turn(user, table, STUCK_ON_43)
    assert [tag in line for tag, line in zip(tags, await world.board(), strict=True)] == [True, True]


async def test_the_newest_name_seen_is_the_one_on_the_boards(world):
    await world.solo(world.ada, SHUT)
    daily = await world.slash(world.ada, "daily")
    await world.bot.http.edit_member(world.guild.id, world.ada.id, nick="Countess")
    await world.play_out(world.ada, daily)
    await world.restart()
    assert await world.board(asker=world.bob) == ["• Countess · 0.00 in 1 box"]
    assert "Countess" in (await world.board("daily", asker=world.bob))[0]
    assert "Bob" not in world.dump()
