import re

import discord
import pytest

from bot.game.rules import MODES
from cogs.game.double_taps import GUARD_SECONDS
from tests.world import (
    HOUR,
    SHUT,
    STUCK_ON_11,
    STUCK_ON_43,
    World,
    buttons,
    options,
    pings,
    raw,
    text,
)

NINE = ([(6, 3), (4, 4), (1, 1)], [])

ROLLED = ([(6, 3), (4, 4)], [])


async def test_a_solo_game_from_start_to_the_leaderboard_after_a_restart(world):
    table = await world.slash(world.ada, "start")
    assert not table.ephemeral
    world.dice.load(*STUCK_ON_11[0])
    await world.click(world.ada, table, "Start")
    assert "Open: 1 2 3 4 5 6 7 8 9 · score now: 45" in text(table)
    assert "Rolled 6 + 3 = 9" in text(table)
    assert "<t:" not in text(table)
    assert list(buttons(table))[:3] == ["9", "1 + 8", "2 + 7"]
    await world.restart()
    await world.click(world.ada, table, "9", "8", "7")
    assert list(buttons(table)) == ["Roll 2 dice", "Roll 1 die", "Give up"]
    await world.click(world.ada, table, *STUCK_ON_11[1][3:])
    assert "Ada scored 11" in text(table)
    assert list(buttons(table)) == ["Play again", "Review", "Daily box"]
    await world.restart()
    assert await world.board() == ["• Ada · 11.0 over 1 round"]
    assert await world.board("wins") == []


async def test_a_group_game(world):
    table = await world.group(world.ada, world.bob)
    assert "Ada rolled highest, and goes first" in text(table)
    assert "Time runs out <t:1767225720:R>" in text(table)
    await world.turn(world.ada, table, STUCK_ON_11)
    for shown in (
        "Ada scored 11",
        "Rolled 6 + 6 = 12",
        "Bob's turn",
        "Bob · needs 10 or less to win",
    ):
        assert shown in text(table)
    assert world.bot.app.art.box(MODES["classic"], frozenset({2, 4, 5})) in raw(table)
    await world.turn(world.bob, table, (SHUT[0], SHUT[1][:1]))
    assert "Chance to win: 88%" in text(table)
    await world.click(world.bob, table, *SHUT[1][1:])
    assert "Every tile flipped: a perfect 0!" in text(table)
    assert [line for line in text(table).splitlines() if "🏆" in line] == ["## 🏆 Bob wins!"]
    assert "`1.` Bob · scored 0\n`2.` Ada · scored 11" in text(table)
    assert await world.board("wins") == ["1. Bob · won 1 of 1 game"]
    assert await world.board("shuts") == ["1. Bob · shut 1 in 1 round"]


async def test_rounds_add_up_and_ties_share_the_win(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    for user, script in [(world.ada, SHUT), (world.bob, STUCK_ON_11), (world.ada, STUCK_ON_11)]:
        await world.turn(user, table, script)
    assert "round 2 of 2" in text(table)
    assert "shut the box to tie" in text(table)
    await world.turn(world.bob, table, SHUT)
    assert "🏆 Ada and Bob share the win" in text(table)
    assert await world.board("wins") == ["1. Ada · won 1 of 1 game", "1. Bob · won 1 of 1 game"]


async def test_instant_win(world):
    table = await world.group(world.ada, world.bob, instant_win=True)
    await world.turn(world.ada, table, SHUT)
    assert "🏆 Ada wins!" in text(table)
    assert "Instant win is on" in text(table)
    assert "`–` Bob · did not play" in text(table)


@pytest.mark.parametrize("mode", MODES)
async def test_every_mode_plays_with_bots_and_has_its_own_leaderboard(world, mode):
    table = await world.slash(world.ada, "start", mode=mode, rounds=2)
    await world.add_bots(world.ada, table, "easy", "steady", "perfect")
    await world.play_out(world.ada, table)
    assert "the perfect bot's average" in text(await world.click(world.ada, table, "Review"))
    assert "`2` rounds played" in text(await world.slash(world.ada, "stats", mode=mode))
    assert [len(await world.board(mode=other)) for other in MODES] == [
        other == mode for other in MODES
    ]
    assert (
        mode
        in text(await world.click(world.ada, await world.slash(world.ada, "help"), "Modes")).lower()
    )


async def test_one_table_per_channel_and_a_thread_is_its_own(world):
    table = await world.slash(world.ada, "start")
    refusal = await world.slash(world.bob, "start")
    assert refusal.ephemeral
    assert f"/{world.guild.id}/{world.channel.id}/{table.id}" in text(refusal)
    await world.bot.get_channel(world.channel.id).create_thread(
        name="side", type=discord.ChannelType.public_thread
    )
    assert not (await world.slash(world.bob, "start", channel=world.channel.threads[0])).ephemeral


async def test_board_moves_the_table_and_the_old_copy_takes_no_moves(world):
    old = await world.group(world.ada, world.bob)
    roll = buttons(old)["Roll 2 dice"]
    new = await world.slash(world.cy, "board")
    assert f"/{new.id})" in text(old)
    assert "moved" in text(await world.press(world.ada, old, roll))
    assert "Rolled" in text(await world.click(world.ada, new, "Roll 2 dice"))


async def test_a_card_that_never_arrives_leaves_the_old_one_in_play(world):
    table = await world.group(world.ada, world.bob)
    world.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await world.cy.slash(world.channel, "shutbox board")
    assert "Rolled" in text(await world.click(world.ada, table, "Roll 2 dice"))


@pytest.mark.parametrize("command", ["board", "stop"])
async def test_with_no_game_here(world, command):
    assert "no game in this channel" in text(await world.slash(world.ada, command))


async def test_stop_in_a_lobby(world):
    table = await world.slash(world.ada, "start")
    await world.click(world.bob, table, "Join")
    assert "not in this game" in text(await world.slash(world.cy, "stop"))
    await world.slash(world.bob, "stop")
    await world.wait(1)
    assert "1 of 8" in text(table)
    await world.slash(world.ada, "stop")
    await world.wait(1)
    assert "closed" in text(table)


async def test_stopping_scores_a_rolled_box_and_keeps_unrolled_ones_out_of_the_average(world):
    table = await world.solo(world.ada, ([(6, 3), (4, 4)], ["9"]), rounds=3)
    assert "score of 126" in text(await world.slash(world.ada, "stop"))
    assert "Ada scored 126" in text(table)
    assert await world.board() == ["• Ada · 36.0 over 1 round"]


async def test_leaving_does_not_deny_the_other_their_win(world):
    table = await world.group(world.ada, world.bob)
    await world.slash(world.ada, "stop")
    await world.turn(world.bob, table, STUCK_ON_43)
    assert await world.board("wins") == ["1. Bob · won 1 of 1 game"]
    assert await world.board() == ["• Bob · 43.0 over 1 round"]


async def test_a_moderator_stops_a_game_with_no_winner_and_drops_the_box_in_play(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, STUCK_ON_11)
    await world.click(world.bob, table, "Roll 2 dice")
    await world.slash(world.mod, "stop")
    assert "Stopped by a moderator" in text(table)
    assert "🏆" not in text(table)
    assert "`–` Ada · scored 11\n" in text(table)
    assert "`–` Bob · did not play" in text(table)
    assert await world.board() == ["• Ada · 11.0 over 1 round"]
    assert await world.board("wins") == []


async def test_a_moderator_cannot_void_their_own_box(world):
    table = await world.group(world.mod, world.bob)
    await world.click(world.mod, table, "Roll 2 dice")
    assert "again" in text(await world.slash(world.mod, "stop"))
    await world.slash(world.mod, "stop")
    await world.wait(1)
    assert "Stopped" in text(table)
    assert await world.board() == ["• Mod · 45.0 over 1 round"]


@pytest.mark.parametrize("command", ["start", "practice"])
async def test_a_lost_answer_is_redrawn_unasked(world, command):
    world.dice.load((6, 3), (4, 4))
    table = await world.slash(world.ada, command)
    if command == "start":
        await world.click(world.ada, table, "Start")
    game = buttons(table)["9"].split(":")[1]
    world.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await world.ada.click(table, label="9")
    (entry,) = world.logged()
    assert game in entry
    assert "Rolled 4 + 4" in text(table)


async def test_a_table_whose_first_message_never_arrived_does_not_hold_the_channel(world):
    table = await world.solo(world.ada, STUCK_ON_43)
    world.env.inject_error("POST", "/interactions/*/callback", status=503)
    await world.cy.click(table, label="Play again")
    assert not (await world.slash(world.bob, "start")).ephemeral
    assert await world.board() == ["• Ada · 43.0 over 1 round"]


@pytest.mark.parametrize(
    "custom_id",
    [
        "junk",
        "move:1",
        "move:1:1:dance:",
        "move:1:1:flip:x",
        "move:1:1:roll:2",
        f"again:{10**30}",
        "ranking:1:page:wins:nine:all_time:1",
    ],
)
async def test_an_unknown_button_gets_a_private_answer(world, custom_id):
    assert (
        await world.press(world.ada, await world.slash(world.ada, "start"), custom_id)
    ).ephemeral


async def test_an_unexpected_exception_is_answered_and_logged_once_with_the_game(
    world, monkeypatch
):
    table = await world.slash(world.ada, "start")
    with monkeypatch.context() as patch:
        patch.setattr(world.dice, "throw", lambda: 1 / 0)
        assert "went wrong" in text(await world.click(world.ada, table, "Start"))
    (entry,) = world.logged()
    assert buttons(table)["Start"].split(":")[1] in entry
    assert "Rolled" in text(await world.click(world.ada, table, "Start"))


async def test_a_name_that_automod_blocks_is_left_out(world):
    world.env.inject_error("POST", "/interactions/*/callback", status=400, code=200000)
    assert "Player 1 · host" in text(await world.slash(world.ada, "start"))


async def test_nothing_pings_but_a_turn_ping(world):
    table = await world.group(world.member("@everyone"), world.bob)
    await world.restart()
    await world.slash(world.mod, "stop")
    assert "Stopped" in text(table)
    bodies = [
        call.json.get("data", call.json)
        for call in world.env.http_requests
        if isinstance(call.json, dict)
    ]
    assert [body["allowed_mentions"] for body in bodies if "components" in body] == [
        {"parse": []}
    ] * 4


async def test_a_flood_is_told_to_slow_down_and_others_play_on(tmp_path, caplog):
    async with World.open(tmp_path / "db", caplog, rate_limit=3, press_gap=0) as world:
        table = await world.solo(world.ada, ([(6, 3), (4, 4), (1, 1)], []))
        await world.wait(GUARD_SECONDS)
        await world.click(world.ada, table, "9")
        for answer in (
            await world.click(world.ada, table, "8"),
            await world.slash(world.ada, "help"),
        ):
            assert answer.ephemeral
            assert "too fast" in text(answer)
        assert "How to play" in text(await world.slash(world.bob, "help"))
        await world.wait(60)
        assert "Last move: rolled 8, flipped 8" in text(await world.click(world.ada, table, "8"))


async def test_a_solo_game_leaves_the_channel_free_and_each_person_has_one(world):
    own = await world.solo(world.ada, ROLLED)
    table = await world.slash(world.bob, "start")
    await world.click(world.bob, table, "Add bot", "Start")
    await world.restart()
    lobby = await world.slash(world.ada, "start")
    assert (
        "of your own here: "
        f"https://discord.com/channels/{world.guild.id}/{world.channel.id}/{own.id}"
        in text(await world.click(world.ada, lobby, "Start"))
    )
    await world.click(world.cy, lobby, "Join")
    assert "goes first" in text(await world.click(world.ada, lobby, "Start"))
    assert "already has a game" in text(await world.slash(world.mod, "start"))


async def test_board_and_stop_find_the_game_that_is_meant(world):
    solo = await world.solo(world.ada, ROLLED)
    await world.solo(world.cy, ROLLED, mode="ten")
    assert len(options(await world.slash(world.bob, "board"))) == 2
    assert "not in this game" in text(await world.slash(world.bob, "stop"))
    await world.group(world.ada, world.bob)
    assert "Ten" in text(await world.slash(world.cy, "board"))
    assert "goes first" in text(await world.slash(world.admin, "board"))
    question = await world.slash(world.ada, "board")
    assert [each["label"] for each in options(question)] == [
        "Bob · Shut the Box · Classic · Ada",
        "Shut the Box · Classic · Ada",
    ]
    moved = await world.choose(world.ada, question, options(question)[1]["value"])
    assert not moved.ephemeral
    assert "has moved" in text(solo)
    question = await world.slash(world.mod, "stop")
    chosen = options(question)[2]["value"]
    await world.choose(world.mod, question, chosen)
    assert "You stopped the game" in text(await world.click(world.mod, question, "Yes, end it"))
    await world.wait(1)
    assert "Stopped by a moderator" in text(moved)


@pytest.mark.parametrize(
    ("end", "said"),
    [
        (lambda w, t: w.click(w.bob, t, "Decline"), "Bob declined"),
        (lambda w, t: w.slash(w.bob, "stop"), "Bob declined"),
        (lambda w, t: w.click(w.ada, t, "Withdraw"), "was withdrawn"),
        (lambda w, t: w.skip(600), "Bob did not answer the challenge in time"),
    ],
)
async def test_a_challenge_ends_and_frees_the_channel(world, end, said):
    table = await world.slash(world.ada, "start", opponent=world.bob)
    await end(world, table)
    assert said in text(table)
    assert "Bob was not pinged again" in text(
        await world.slash(world.ada, "start", opponent=world.bob)
    )


async def test_challenging_yourself_or_a_bot(world):
    robot = world.guild.add_member(world.env.create_user("Robot", bot=True))
    assert "yourself" in text(await world.slash(world.ada, "start", opponent=world.ada))
    assert "Add bot" in text(await world.slash(world.ada, "start", opponent=robot))


async def test_relaxed_games_have_a_limit_that_other_peoples_challenges_do_not_use_up(world):
    challenge = await world.slash(world.bob, "start", pace="relaxed", opponent=world.ada)
    own = [await world.slash(world.ada, "start", pace="relaxed") for _ in range(10)]
    assert "10 relaxed games" in text(await world.slash(world.ada, "start", pace="relaxed"))
    assert "10 relaxed games" in text(await world.click(world.ada, challenge, "Accept"))
    await world.click(world.ada, own[0], "Leave")
    assert "goes first" in text(await world.click(world.ada, challenge, "Accept"))


async def test_a_moderator_in_a_relaxed_game_is_asked_which_game_to_stop(world):
    own = await world.group(world.mod, world.cy, pace="relaxed")
    other = await world.group(world.ada, world.bob)
    question = await world.slash(world.mod, "stop")
    await world.choose(world.mod, question, options(question)[1]["value"])
    await world.wait(1)
    assert "Mod's turn" in text(own)
    assert "Stopped by a moderator" in text(other)


async def test_a_moderator_can_reach_more_games_than_one_menu_holds(world):
    games = [await world.solo(world.member(f"Guest{number}"), ROLLED) for number in range(27)]
    question = await world.slash(world.mod, "stop")
    await world.choose(world.mod, question, options(question)[26]["value"])
    await world.click(world.mod, question, "Yes, end it")
    await world.wait(1)
    assert "Stopped by a moderator" in text(games[0])


@pytest.mark.parametrize(
    ("mode", "rule", "tip"),
    [("classic", "add up to the roll", "add up to 9"), ("thai", "one tile", "Flip 3, 6 or 9.")],
)
async def test_the_lobby_and_a_roll_teach_the_mode(world, mode, rule, tip):
    table = await world.slash(world.ada, "start", mode=mode)
    assert rule in text(table)
    help_ = await world.click(world.bob, table, "How to play")
    assert help_.ephemeral
    assert rule in text(help_)
    assert "the same rolls as everyone" in text(await world.click(world.bob, help_, "Ways to play"))
    assert "Review" in text(await world.click(world.bob, help_, "Commands"))
    world.dice.load(*NINE[0])
    assert tip in text(await world.click(world.ada, table, "Start"))


async def test_the_hosts_stop_closes_a_lobby_with_guests_in_it(world):
    table = await world.slash(world.ada, "start")
    await world.click(world.bob, table, "Join")
    await world.slash(world.ada, "stop")
    await world.wait(1)
    assert "Join" not in buttons(table)


async def test_a_moderators_stop_ends_their_own_game_before_the_channels(world):
    own = await world.solo(world.mod, ROLLED)
    table = await world.group(world.ada, world.bob)
    await world.slash(world.mod, "stop")
    await world.wait(1)
    assert "Play again" in buttons(own)
    assert "Give up" in buttons(table)


async def test_board_asks_which_when_the_channel_has_a_table_and_a_party(world):
    await world.solo(world.bob, ROLLED)
    await world.slash(world.ada, "start")
    await world.slash(world.ada, "party")
    question = await world.slash(world.cy, "board")
    assert question.ephemeral
    _, party = options(question)
    assert "Results" in buttons(await world.choose(world.cy, question, party["value"]))


async def test_one_persons_challenges_ping_another_once_an_hour(world):
    async def is_pinged(challenger):
        table = await world.slash(challenger, "start", opponent=world.bob)
        sent = [ping for ping in pings(world) if ping.id > table.id]
        await world.click(challenger, table, "Withdraw")
        return bool(sent)

    assert await is_pinged(world.ada)
    assert not await is_pinged(world.ada)
    assert await is_pinged(world.cy)
    await world.stall(HOUR - 10)
    assert not await is_pinged(world.ada)
    await world.wait(20)
    assert await is_pinged(world.ada)


async def test_a_rolled_box_counts_when_given_up_and_an_unrolled_one_only_in_that_game(world):
    table = await world.solo(world.ada, (ROLLED[0], ["9"]), rounds=2)
    assert "81" in text(await world.give_up(world.ada, table, times=2))
    assert await world.board() == ["• Ada · 36.0 over 1 round"]


async def test_beside_a_table_one_can_play_solo_with_the_options_given_or_join(world):
    lobby = await world.slash(world.ada, "start")
    offer = await world.slash(world.bob, "start", mode="thai", rounds=2)
    solo = await world.click(world.bob, offer, "Play solo")
    assert offer.ephemeral
    assert not solo.ephemeral
    assert "Bob's turn" in text(solo)
    assert "Thai" in text(solo)
    assert "round 1 of 2" in text(solo)
    assert "Rolled" in text(solo)
    assert "Continue my game" in buttons(await world.click(world.bob, offer, "Play solo"))
    assert "You have joined" in text(await world.click(world.bob, offer, "Join"))
    assert "Bob" in text(lobby)
    assert "Join" not in buttons(await world.slash(world.bob, "start"))


async def test_starting_alone_beside_ones_own_game_offers_that_and_frees_the_channel(world):
    await world.solo(world.ada, ROLLED)
    lobby = await world.slash(world.ada, "start")
    game = await world.click(
        world.ada, await world.click(world.ada, lobby, "Start"), "Continue my game"
    )
    assert "Rolled 6 + 3" in text(game)
    assert "Start" not in buttons(lobby)
    assert not (await world.slash(world.bob, "start")).ephemeral


async def test_someone_who_is_not_in_the_server_cannot_be_challenged(world):
    refusal = await world.slash(world.ada, "start", opponent=world.env.create_user("Stranger"))
    assert refusal.ephemeral
    assert "not in this server" in text(refusal)
    assert not (await world.slash(world.bob, "start")).ephemeral


async def test_a_thai_lobbys_help_says_that_a_tile_may_match_either_die(world):
    help_ = await world.click(
        world.bob, await world.slash(world.ada, "start", mode="thai"), "How to play"
    )
    shown = text(help_)
    assert "Roll two dice, and flip one tile that matches either die or their sum" in shown
    assert re.search(r"a roll of 6 \+ 2 = 8 can flip [268]\.\n", shown)
    assert "add up to the roll" not in shown
    assert "one die" not in shown
    assert "Thai: flip one tile a roll" in text(await world.click(world.bob, help_, "Modes"))


async def test_a_thai_lobbys_help_is_still_thai_after_a_look_at_another_page(world):
    help_ = await world.click(
        world.bob, await world.slash(world.ada, "start", mode="thai"), "How to play"
    )
    assert "either die" in text(await world.click(world.bob, help_, "Modes", "Rules"))


async def test_the_rules_define_their_words_and_only_the_command_says_how_to_start(world):
    shown = text(await world.slash(world.ada, "help"))
    for said in (
        "The box has tiles 1 to 9",
        "Roll two dice",
        "The tiles left open add up to your score",
        "/shutbox start",
    ):
        assert said in shown
    lobby = await world.slash(world.ada, "start")
    assert "/shutbox start" not in text(await world.click(world.ada, lobby, "How to play"))


async def test_help_explains_a_party_and_last_call(world):
    board = await world.slash(world.ada, "party", mode="twelve")
    own = text(await world.click(world.bob, board, "How to play"))
    general = text(await world.click(world.bob, await world.slash(world.bob, "help"), "Party"))
    for shown in (own, general):
        assert "How a party works" in shown
        assert "Last call stops anyone else" in shown
        assert "two dice" in shown
        assert "/shutbox start" not in shown
    assert "tiles 1 to 12" in own


@pytest.mark.parametrize("winner", [0, 1])
async def test_a_result_shows_the_winners_box_and_not_the_losers(world, winner):
    people, art = (world.ada, world.bob), world.bot.app.art
    table = await world.group(*people)
    for number, user in enumerate(people):
        await world.turn(user, table, STUCK_ON_11 if number == winner else STUCK_ON_43)
    box = art.large_box(MODES["classic"], frozenset({2, 4, 5}))
    assert f"🏆 {people[winner].name} wins!\n{box}\n-# Open: 2 4 5\n" in raw(table)
    assert raw(table).count("<:tile_") == box.count("<:tile_")
    assert text(table).count("Open:") == 1


async def test_over_several_rounds_a_result_shows_the_winners_best_box(world):
    table = await world.group(world.ada, world.bob, rounds=2)
    for user, script in zip(
        [world.ada, world.bob] * 2, [STUCK_ON_11, *[STUCK_ON_43] * 3], strict=True
    ):
        await world.turn(user, table, script)
    assert "🏆 Ada wins!" in text(table)
    assert re.findall("Open: .*", text(table)) == ["Open: 2 4 5"]
