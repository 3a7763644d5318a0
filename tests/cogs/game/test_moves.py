import pytest

from tests.world import DAY, SHUT, STUCK_ON_11, STUCK_ON_43, buttons, raw, text

NINE = ([(6, 3), (4, 4), (1, 1)], [])


async def test_the_lobby(world):
    table = await world.slash(world.ada, "start")
    assert "already joined" in text(await world.click(world.ada, table, "Join"))
    assert "not in this game" in text(await world.click(world.bob, table, "Leave"))
    await world.click(world.bob, table, "Join")
    for label, why in [("Start", "waiting for its host"), ("Add bot", "Only the host")]:
        refusal = await world.click(world.bob, table, label)
        assert refusal.ephemeral
        assert why in text(refusal)
    await world.click(world.ada, table, "Add bot", "Leave")
    assert "Bob · host" in text(table)
    await world.click(world.bob, table, "Leave")
    assert "closed" in text(table)
    assert not (await world.slash(world.cy, "start")).ephemeral


async def test_friends_who_saw_the_same_lobby_all_get_a_seat_until_it_is_full(world):
    table = await world.slash(world.ada, "start")
    join = buttons(table)["Join"]
    for number in range(7):
        await world.press(guest := world.member(f"Guest{number}"), table, join)
        assert not (await world.press(guest, table, join)).ephemeral
    assert "8 of 8" in text(table)
    assert "full, with 8 players" in text(await world.press(world.bob, table, join))


async def test_a_start_that_crosses_a_join_works_and_a_late_joiner_is_told(world):
    table = await world.slash(world.ada, "start")
    first = buttons(table)
    await world.click(world.bob, table, "Join")
    position = raw(await world.press(world.ada, table, first["Start"]))
    assert "goes first" in position
    assert raw(await world.press(world.ada, table, first["Start"])) == position
    assert "already started" in text(await world.press(world.cy, table, first["Join"]))


async def test_a_bot_plays_its_whole_turn_in_the_same_edit_and_counts_nowhere(world):
    table = await world.slash(world.ada, "start")
    await world.click(world.ada, table, "Add bot")
    world.dice.load((1, 1), (6, 6), (1, 1), (1, 1))
    await world.click(world.ada, table, "Start")
    assert "Steady bot scored 43\n" in text(table)
    assert "\n-# `2 → 2` `2 ✗`\n" in text(table)
    await world.turn(world.ada, table, STUCK_ON_11)
    assert "🏆 Ada wins" in text(table)
    assert await world.board() == ["• Ada · 11.0 over 1 round"]
    assert await world.board("wins") == []
    assert "Steady bot" in text(again := await world.click(world.ada, table, "Play again"))
    assert "Give up" in buttons(again)


async def test_spectators_and_waiting_players_are_refused_privately(world):
    table = await world.group(world.ada, world.bob)
    before = raw(table)
    for user, why in [(world.bob, "not your turn"), (world.cy, "not in this game")]:
        refusal = await world.click(user, table, "Give up")
        assert refusal.ephemeral
        assert why in text(refusal)
    assert raw(table) == before


async def test_an_old_revision_changes_nothing_and_redraws(world):
    table = await world.solo(world.ada, ([(6, 3), (4, 4)], []))
    stale = buttons(table)
    await world.click(world.ada, table, "9")
    position = raw(table)
    for label in ("9", "1 + 8", "Give up"):
        assert raw(await world.press(world.ada, table, stale[label])) == position


async def test_last_weeks_card_shows_how_it_ended(world):
    table = await world.solo(world.ada, ([(1, 1), (1, 1)], []))
    old = buttons(table)["2"]
    await world.click(world.ada, table, "2")
    await world.restart(downtime=7 * DAY)
    assert "Ada scored 43" in text(await world.press(world.ada, table, old))


async def test_after_a_minute_without_the_host_anyone_seated_may_start(world):
    table = await world.slash(world.ada, "start")
    await world.wait(30)
    await world.click(world.ada, table, "Add bot")
    await world.wait(50)
    await world.click(world.bob, table, "Join", "Leave", "Join")
    assert "You can start it yourself <t:1767225690:R>" in text(
        await world.click(world.bob, table, "Start")
    )
    assert "This lobby closes <t:1767226230:R>" in text(table)
    await world.wait(10)
    assert "not in this game" in text(await world.click(world.cy, table, "Start"))
    assert "goes first" in text(await world.click(world.bob, table, "Start"))


async def test_a_player_who_timed_out_can_come_back_for_their_next_turn(world):
    table = await world.group(world.ada, world.bob, rounds=3)
    await world.wait(121)
    await world.turn(world.bob, table, STUCK_ON_43)
    assert "for a player whose time ran out" in text(
        await world.click(world.bob, table, "I'm back")
    )
    roll = buttons(table)["Roll 2 dice"]
    await world.click(world.ada, table, "I'm back")
    assert "I'm back" not in buttons(table)
    world.dice.load(*STUCK_ON_43[0])
    await world.click(world.bob, await world.press(world.bob, table, roll), "2")
    await world.turn(world.ada, table, SHUT)
    assert "Ada · total score 90\nBob · total score 86" in text(table)


async def test_a_challenge_is_for_one_person_to_accept(world):
    table = await world.slash(world.ada, "start", opponent=world.bob, rounds=2)
    assert f"<@{world.bob.id}>" in raw(table)
    for user, label in [
        (world.cy, "Accept"),
        (world.ada, "Accept"),
        (world.cy, "Decline"),
        (world.bob, "Withdraw"),
    ]:
        assert "Only the" in text(await world.click(user, table, label))
    for verb in ("join", "start", "add_bot"):
        forged = buttons(table)["Accept"].replace("accept", verb)
        assert (await world.press(world.ada, table, forged)).ephemeral
    await world.restart()
    await world.finish(await world.click(world.bob, table, "Accept"), world.ada, world.bob)
    assert "Against each other" in text(table)


async def test_giving_up_asks_first_and_neither_answer_buys_time(world):
    table = await world.group(world.ada, world.bob)
    position = raw(await world.turn(world.ada, table, (NINE[0], ["9"])))
    give_up = buttons(table)["Give up"]
    await world.wait(100)
    for _ in range(2):
        await world.press(world.ada, table, give_up)
    assert list(buttons(table)) == ["Keep playing", "Yes, give up"]
    assert "You would score 36 for it" in text(table)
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
        assert "Open: 1 2 3 4 5 6 7 8 · score now: 36" in text(
            await world.press(world.ada, table, seen[label])
        )


async def test_a_solo_result_compares_with_the_players_usual(world):
    for script, said in [
        (STUCK_ON_43, "You can do better. Lower is better, and the perfect bot averages 11."),
        (STUCK_ON_11, "Better than your average of 43.0!"),
        (STUCK_ON_43, "Worse than your average of 27.0."),
    ]:
        assert said in text(await world.solo(world.ada, script))
    assert "average" not in text(await world.solo(world.ada, SHUT))


async def test_the_scorepad_is_true_of_the_totals_it_shows(world):
    table = await world.group(world.ada, world.bob, world.cy, rounds=3)
    for user, script in [
        (world.ada, STUCK_ON_43),
        (world.bob, STUCK_ON_11),
        (world.cy, SHUT),
        (world.ada, STUCK_ON_43),
    ]:
        await world.turn(user, table, script)
    assert (
        "Ada · total score 86\nBob · total score 11 · has done enough to lead\nCy · total score 0"
        in text(table)
    )


async def test_a_decided_game_and_a_forfeit_say_why(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    for user, script in [(world.ada, SHUT), (world.bob, STUCK_ON_43)]:
        await world.turn(user, table, script)
    assert "sure to win" not in text(table)
    await world.turn(world.ada, table, (NINE[0], ["9"]))
    assert "Ada is sure to win" in text(table)
    await world.slash(world.ada, "stop")
    assert "Everyone else has left. Finish the game to win it." in text(table)
    await world.turn(world.bob, table, STUCK_ON_43)
    assert "🏆 Bob wins!" in text(table)
    assert "-# A player who leaves early cannot win" in text(table)


async def test_a_digital_score_has_separators_and_its_own_line(world):
    assert "Open: 1 2 3 4 5 6 7 8 9\n-# score now: 123,456,789" in text(
        await world.solo(world.ada, NINE, mode="digital")
    )


async def test_two_players_with_one_name_are_told_apart(world):
    first, second = world.member("Sam"), world.member("sam")
    table = await world.group(first, second)
    tags = [f"\\#{str(each.id)[-4:]}" for each in (first, second)]
    assert f"Sam {tags[0]}'s turn" in text(table)
    assert f"you are sam {tags[1]}" in text(await world.click(second, table, "Roll 2 dice"))
    for user in (first, second):
        await world.turn(user, table, STUCK_ON_43)
    for tag, line in zip(tags, await world.board(), strict=True):
        assert tag in line


async def test_whoever_has_been_seated_longest_hosts(world):
    table = await world.slash(world.ada, "start")
    for user, labels in [
        (world.bob, ["Join"]),
        (world.cy, ["Join"]),
        (world.ada, ["Leave", "Join"]),
    ]:
        await world.click(user, table, *labels)
    assert (await world.click(world.ada, table, "Add bot")).ephemeral
    assert not (await world.click(world.bob, table, "Add bot")).ephemeral
    assert (await world.click(world.cy, table, "Add bot")).ephemeral


@pytest.mark.parametrize(
    "removed",
    [
        "move:{game}:{revision}:level:easy",
        "move:{game}:{revision}:remove_bot:",
        "review_page:{game}:1",
        "help",
        "help_page:rules",
    ],
)
async def test_a_button_that_no_card_makes_any_more_says_so_and_changes_nothing(world, removed):
    table = await world.click(world.ada, await world.slash(world.ada, "start"), "Add bot")
    _, game, revision, *_ = buttons(table)["Start"].split(":")
    before = world.dump()
    answer = await world.press(world.ada, table, removed.format(game=game, revision=revision))
    assert answer.ephemeral
    assert "no longer works" in text(answer)
    assert world.dump() == before


async def test_leaving_after_timing_out_on_the_last_box_is_no_forfeit(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, ([(6, 3), (4, 4), (6, 1)], ["9", "8", "7"]))
    await world.skip(121)
    await world.slash(world.ada, "stop")
    assert "🏆 Ada" in text(await world.turn(world.bob, table, STUCK_ON_43))


async def test_the_question_about_giving_up_keeps_another_players_way_back(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    await world.skip(121)
    assert "I'm back" in buttons(await world.click(world.bob, table, "Give up"))


async def test_when_a_bot_wins_the_lower_score_wins_head_to_head(world):
    table = await world.slash(world.ada, "start")
    await world.click(world.bob, table, "Join")
    await world.click(world.ada, table, "Add bot")
    world.dice.load((6, 6), (1, 1), (1, 1))
    await world.click(world.ada, table, "Start")
    await world.give_up(world.ada, await world.turn(world.ada, table, ([(6, 3), (1, 1)], ["9"])))
    await world.turn(world.bob, table, ([(1, 1), (1, 1), (6, 3), (4, 4), (6, 1)], ["2"]))
    assert "bot wins" in text(table)
    assert "Ada: 1 win · Bob: 0 wins" in text(table)
    assert "tie" not in text(table)
