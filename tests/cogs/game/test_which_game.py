import pytest

from tests.world import buttons, options, text

ROLLED = ([(6, 3)], [])


def phases(world):
    return dict(world.query("SELECT kind, phase FROM games"))


async def test_stop_reaches_practice(world):
    await world.slash(world.ada, "practice")
    assert "practice game is closed" in text(await world.slash(world.ada, "stop"))
    assert phases(world) == {"practice": "closed"}


async def test_a_moderator_chooses_and_is_asked_before_ending_somebody_elses_solo_game(world):
    await world.solo(world.ada, ROLLED)
    await world.slash(world.mod, "practice")
    menu = await world.slash(world.mod, "stop")
    assert [option["label"].split(" · ")[0] for option in options(menu)] == [
        "Practice",
        "Shut the Box",
    ]
    await world.choose(world.mod, menu, options(menu)[1]["value"])
    assert "Ada" in text(menu)
    assert phases(world)["public"] == "playing"
    await world.click(world.mod, menu, "Yes, end it")
    assert phases(world) == {"public": "stopped", "practice": "playing"}


@pytest.mark.parametrize("first", ["Cancel", "Yes, leave"])
async def test_forfeiting_a_relaxed_game_asks_and_the_first_of_two_crossing_answers_stands(
    world, first
):
    await world.group(world.ada, world.bob, pace="relaxed")
    question = await world.slash(world.bob, "stop")
    assert "Ada · Bob" in text(question).replace("\\", "")
    answers = buttons(question)
    await world.press(world.bob, question, answers.pop(first))
    said = text(await world.press(world.bob, question, *answers.values()))
    has_left = world.query("SELECT absence FROM seats WHERE name = 'Bob'") == [("forfeited",)]
    assert has_left == (first != "Cancel")
    assert ("nothing has changed" in said.lower()) == (first == "Cancel")


async def test_no_two_choices_read_alike(world):
    for _ in range(3):
        await world.group(world.ada, world.bob, pace="relaxed")
    assert (
        len({option["label"][:22] for option in options(await world.slash(world.ada, "stop"))}) == 3
    )


@pytest.mark.parametrize("kind", ["practice", "daily"])
async def test_board_brings_down_a_private_game_for_its_player_alone(world, kind):
    card = await world.slash(world.ada, kind)
    again = await world.slash(world.ada, "board")
    assert again.ephemeral
    assert text(again) == text(card)
    assert buttons(again) == buttons(card)
    assert "no game in this channel" in text(await world.slash(world.bob, "board"))


async def test_board_offers_ones_own_private_game_beside_the_channels_table(world):
    await world.slash(world.bob, "start")
    card = await world.slash(world.ada, "daily")
    menu = await world.slash(world.ada, "board")
    assert "Daily box" in options(menu)[0]["label"]
    assert buttons(await world.choose(world.ada, menu, options(menu)[0]["value"])) == buttons(card)


@pytest.mark.parametrize("who", ["ada", "mod"])
@pytest.mark.parametrize("kind", ["daily", "puzzle"])
async def test_stop_says_that_an_open_daily_game_cannot_be_stopped_and_when_it_ends(
    world, kind, who
):
    user = getattr(world, who)
    await (world.slash(user, "daily") if kind == "daily" else world.start_puzzle(user))
    refusal = await world.slash(user, "stop")
    assert refusal.ephemeral
    assert "You have a daily game open. It cannot be stopped" in text(refusal)
    assert "by <t:1767315600:t>" in text(refusal)  # That is an hour after midnight.
    assert phases(world) == {kind: "playing"}


async def test_stop_says_so_beside_other_peoples_games_too(world):
    await world.group(world.bob, world.cy)
    await world.slash(world.ada, "daily")
    assert "daily game open" in text(await world.slash(world.ada, "stop"))


async def test_stop_ends_the_game_that_it_can_and_leaves_the_daily_box(world):
    await world.slash(world.ada, "daily")
    await world.solo(world.ada, ROLLED)
    assert "You ended your game" in text(await world.slash(world.ada, "stop"))
    assert phases(world) == {"daily": "playing", "public": "finished"}


async def test_stop_does_not_speak_of_a_daily_box_that_is_finished_or_somebody_elses(world):
    await world.play_out(world.ada, await world.slash(world.ada, "daily"))
    await world.slash(world.bob, "daily")
    assert "no game in this channel" in text(await world.slash(world.ada, "stop"))


async def test_stop_in_another_channel_tells_a_partys_entrant_how_to_drop_out(world):
    await world.click(world.bob, await world.slash(world.ada, "party"), "Play")
    elsewhere = world.guild.create_text_channel("other")
    assert "To drop out, press Give up" in text(await world.slash(world.bob, "stop", elsewhere))
