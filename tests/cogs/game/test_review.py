import pytest

from tests.world import DAY, HOUR, SHUT, STUCK_ON_11, STUCK_ON_43, buttons, text

NINE = ([(6, 3), (4, 4), (1, 1)], [])


async def test_practice_is_private_holds_no_channel_and_counts_nowhere(world):
    world.dice.load(*SHUT[0])
    practice = await world.slash(world.ada, "practice")
    assert practice.ephemeral
    assert "Hint" not in buttons(await world.solo(world.bob, ([], [])))
    world.dice.load(*SHUT[0][1:])
    await world.click(world.ada, practice, *SHUT[1])
    assert "shut the box" in text(practice)
    assert await world.board() == []
    again = await world.click(world.ada, practice, "Play again")
    assert again.ephemeral
    assert "Hint" in buttons(again)
    assert "Best" in text(await world.click(world.ada, again, "Hint"))


async def test_abandoned_practice_games_are_cleared_away(world):
    first, second = (
        await world.slash(world.ada, "practice"),
        await world.slash(world.ada, "practice"),
    )
    assert "expired" in text(await world.click(world.ada, first, "Give up"))
    await world.skip(HOUR)
    await world.restart(downtime=2 * DAY)
    await world.tidy()
    assert world.query("SELECT * FROM games") == world.query("SELECT * FROM seats") == []
    assert "expired" in text(await world.click(world.ada, second, "Hint"))


async def test_a_review_shows_your_own_boxes_and_a_spectator_sees_the_winners(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, ([(5, 5), (1, 1)], ["4 + 6", "Give up", "Yes, give up"]))
    await world.turn(world.bob, table, STUCK_ON_11)
    own, other = (
        await world.click(world.ada, table, "Review"),
        await world.click(world.cy, table, "Review"),
    )
    assert own.ephemeral
    assert text(own).splitlines()[1:12] == [
        "### Why you scored 35",
        "-# The first figure is what the perfect bot averages in 1 round.",
        "`11.0` the perfect bot's average",
        "`+ 20.9` added by mistakes",
        "`+ 3.1` added by bad luck",
        "`= 35.0` the final score",
        "⚠️ Rolled 10, flipped 4 + 6",
        "-# 1 + 9 was better. On average, the score would have been 2.5 lower.",
        "🎲 Rolled 2, and did not flip",
        "⚠️ Gave up with 1 2 3 5 7 8 9 still open",
        "-# Playing on was better. On average, the score would have been 18.4 lower.",
    ]
    assert "Why Bob scored 11\n" in text(other)


async def test_a_long_review_is_paged(world):
    table = await world.play_out(world.ada, await world.slash(world.ada, "start", rounds=5))
    review = await world.click(world.ada, table, "Review")
    next_page = buttons(review)["Next"]
    await world.click(world.ada, review, "Next", "Next")
    assert "Page 3 of 3" in text(review)
    assert "Round 5" in text(review)
    assert list(buttons(review)) == ["Previous"]
    assert "There are now 3 pages" in text(
        await world.press(world.ada, review, next_page[:-1] + "4")
    )


async def test_a_review_includes_a_box_given_up_before_a_roll(world):
    table = await world.solo(world.ada, STUCK_ON_43, rounds=3)
    await world.give_up(world.ada, table)
    await world.turn(world.ada, table, STUCK_ON_11)
    review = text(await world.click(world.ada, table, "Review"))
    assert "Why you scored 99" in review
    assert "Round 2: scored 45\n⚠️ Gave up" in review


async def test_skill_counts_choices_and_giving_up_does_not_help(world):
    await world.solo(world.ada, STUCK_ON_43)
    await world.solo(world.bob, ([(1, 1)], ["Give up", "Yes, give up"]))
    ada, bob = await world.board("skill")
    assert ada == "• Ada · +0.0 a round (1 played)"
    assert float(bob.split()[3]) > 20


@pytest.mark.parametrize("kind", ["practice", "daily"])
async def test_a_private_game_is_reviewed_by_its_player_alone(world, kind):
    review = buttons(await world.play_out(world.ada, await world.slash(world.ada, kind)))["Review"]
    card = await world.slash(world.bob, "start")
    for custom_id in (review, f"{review.replace('review', 'review_of')}:0:1"):
        assert "for someone else" in text(await world.press(world.bob, card, custom_id))


async def test_a_review_marks_a_choice_of_dice_and_a_dropped_roll(world):
    review = text(await world.click(world.ada, await world.solo(world.ada, STUCK_ON_11), "Review"))
    assert "\n✅ Chose two dice, not one\n▫️ Rolled 12, and nothing fits\n" in review
    table = await world.solo(world.ada, (NINE[0], ["Give up", "Yes, give up"]))
    assert "\n🎲 Rolled 9, and did not flip\n⚠️ Gave up" in text(
        await world.click(world.ada, table, "Review")
    )


async def test_a_review_names_the_best_way_to_the_score_needed(world):
    table = await world.group(world.ada, world.bob)
    opening = [(6, 3), (4, 4), (6, 1)]
    flips = ["9", "8", "7", "Roll 2 dice"]
    await world.turn(
        world.ada, table, ([*opening, (6, 6), (1, 1)], [*flips, "3 + 4 + 5", "Roll 1 die", "1"])
    )
    world.dice.load((6, 6))
    await world.give_up(world.ada, table)  # on 2 and 6, so 7 or less is needed
    await world.turn(world.bob, table, ([*opening, (6, 6)], [*flips, "2 + 4 + 6"]))
    await world.give_up(world.bob, table)
    review = text(await world.click(world.bob, table, "Review"))
    assert "7 or less would lead. The chance of that was 83% with 1 + 5 + 6, and 72% with" in review
    assert "with 3 + 4 + 5" not in review


async def test_a_choice_that_was_not_the_best_for_the_score_needed_has_no_tick(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(
        world.ada,
        table,
        (
            [(6, 3), (4, 4), (6, 1), (6, 5), (4, 3), (6, 6)],
            ["9", "8", "7", "Roll 2 dice", "5 + 6", "Roll 2 dice", "3 + 4", "Roll 2 dice"],
        ),
    )
    await world.turn(world.bob, table, ([(6, 5), (1, 1)], ["2 + 9"]))
    review = text(await world.click(world.bob, table, "Review"))
    assert "\n⚖️ Rolled 11, flipped 2 + 9\n-# A score of 2 or less would lead." in review
    assert "⚖️ best on average, but not the best chance to lead" in review


async def test_a_mistake_in_the_number_of_dice_is_told_apart_from_the_roll(world):
    throws, labels = STUCK_ON_11
    table = await world.solo(world.ada, ([*throws[:5], (3, 6)], [*labels[:-1], "Roll 1 die"]))
    assert "\n⚠️ Chose one die, not two\n-# Roll 2 dice was better. On average, the score " in (
        review := text(await world.click(world.ada, table, "Review"))
    )
    assert "\n▫️ Rolled 3, and nothing fits\n" in review


async def test_good_luck_is_taken_off_the_sum_and_the_legend_has_only_the_marks_used(world):
    review = text(await world.click(world.ada, await world.solo(world.ada, SHUT), "Review"))
    assert "`+ 0.0` added by mistakes\n`− 11.0` saved by good luck\n`= 0.0` the final" in review
    assert review.endswith("🎉 Shut the box!\n-# ✅ best choice · ▫️ no choice")
