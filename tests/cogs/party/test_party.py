import re

import pytest

from bot.tables import parties
from tests.world import DAY, SHUT, STUCK_ON_11, STUCK_ON_43, buttons, shown, text


async def enter(world, user, board, *scripts):
    card = await world.click(user, board, "Play")
    for script in scripts:
        await world.turn(user, card, script)
    return card


async def party(world, **options):
    return await world.slash(world.ada, "party", **{"rounds": 1, **options})


async def test_a_party_from_start_to_the_leaderboard(world):
    board = await world.slash(world.ada, "party", rounds=2)
    assert not (await world.slash(world.bob, "start")).ephemeral
    assert f"/{board.id}" in text(await world.slash(world.bob, "party"))
    ada = await enter(world, world.ada, board, STUCK_ON_11, STUCK_ON_11)
    assert ada.ephemeral
    assert "You were the first to finish." in text(ada)
    bob = await enter(world, world.bob, board, STUCK_ON_11)
    assert "Someone has scored 22. To beat that, score 10 or less from here on." in text(bob)
    await enter(world, world.cy, board, STUCK_ON_43, SHUT)
    await world.restart()
    assert (
        text(await world.click(world.bob, board, "Play")).splitlines()[:-1]
        == text(bob).splitlines()[:-1]
    )
    assert "You scored 22" in text(await world.click(world.ada, board, "Play"))
    assert "Only the person who started" in text(await world.click(world.bob, board, "Last call"))
    await world.ada.click(board, label="Last call")
    await world.wait(3)
    assert "🥇 Ada · scored 22\n🥈 Cy · scored 43\n-# 1 person is still playing." in text(board)
    assert "too late to join" in text(await world.click(world.mod, board, "Play"))
    await world.turn(world.bob, bob, STUCK_ON_11)
    await world.wait(4)
    assert (
        "🏆 Ada and Bob share the win\n🥇 Ada · scored 22\n🥇 Bob · scored 22\n🥉 Cy · scored 43\n"
        "🎉 The box was shut by Cy.\n-# 3 people played." in text(board)
    )
    await world.restart()
    assert "Why you scored 43" in text(await world.click(world.cy, board, "Review"))
    assert "You did not play in this party" in text(await world.click(world.mod, board, "Review"))
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game", "1. Bob · won 1 of 1 game"]
    assert "• Cy · 21.5 over 2 rounds" in await world.board()
    assert "2 rounds" in text(await world.click(world.cy, board, "Play again"))
    assert world.query("SELECT * FROM party_tickets") == []


async def test_when_time_is_up_boxes_score_as_they_stand_after_a_grace(world):
    board = await party(world, rounds=2, minutes=1)
    ada = await enter(world, world.ada, board, ([(6, 3), (4, 4)], ["9"]))
    await enter(world, world.bob, board)
    await world.wait(62)
    assert "too late to join" in text(board)
    await world.wait(85)
    assert "Play" in buttons(board)
    await world.wait(8)
    assert "### Ada played alone\nIt takes two players for a win to count.\n" in text(board)
    assert "`–` Bob · did not play" in text(await world.click(world.ada, board, "Results"))
    assert "You scored 81" in text(await world.click(world.ada, ada, "8"))
    assert await world.board() == ["• Ada · 36.0 over 1 round"]
    assert await world.board("wins") == []


async def test_downtime_extends_a_party_and_an_empty_one_closes_quietly(world):
    board = await party(world)
    await world.wait(100)
    await world.restart(downtime=DAY)
    await world.wait(195)
    assert "Play" in buttons(board)
    await world.wait(10)
    assert "nobody played" in text(board)
    assert len(world.channel.history()) == 1


async def test_results_are_paged_and_open_on_ones_own_place(world, monkeypatch):
    monkeypatch.setattr(parties, "MAX_ENTRANTS", 12)
    board = await party(world)
    for number in range(11):
        await enter(world, world.member(f"Guest{number}"), board, STUCK_ON_43)
    await world.give_up(world.ada, await enter(world, world.ada, board, ([(6, 3)], [])))
    assert "full" in text(await world.click(world.bob, board, "Play"))
    own = await world.click(world.ada, board, "Results")
    assert own.ephemeral
    assert "Page 2 of 2" in text(own)
    assert "`12.` You · scored 45" in text(own)
    assert "ranked 12 of 12" in text(own)
    assert text(await world.click(world.ada, own, "Previous")).count("🥇 Guest") == 10
    outsiders = text(await world.click(world.bob, board, "Results"))
    assert "Page 1 of 2" in outsiders
    assert "You" not in outsiders


async def test_the_scoreboard_is_written_at_most_every_two_seconds_and_its_end_is_retried(world):
    def edits():
        return sum(call.method == "PATCH" for call in world.env.http_requests)

    board = await party(world)
    await world.wait(3)
    before = edits()
    for user in (world.ada, world.bob, world.cy):
        await enter(world, user, board, STUCK_ON_43)
    await world.wait(5)
    assert edits() - before == 2
    assert text(board).count("scored 43") == 3
    world.env.inject_error("PATCH", "*", status=503, times=4)
    await world.mod.click(board, label="Last call")
    await world.wait(10)
    assert "share the win" in text(board)


@pytest.mark.parametrize("trouble", ["deleted", "forbidden"])
async def test_a_scoreboard_out_of_reach_loses_no_result(world, trouble):
    board = await party(world, minutes=1)
    await enter(world, world.ada, board, SHUT)
    await enter(world, world.bob, board, STUCK_ON_43)
    if trouble == "deleted":
        await world.mod.delete(board)
    else:
        world.env.inject_error("PATCH", "*", status=403, code=50001, times=None)
    await world.wait(70)
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game"]
    assert len(world.logged()) <= 2


async def test_board_moves_a_party_and_a_moderator_stops_it(world):
    old = await party(world, rounds=2)
    await enter(world, world.ada, old, STUCK_ON_11, SHUT)
    await enter(world, world.bob, old, STUCK_ON_43, ([(6, 3)], []))
    board = await world.slash(world.cy, "board")
    await world.wait(3)
    assert f"/{board.id})" in text(old)
    assert "Only a moderator" in text(await world.slash(world.ada, "stop"))
    assert "stopped the party" in text(await world.slash(world.mod, "stop"))
    await world.wait(3)
    assert "Stopped by a moderator" in text(board)
    assert "🏆" not in text(board)
    assert await world.board() == ["• Ada · 5.5 over 2 rounds", "• Bob · 43.0 over 1 round"]
    assert await world.board("wins") == []


@pytest.mark.parametrize("finished", [True, False])
async def test_deleting_your_data_gives_no_second_entry_and_leaves_no_name(world, finished):
    zelda = world.member("Zelda Quux")
    board = await world.slash(zelda, "party", rounds=1)
    await enter(world, zelda, board, STUCK_ON_43 if finished else ([(6, 3)], []))
    await enter(world, world.bob, board, SHUT)
    await world.click(zelda, await world.slash(zelda, "privacy"), "Delete my data", "Yes, delete")
    await world.wait(3)
    assert "Zelda" not in text(board)
    await world.restart()
    assert "already played in this party" in text(await world.click(zelda, board, "Play"))
    await world.mod.click(board, label="Last call")
    await world.wait(3)
    assert "Former player" not in text(board)
    assert await world.board("wins") == ["1. Bob · won 1 of 1 game"]
    assert str(zelda.id) not in world.dump()


@pytest.mark.parametrize("whose", ["server", "player"])
async def test_a_party_that_meets_a_reset_counts_nowhere_for_those_reset(world, whose):
    board = await party(world)
    await enter(world, world.ada, board, SHUT)
    question = await world.slash(
        world.admin, "shutbox-admin reset", **{"player": world.ada} if whose == "player" else {}
    )
    await world.click(world.admin, question, "Yes, reset")
    await world.restart()
    await enter(world, world.bob, board, STUCK_ON_43)
    await world.mod.click(board, label="Last call")
    await world.wait(3)
    assert "Ada wins" in text(board)
    assert await world.board("wins") == []
    assert await world.board() == ["• Bob · 43.0 over 1 round"] * (whose == "player")


async def test_an_excluded_player_plays_but_is_off_the_scoreboard_and_takes_nobodys_win(world):
    board = await party(world)
    assert "first to finish" in text(await enter(world, world.bob, board, SHUT))
    await enter(world, world.ada, board, STUCK_ON_11)
    await enter(world, world.cy, board, STUCK_ON_43)
    await world.slash(world.admin, "shutbox-admin exclude", player=world.bob)
    await world.wait(3)
    assert "Bob" not in text(board)
    assert "You" not in text(await world.click(world.bob, board, "Results"))
    await world.ada.click(board, label="Last call")
    await world.wait(4)
    assert "Ada wins!" in text(board)
    assert "Bob" not in text(board)
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game"]
    await world.slash(world.admin, "shutbox-admin exclude", player=world.bob, undo=True)
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game"]


async def test_a_finished_party_is_read_from_disk_once(world, monkeypatch):
    board = await party(world)
    await enter(world, world.ada, board, SHUT)
    await world.ada.click(board, label="Last call")
    await world.wait(4)
    await world.restart()
    reads, read = [], world.store.parties.entrants
    monkeypatch.setattr(
        world.store.parties, "entrants", lambda party: reads.append(party) or read(party)
    )
    for label in ("Results", "Review", "Results"):
        await world.click(world.ada, board, label)
    assert len(reads) == 1


async def test_a_party_is_three_boxes_each_unless_told_otherwise(world):
    board = await world.slash(world.ada, "party")
    card = await enter(world, world.ada, board, STUCK_ON_11, STUCK_ON_11, STUCK_ON_11)
    assert "33" in text(card)
    assert "Give up" not in buttons(card)


async def test_an_entry_lasts_as_long_as_the_longest_party(world):
    board = await party(world, minutes=24 * 60)
    card = await enter(world, world.ada, board)
    await world.skip(DAY - 10)
    assert "Last call" in buttons(board)
    await world.wait(60)
    assert "Last call" not in buttons(board)
    await world.turn(world.ada, card, STUCK_ON_11)
    assert await world.board() == ["• Ada · 11.0 over 1 round"]


async def test_the_scoreboard_shows_the_top_ten(world):
    board = await party(world)
    await world.give_up(world.cy, await enter(world, world.cy, board))
    for number in range(10):
        await enter(world, world.member(f"Guest{number}"), board, STUCK_ON_43)
    await world.wait(3)
    assert text(board).count("Guest") == 10
    assert "Cy" not in text(board)


async def test_an_entrant_who_never_rolled_gets_no_result(world):
    board = await party(world)
    await enter(world, world.ada, board, STUCK_ON_11)
    await enter(world, world.bob, board, STUCK_ON_43)
    await enter(world, world.cy, board)
    await world.ada.click(board, label="Last call")
    await world.skip(90)
    recorded = world.query("SELECT user_id, count(*) FROM results GROUP BY user_id")
    assert dict(recorded) == {world.ada.id: 2, world.bob.id: 2}  # a box and a game each


async def test_a_party_in_which_nobody_rolled_has_no_winner(world):
    board = await party(world)
    for user in (world.ada, world.bob):
        await world.give_up(user, await enter(world, user, board))
    await world.ada.click(board, label="Last call")
    await world.wait(4)
    assert "Play again" in buttons(board)
    assert "🏆" not in text(board)


@pytest.mark.parametrize("has_ended", [False, True])
async def test_a_scoreboard_that_fell_behind_is_redrawn_after_a_restart(world, has_ended):
    board = await party(world)
    world.env.inject_error("PATCH", "*", status=503, times=None)
    await enter(world, world.bob, board, STUCK_ON_11)
    if has_ended:
        await world.mod.click(board, label="Last call")
    await world.wait(3)
    await world.stop()
    world.env.backend.faults.clear()
    world.logged()
    assert "Bob" not in text(board)
    await world.start()
    await world.wait(3)
    assert "Bob" in text(board)
    assert ("Bob played alone" in text(board)) == has_ended


async def test_a_deleted_scoreboard_can_be_posted_again_from_the_refusal(world):
    await world.mod.delete(await party(world))
    refusal = await world.slash(world.bob, "party")
    board = await world.click(world.bob, refusal, "Show that game here")
    assert refusal.ephemeral
    assert not board.ephemeral
    assert "Last call" in buttons(board)


@pytest.mark.parametrize("label", ["Play", "Results", "How to play", "Last call"])
async def test_any_click_brings_a_scoreboard_that_is_out_of_reach_up_to_date(world, label):
    board = await party(world, minutes=1)
    await enter(world, world.bob, board, STUCK_ON_11)
    world.env.inject_error("PATCH", "/channels/*", status=403, code=50001, times=None)
    await world.restart()
    await world.wait(65)
    await world.restart()
    await world.wait(3)
    assert "Play again" not in buttons(board)
    assert (await world.bob.click(board, label=label)).acknowledged
    await world.wait(3)
    assert "Bob played alone" in text(board)
    for line in world.logged():
        assert "Discord" in line


async def test_last_call_asks_before_ending_it_empty_or_unplayed_and_lets_its_opener_in(world):
    board = await party(world)
    assert "Nobody has played" in text(await world.click(world.ada, board, "Last call"))
    await enter(world, world.bob, board, STUCK_ON_11)
    assert "You have not played" in text(await world.click(world.ada, board, "Last call"))
    await world.click(world.cy, board, "Play")
    await world.ada.click(board, label="Last call")
    assert "too late to join" in text(await world.click(world.mod, board, "Play"))
    assert "Roll 2 dice" in buttons(await world.click(world.ada, board, "Play"))
    assert "`–` Cy" in text(await world.click(world.bob, board, "Results"))


async def test_an_empty_party_closes_once_that_is_confirmed(world):
    board = await party(world)
    await world.click(world.ada, await world.click(world.ada, board, "Last call"), "Yes, end it")
    await world.wait(3)
    assert list(buttons(board)) == ["Play again"]


async def test_nobody_shares_a_win_without_rolling(world):
    board = await party(world, minutes=1)
    await enter(world, world.bob, board)
    for user in (world.ada, world.cy):
        await world.give_up(user, await enter(world, user, board, ([(6, 3)], [])))
    await world.skip(61)
    await world.skip(91)
    await world.wait(3)
    assert "\n### 🏆 Ada and Cy share the win\n" in text(board)
    assert "Bob" not in text(board)


async def test_chasing_the_score_on_the_card_is_free(world):
    board = await party(world)
    to_six = (
        [(6, 3), (4, 4), (6, 1), (5, 5), (4, 1), (6, 6)],
        ["9", "8", "7", "Roll 2 dice", "4 + 6", "Roll 2 dice", "5", "Roll 2 dice"],
    )
    await enter(world, world.ada, board, to_six)
    card = await enter(
        world, world.bob, board, ([(6, 3), (6, 1), (3, 3), (5, 5), (6, 6)], ["9", "7", "1 + 5"])
    )
    assert "Someone has scored 6. To beat that, score 5 or less from here on." in text(card)
    await world.click(world.bob, card, "4 + 6")
    assert "flipped 4 + 6\n-# A score of 5 or less would lead, and this move gave the best" in text(
        await world.click(world.bob, await world.play_out(world.bob, card), "Review")
    )


def finales(world):
    cards = [each for each in world.channel.history() if each.components]
    return [
        each
        for each in cards
        if list(buttons(shown(each))) == ["Play again"] and "🏆" in text(shown(each))
    ]


async def end_after(world, board, seconds, host=None):
    await world.skip(seconds)
    await (host or world.ada).click(board, label="Last call")
    await world.wait(3)


async def test_a_long_party_ends_in_one_new_message_that_pings_nobody(world):
    board = await party(world)
    for user, script in [(world.ada, STUCK_ON_43), (world.bob, SHUT), (world.cy, STUCK_ON_11)]:
        await enter(world, user, board, script)
    await enter(world, world.mod, board, ([(1, 2), (1, 2), (1, 2)], ["1 + 2", "3"]))
    await end_after(world, board, 181)
    await world.restart(downtime=600)
    await world.wait(3)
    (finale,) = finales(world)
    assert text(shown(finale)).splitlines()[1:-1] == [
        "## 🏆 Bob wins!",
        "The winning score was 0.",
        "🥈 Cy · scored 11",
        "🥉 Mod · scored 39",
    ]
    assert finale.mentions == []
    assert finale.flags.silent
    assert "🏆 Bob wins!" in text(board)


async def test_a_finale_whose_names_automod_blocks_goes_with_numbers(world):
    board = await party(world)
    for user, script in [(world.ada, STUCK_ON_43), (world.bob, STUCK_ON_11)]:
        await enter(world, user, board, script)
    world.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await end_after(world, board, 200)
    assert "🏆 Player 2 wins!\nThe winning score was 11.\n🥈 Player 1 · scored 43" in text(
        shown(finales(world)[0])
    )


@pytest.mark.parametrize("why_not", ["short", "alone", "stopped"])
async def test_some_parties_have_no_finale(world, why_not):
    board = await party(world)
    for user in (world.ada, world.bob)[: 1 if why_not == "alone" else 2]:
        await enter(world, user, board, STUCK_ON_43)
    if why_not == "stopped":
        await world.skip(200)
        await world.bot.app.parties.stop(int(buttons(board)["Play"].split(":")[1]))
        await world.wait(3)
    else:
        await end_after(world, board, 175 if why_not == "short" else 200)
    await world.restart()
    await world.wait(3)
    assert "Play again" in buttons(board)
    assert len(world.channel.history()) == 1


@pytest.mark.parametrize(("downtime", "count"), [(60, 1), (DAY, 0)])
async def test_a_finale_that_a_restart_cut_off_is_sent_while_it_is_news(
    world, monkeypatch, downtime, count
):
    board = await party(world)
    for user in (world.ada, world.bob):
        await enter(world, user, board, STUCK_ON_43)
    monkeypatch.setattr(world.bot.app.outbox, "send", lambda _: None)
    await end_after(world, board, 200)
    assert finales(world) == []
    await world.restart(downtime)
    await world.wait(3)
    assert len(finales(world)) == count


async def test_a_finale_leaves_out_the_excluded_and_the_deleted(world):
    board = await party(world)
    for user, script in [(world.ada, STUCK_ON_11), (world.bob, SHUT), (world.cy, STUCK_ON_43)]:
        await enter(world, user, board, script)
    await world.slash(world.admin, "shutbox-admin exclude", player=world.bob)
    await world.delete_data(world.cy)
    await end_after(world, board, 200)
    assert "🏆 Ada wins!\nThe winning score was 11.\n-#" in text(shown(finales(world)[0]))


async def test_parties_that_follow_by_play_again_keep_a_tally(world):
    async def won_by(winner, loser, board):
        await enter(world, winner, board, STUCK_ON_11)
        await enter(world, loser, board, STUCK_ON_43)
        await end_after(world, board, 200)
        return board

    first = await won_by(world.ada, world.bob, await party(world))
    assert "series" not in text(first)
    second = await world.click(world.ada, finales(world)[0], "Play again")
    assert "This series: Ada: 1 win" in text(second)
    assert "🏆" in text(shown(finales(world)[0]))
    await won_by(world.bob, world.ada, second)
    await world.restart()
    third = await won_by(world.bob, world.ada, await world.click(world.ada, second, "Play again"))
    for each in (third, shown(finales(world)[-1])):
        assert "This series: Bob: 2 wins · Ada: 1 win" in text(each)
    await world.slash(world.admin, "shutbox-admin exclude", player=world.bob)
    fourth = await world.click(world.ada, third, "Play again")
    assert "This series: Ada: 1 win\n" in text(fourth)
    await end_after(world, fourth, 0)
    assert "series" not in text(await party(world))


async def test_a_click_on_a_scoreboard_that_is_up_to_date_takes_one_call(world):
    board = await party(world)
    await world.wait(3)
    before = len(world.env.http_requests)
    await world.click(world.bob, board, "Results")
    await world.wait(3)
    assert len(world.env.http_requests) - before == 1


async def test_a_scoreboard_whose_edit_was_refused_is_redrawn_by_the_next_click(world):
    board = await party(world)
    card = await world.click(world.bob, board, "Play")
    await world.restart()
    await world.wait(3)
    world.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50013, times=None)
    await world.turn(world.bob, card, STUCK_ON_11)
    await world.wait(3)
    assert len(world.logged()) == 1
    assert "Bob" not in text(board)
    await world.cy.click(board, label="How to play")
    await world.wait(3)
    assert "🥇 Bob · scored 11" in text(board)


async def test_an_end_that_was_drawn_through_the_channel_is_not_drawn_again(world):
    board = await party(world)
    await enter(world, world.bob, board, STUCK_ON_11)
    await world.restart()
    await world.skip(400)
    await world.wait(3)
    assert "Play again" in buttons(board)
    assert world.query("SELECT is_shown FROM parties") == [(1,)]


async def test_a_leader_who_deletes_their_data_does_not_win(world):
    board = await party(world)
    for user, script in [(world.ada, STUCK_ON_11), (world.bob, SHUT)]:
        await enter(world, user, board, script)
    await world.delete_data(world.bob)
    await world.ada.click(board, label="Last call")
    await world.wait(4)
    assert "Ada wins!" in text(board)
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game"]


async def test_a_series_counts_a_shared_win_as_a_tie(world):
    board = await party(world)
    for scripts in [(STUCK_ON_11, STUCK_ON_43), (STUCK_ON_43, STUCK_ON_43)]:
        for user, script in zip((world.ada, world.bob), scripts, strict=True):
            await enter(world, user, board, script)
        await world.ada.click(board, label="Last call")
        await world.wait(4)
        board = await world.click(world.ada, board, "Play again")
    assert "This series: Ada: 1 win · 1 tie" in text(board)


async def exclude(world, user, **options):
    await world.slash(world.admin, "shutbox-admin exclude", player=user, **options)


async def verdicts(world, board):
    """Return who won by the scoreboard, drawn afresh, by the results and by Most wins."""
    await world.press(world.mod, board, buttons(board)["Play again"].replace("again", "play"))
    await world.wait(3)
    results = text(await world.click(world.mod, board, "Results"))
    return (
        re.findall("🏆 (.+) wins!", text(board)),
        re.findall("🥇 (.+) ·", results),
        [row.split()[1] for row in await world.board("wins")],
    )


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("others", [1, 2])
async def test_undoing_an_exclusion_after_the_end_changes_nobodys_win(world, others, restarts):
    await exclude(world, world.bob)
    board = await party(world)
    entries = [(world.bob, SHUT), (world.ada, STUCK_ON_11), (world.cy, STUCK_ON_43)]
    for user, script in entries[: 1 + others]:
        await enter(world, user, board, script)
    await end_after(world, board, 200)
    assert await verdicts(world, board) == (["Ada"],) * 3
    assert "🏆 Ada wins!" in text(shown(finales(world)[0]))
    await exclude(world, world.bob, undo=True)
    if restarts:
        await world.restart()
    assert await verdicts(world, board) == (["Ada"],) * 3
    assert "Bob" not in text(board)


async def test_an_exclusion_that_is_undone_before_the_end_costs_nothing(world):
    await exclude(world, world.bob)
    board = await party(world)
    for user, script in [(world.bob, SHUT), (world.ada, STUCK_ON_11)]:
        await enter(world, user, board, script)
    await exclude(world, world.bob, undo=True)
    await end_after(world, board, 10)
    assert await verdicts(world, board) == (["Bob"],) * 3


@pytest.mark.parametrize("restarts", [False, True])
async def test_excluding_the_winner_afterwards_hides_them_and_crowns_nobody_else(world, restarts):
    board = await party(world)
    for user, script in [(world.bob, SHUT), (world.ada, STUCK_ON_11)]:
        await enter(world, user, board, script)
    await end_after(world, board, 10)
    await exclude(world, world.bob)
    if restarts:
        await world.restart()
    assert await verdicts(world, board) == (["Former player"], ["Former player"], [])
    await exclude(world, world.bob, undo=True)
    assert await verdicts(world, board) == (["Bob"],) * 3


async def test_a_party_of_one_excluded_player_does_not_say_that_nobody_played(world):
    await exclude(world, world.ada)
    board = await party(world)
    await enter(world, world.ada, board, SHUT)
    await end_after(world, board, 200)
    assert "Nobody who played can be ranked, so nobody wins." in text(board)
    await exclude(world, world.ada, undo=True)
    assert await world.board("wins") == []
    assert finales(world) == []


async def test_last_call_waits_for_an_excluded_player_to_finish(world):
    await exclude(world, world.bob)
    board = await party(world)
    await enter(world, world.ada, board, STUCK_ON_43)
    card = await enter(world, world.bob, board)
    await end_after(world, board, 10)
    assert "You scored 11" in text(await world.turn(world.bob, card, STUCK_ON_11))


async def test_someone_who_never_rolled_gets_no_medal_and_is_not_counted_as_a_player(world):
    board = await party(world)
    await world.give_up(world.cy, await enter(world, world.cy, board))
    assert "first to finish" in text(await enter(world, world.ada, board, STUCK_ON_11))
    await enter(world, world.bob, board, STUCK_ON_43)
    await world.wait(3)
    assert "`–` Cy · did not play" in text(board)
    await end_after(world, board, 200)
    results = await world.click(world.bob, board, "Results")
    for card in (board, results, shown(finales(world)[0])):
        assert "🥉" not in text(card)
    assert "2 people played." in text(board)
    assert text(results).endswith("You rank 2 of 2.")


@pytest.mark.parametrize("has_company", [False, True])
async def test_the_only_one_who_played_is_given_no_rank_and_no_win(world, has_company):
    board = await party(world)
    await enter(world, world.ada, board, STUCK_ON_11)
    if has_company:
        await world.give_up(world.cy, await enter(world, world.cy, board))
    await end_after(world, board, 10)
    assert "Ada played alone" in text(board)
    assert "🏆" not in text(board)
    assert "people played" not in text(board)
    assert "rank" not in text(await world.click(world.ada, board, "Results"))


async def test_a_standings_button_that_was_posted_before_it_was_renamed_still_works(world):
    board = await party(world)
    game = buttons(board)["Play"].split(":")[1]
    assert "### Results" in text(await world.press(world.bob, board, f"party:{game}:standings"))


async def test_cloudflares_passing_block_only_delays_a_scoreboard(world):
    board = await party(world)
    await world.restart()
    card = await enter(world, world.bob, board)
    await world.wait(3)
    world.env.inject_error("PATCH", "*", status=403, code=40333, times=3)
    await world.turn(world.bob, card, STUCK_ON_11)
    assert "Bob" not in text(board)
    await world.wait(20)
    assert "🥇 Bob" in text(board)
