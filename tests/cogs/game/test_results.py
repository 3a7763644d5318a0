"""A result says how the game went, in words that need no manual, and leads to the daily box."""

import pytest

from tests.world import SHUT, STUCK_ON_11, STUCK_ON_43, buttons, text

GOAL = "Flip tiles to get the lowest score"


async def with_a_bot(world, *throws, **rules):
    table = await world.slash(world.ada, "start", **rules)
    world.dice.load(*throws)
    return await world.click(world.ada, table, "Add bot", "Start")


@pytest.mark.parametrize("who", ["ada", "bob"])
async def test_a_solo_result_opens_the_daily_box_of_whoever_presses(world, who):
    user = getattr(world, who)
    table = await world.solo(world.ada, STUCK_ON_43)
    before = text(table)
    box = await world.click(user, table, "Daily box")
    assert box.ephemeral
    assert "Daily box · 1 Jan 2026 · round 1 of 3" in text(box)
    assert buttons(await world.slash(user, "daily")) == buttons(box)
    assert text(table) == before
    assert "/shutbox daily" not in before


async def test_the_button_shows_the_result_of_a_daily_box_that_is_finished(world):
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    table = await world.solo(world.ada, STUCK_ON_43)
    assert "Share" in buttons(await world.click(world.ada, table, "Daily box"))


async def test_practice_and_a_game_against_bots_offer_it_too(world):
    for table in (await world.slash(world.ada, "practice"), await with_a_bot(world)):
        await world.play_out(world.ada, table)
        assert list(buttons(table)) == ["Play again", "Review", "Daily box"]


async def test_a_groups_result_a_closed_lobby_and_a_partys_entry_do_not(world):
    group = await world.finish(await world.group(world.ada, world.bob), world.ada, world.bob)
    assert list(buttons(group)) == ["Play again", "Review"]
    closed = await world.click(world.ada, await world.slash(world.ada, "start"), "Leave")
    assert list(buttons(closed)) == ["New game"]
    entry = await world.click(world.ada, await world.slash(world.ada, "party", rounds=1), "Play")
    assert list(buttons(await world.turn(world.ada, entry, STUCK_ON_43))) == ["Review", "Results"]


@pytest.mark.parametrize(
    ("script", "verdict"), [(STUCK_ON_11, "A good score!"), (STUCK_ON_43, "You can do better.")]
)
@pytest.mark.parametrize("command", ["start", "practice"])
async def test_a_first_result_says_whether_the_score_is_good(world, command, script, verdict):
    world.dice.load(*script[0])
    table = await world.slash(world.ada, command)
    await world.click(world.ada, table, *["Start"] * (command == "start"), *script[1])
    assert f"{verdict} Lower is better, and the perfect bot averages 11." in text(table)


async def test_a_first_result_is_judged_by_its_own_mode(world):
    table = await world.solo(world.ada, STUCK_ON_43, mode="missionary")
    assert "the perfect bot averages 2." in text(table)


async def test_a_result_of_several_rounds_labels_each_box_and_gives_the_average(world):
    table = await world.solo(world.ada, STUCK_ON_43, rounds=2)
    await world.turn(world.ada, table, STUCK_ON_11)
    for said in ("## Ada scored 54\nRound 1: scored 43\n", "Round 2: scored 11\n"):
        assert said in text(table)
    assert "That is 27.0 a round." in text(table)


async def test_no_average_is_given_for_a_total_that_has_unplayed_rounds_in_it(world):
    table = await world.give_up(world.ada, await world.solo(world.ada, STUCK_ON_43, rounds=2))
    assert "Ada scored 88" in text(table)
    assert "a round" not in text(table)


async def test_a_groups_result_of_several_rounds_says_which_box_it_shows(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    scripts = [STUCK_ON_43, STUCK_ON_43, STUCK_ON_11, STUCK_ON_43]
    for user, script in zip([world.ada, world.bob] * 2, scripts, strict=True):
        await world.turn(user, table, script)
    assert "🏆 Ada wins!\n-# Ada's best was round 2, which scored 11:\n" in text(table)
    assert "`1.` Ada · total score 54\n`2.` Bob · total score 86" in text(table)


async def test_a_bot_that_wins_at_once_by_going_first_says_why_nobody_else_played(world):
    shut = [(6, 3), (4, 4), (6, 1), (6, 5), (5, 5)]
    table = await with_a_bot(world, (1, 1), (6, 6), *shut, instant_win=True)
    assert (
        "Steady bot went first and shut the box. Instant win is on, so nobody else had a turn."
        in text(table)
    )
    assert "`–` Ada · did not play" in text(table)
    assert "`9 → 9` `8 → 8`" in text(table)


async def test_an_instant_win_by_the_second_player_does_not_say_that_they_went_first(world):
    table = await world.group(world.ada, world.bob, instant_win=True)
    await world.turn(world.ada, table, STUCK_ON_43)
    await world.turn(world.bob, table, SHUT)
    assert "Instant win is on, so shutting the box ended the game." in text(table)


@pytest.mark.parametrize("kind", ["practice", "daily", "party"])
async def test_a_private_game_speaks_to_its_player_as_you_from_start_to_review(world, kind):
    card = await world.slash(world.ada, kind)
    if kind == "party":
        card = await world.click(world.ada, card, "Play")
    seen = [text(card)]
    while "Review" not in buttons(card):
        seen.append(text(await world.click(world.ada, card, next(iter(buttons(card))))))
    seen.append(text(await world.click(world.ada, card, "Review")))
    assert "### Your turn\n" in seen[0]
    assert "# You s" in seen[-2].replace("🎉 ", "")
    assert "### Why you scored" in seen[-1]
    assert [each for each in seen if "Ada" in each] == []


@pytest.mark.parametrize("command", ["start", "help", "practice", "daily", "party"])
async def test_a_newcomer_is_told_the_goal_before_any_rule(world, command):
    lines = text(await world.slash(world.ada, command)).splitlines()
    assert next(line for line in lines if line and line[0] not in "-#").startswith(GOAL)


async def test_a_score_is_never_in_points(world):
    table = await world.group(world.ada, world.bob)
    seen = [text(table), text(await world.turn(world.ada, table, STUCK_ON_11))]
    seen.append(text(await world.turn(world.bob, table, STUCK_ON_43)))
    seen.append(text(await world.click(world.ada, table, "Review")))
    seen.append(
        text(await world.click(world.ada, await world.slash(world.ada, "practice"), "Hint"))
    )
    assert [each for each in seen if "point" in each.lower()] == []


async def test_help_explains_the_points_and_what_board_is_for(world):
    page = await world.slash(world.ada, "help")
    daily = text(await world.click(world.ada, page, "Daily games"))
    for said in ("1 point for finishing", "best four days", "adds 30 seconds"):
        assert said in daily
    commands = text(await world.click(world.ada, page, "Commands"))
    assert "`/shutbox board`\n-# Show your game again" in commands


async def test_someone_who_never_rolled_does_not_share_a_win_on_a_full_box(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, ([(6, 3)], ["Give up", "Yes, give up"]))
    await world.give_up(world.bob, table)
    assert "Ada wins!" in text(table)
    assert "Bob · scored 45" in text(table)
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game"]


async def test_leaving_is_no_escape_from_a_loss_even_to_someone_who_never_rolled(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    await world.turn(world.ada, table, STUCK_ON_43)
    await world.slash(world.ada, "stop")
    await world.give_up(world.bob, table, times=2)
    assert "Bob wins!" in text(table)
    assert await world.board("wins") == ["1. Bob · won 1 of 1 game"]
