import pytest

from tests.world import HOUR, SHUT, STUCK_ON_11, STUCK_ON_43, buttons, pings, raw, text

ROLLED = ([(6, 3), (4, 4)], [])


async def test_playing_alone_again_reuses_the_card_and_counts_nothing_until_a_roll(world):
    table = await world.solo(world.ada, ([(1, 1), (1, 1)], []))
    stale = buttons(table)["2"]
    again = buttons(await world.click(world.ada, table, "2"))["Play again"]
    for custom_id in (again, again, stale):
        await world.press(world.ada, table, custom_id)
        assert list(buttons(table)) == ["Roll 2 dice", "Give up"]
    assert len(world.channel.history()) == 1
    await world.skip(HOUR)
    assert "ran out of time" in text(table)
    assert await world.board() == ["• Ada · 43.0 over 1 round"]
    assert "Bob · host" in text(await world.click(world.bob, table, "Play again"))


@pytest.mark.parametrize("script", [SHUT, STUCK_ON_11])
async def test_a_shut_box_or_a_record_keeps_its_card(world, script):
    await world.solo(world.ada, STUCK_ON_43)
    kept = raw(table := await world.solo(world.ada, script))
    again = await world.click(world.ada, table, "Play again")
    assert again.id != table.id
    assert raw(table) == kept
    assert "Roll 2 dice" in buttons(again)
    assert str(again.id) in text(await world.click(world.ada, table, "Play again"))


async def test_every_press_of_play_again_takes_a_seat_at_one_rematch_with_a_tally(world):
    first = await world.group(world.ada, world.bob, mode="thai")
    for user, script in [
        (world.ada, (ROLLED[0], ["9", "Give up", "Yes, give up"])),
        (world.bob, ([], ["Give up", "Yes, give up"])),
    ]:
        await world.turn(user, first, script)
    assert "Against each other: Ada: 1 win · Bob: 0 wins" in text(first)
    second = await world.click(world.bob, first, "Play again")
    assert f"/{second.id})" in text(first)
    await world.restart()
    for user in (world.ada, world.ada):
        seated = text(await world.click(user, first, "Play again"))
        assert seated.startswith("You have joined")
        assert seated.endswith(f"/{second.id}")
    await world.wait(1)
    assert "2 of 8 seats" in text(second)
    assert "Thai" in text(second)
    assert "Bob · host" in text(second)
    assert "This series: Ada: 1 win · Bob: 0 wins" in text(second)
    world.dice.load((6, 6), (1, 1))
    await world.click(world.bob, second, "Start")
    assert "has already started" in text(await world.click(world.cy, first, "Play again"))
    for user in (world.bob, world.ada):
        await world.turn(user, second, ([], ["Give up", "Yes, give up"]))
    assert text(second).endswith("\n-# This series: Ada: 1 win · Bob: 0 wins · 1 tie")
    assert "next game" not in text(first)
    await world.finish(
        await world.group(world.ada, world.bob, world.cy), world.ada, world.bob, world.cy
    )
    assert "Against each other: Ada: 1 win · Bob: 0 wins · 1 tie" in text(
        await world.slash(world.bob, "stats", player=world.ada)
    )


async def test_one_player_going_on_alone_does_not_block_the_rematch(world):
    first = await world.finish(await world.group(world.ada, world.bob), world.ada, world.bob)
    lobby = await world.click(world.ada, first, "Play again")
    world.dice.load((6, 3))
    assert "next game" in text(first)
    await world.click(world.ada, lobby, "Start")
    assert "next game" not in text(first)
    assert "Bob · host" in text(await world.click(world.bob, first, "Play again"))


async def test_a_rematch_has_the_same_rules_and_the_same_bots(world):
    table = await world.slash(
        world.ada, "start", mode="ten", rounds=2, instant_win=True, pace="relaxed"
    )
    await world.add_bots(world.ada, table, "easy")
    await world.click(world.bob, table, "Join")
    await world.finish(await world.click(world.ada, table, "Start"), world.ada, world.bob)
    assert "Easy bot" in text(await world.click(world.ada, table, "Play again"))
    assert (
        world.query("SELECT kind, mode, rounds, instant_win FROM games")
        == [("relaxed", "ten", 2, 1)] * 2
    )


@pytest.mark.parametrize("pace", ["live", "relaxed"])
async def test_play_again_after_a_challenge_challenges_the_same_person(world, pace):
    table = await world.click(
        world.bob, await world.slash(world.ada, "start", opponent=world.bob, pace=pace), "Accept"
    )
    await world.finish(table, world.ada, world.bob)
    await world.restart()
    rematch = await world.click(world.bob, table, "Play again")
    assert "Bob challenges Ada" in text(rematch)
    assert sum("challenges you" in ping.content for ping in pings(world)) == (pace == "relaxed")
    await world.click(world.ada, table, "Play again")
    assert "Roll 2 dice" in buttons(rematch)


BOT_ON_15 = [(6, 3), (4, 3), (6, 6), (1, 1), (1, 1)]
STUCK_ON_34 = ([(6, 3), (1, 1), (1, 1)], ["9", "2"])


async def first_with_a_bot(world):
    table = await world.slash(world.ada, "start")
    await world.click(world.bob, table, "Join")
    return await world.click(world.ada, table, "Add bot")


async def rematch_of(world, table):
    lobby = await world.click(world.ada, table, "Play again")
    return await world.click(world.bob, lobby, "Join")


async def won_by_the_bot(world, lobby, adas, bobs):
    """Ada goes first. The bot sits last in a first game, and between the two in a rematch."""
    is_last = text(lobby).index("Steady bot") > text(lobby).index("Bob")
    world.dice.load((6, 6), (1, 1), (1, 1))
    await world.click(world.ada, lobby, "Start")
    await world.turn(world.ada, lobby, (adas[0] + BOT_ON_15 * (not is_last), adas[1]))
    await world.turn(world.bob, lobby, (bobs[0] + BOT_ON_15 * is_last, bobs[1]))
    assert "Steady bot wins!" in text(lobby)
    return lobby


async def redrawn(world, table):
    """Press a button that the card had while it was in play."""
    game = buttons(table)["Review"].split(":")[1]
    return text(await world.press(world.ada, table, f"move:{game}:1:roll:2"))


@pytest.mark.parametrize(
    ("adas", "bobs", "tally"),
    [
        (STUCK_ON_34, STUCK_ON_43, "Ada: 2 wins · Bob: 0 wins"),
        (STUCK_ON_43, STUCK_ON_34, "Ada: 1 win · Bob: 1 win"),
        (STUCK_ON_43, STUCK_ON_43, "Ada: 1 win · Bob: 0 wins · 1 tie"),
    ],
)
async def test_a_series_and_two_peoples_record_count_a_bots_win_alike(world, adas, bobs, tally):
    first = await won_by_the_bot(world, await first_with_a_bot(world), STUCK_ON_34, STUCK_ON_43)
    lobby = await rematch_of(world, first)
    assert "This series: Ada: 1 win · Bob: 0 wins\n" in text(lobby)
    second = await won_by_the_bot(world, lobby, adas, bobs)
    assert text(second).endswith(f"This series: {tally}")
    assert text(await world.slash(world.bob, "stats", player=world.ada)).endswith(
        f"Against each other: {tally}"
    )
    assert await world.board("wins") == []


async def test_an_old_result_keeps_its_tally_when_it_is_drawn_again(world):
    games = [await won_by_the_bot(world, await first_with_a_bot(world), STUCK_ON_34, STUCK_ON_43)]
    for _ in range(2):
        lobby = await rematch_of(world, games[-1])
        games.append(await won_by_the_bot(world, lobby, STUCK_ON_43, STUCK_ON_34))
    await world.restart()
    assert [(await redrawn(world, each)).splitlines()[-1] for each in games] == [
        "-# Against each other: Ada: 1 win · Bob: 0 wins",
        "-# This series: Ada: 1 win · Bob: 1 win",
        "-# This series: Bob: 2 wins · Ada: 1 win",
    ]


async def test_a_series_gives_nobody_the_win_of_a_player_who_has_been_reset(world):
    first = await won_by_the_bot(world, await first_with_a_bot(world), STUCK_ON_34, STUCK_ON_43)
    question = await world.slash(world.admin, "shutbox-admin reset", player=world.ada)
    await world.click(world.admin, question, "Yes, reset")
    assert "series" not in text(await rematch_of(world, first))
