import re

import pytest

from bot.game.game import MAX_ROUNDS
from bot.game.rules import MODES
from tests.world import SHUT, as_json, buttons, menus, text
from tools.wire import player


@pytest.fixture
async def lobby(world):
    return await world.slash(world.ada, "start")


@pytest.fixture
async def card(world, lobby):
    return await world.click(world.ada, lobby, "Options")


def offered(card, placeholder):
    return {option["label"]: option["value"] for option in menus(card)[placeholder]["options"]}


def chosen(card):
    return [
        each["label"]
        for menu in menus(card).values()
        for each in menu["options"]
        if each.get("default")
    ]


def bots(lobby):
    return re.findall(r"(Easy|Steady|Perfect) bot", text(lobby))


async def pick(world, card, label):
    (name,) = [name for name in menus(card) if label in offered(card, name)]
    value, custom_id = offered(card, name)[label], menus(card)[name]["custom_id"]
    answer = world._answer(await world.ada.select(card, [value], custom_id=custom_id))
    await world.wait(1)
    return answer


async def test_the_host_gets_a_private_card_that_shows_the_rules_as_they_are(world):
    lobby = await world.slash(world.ada, "start", mode="ten", rounds=3, instant_win=True)
    card = await world.click(world.ada, lobby, "Options")
    assert card.ephemeral
    assert list(menus(card)) == ["Mode", "Rounds", "Instant win", "Add or remove a bot"]
    assert chosen(card) == ["Ten: tiles 1 to 10", "3 rounds", "A shut box wins at once"]
    assert list(offered(card, "Mode").values()) == list(MODES)
    assert len(offered(card, "Rounds")) == MAX_ROUNDS


async def test_only_the_host_may_open_or_use_it(world, lobby, card):
    await world.click(world.bob, lobby, "Join")
    for user in (world.bob, world.cy, world.mod):
        refusal = await world.click(user, lobby, "Options")
        assert refusal.ephemeral
        assert "Only the host" in text(refusal)
    await world.click(world.ada, lobby, "Leave")
    assert "Only the host" in text(await pick(world, card, "2 rounds"))
    assert "2 rounds" not in text(lobby)
    assert menus(await world.click(world.bob, lobby, "Options"))


@pytest.mark.parametrize(
    ("label", "heading", "saved"),
    [
        ("Twelve: tiles 1 to 12", "Twelve", ("twelve", 1, 0)),
        ("10 rounds", "Classic · 10 rounds", ("classic", 10, 0)),
        ("A shut box wins at once", "Classic · instant win", ("classic", 1, 1)),
    ],
)
async def test_a_choice_changes_the_lobby_and_can_be_undone(
    world, lobby, card, label, heading, saved
):
    before, was = text(lobby).splitlines()[0], chosen(card)
    assert (await pick(world, card, label)).id == card.id
    assert label in chosen(card)
    assert text(lobby).splitlines()[0] == f"-# Shut the Box · {heading}"
    assert world.query("SELECT mode, rounds, instant_win FROM games") == [saved]
    await pick(world, card, *set(was) - set(chosen(card)))
    assert chosen(card) == was
    assert text(lobby).splitlines()[0] == before


async def test_the_game_is_played_by_the_choices_made_on_either_side_of_a_restart(
    world, lobby, card
):
    await pick(world, card, "Missionary: your score is how many tiles are left")
    await pick(world, card, "A shut box wins at once")
    await world.restart()
    await pick(world, card, "3 rounds")
    await world.click(world.bob, lobby, "Join")
    await world.restart()
    world.dice.load((6, 6), (1, 1))
    assert "Missionary · round 1 of 3" in text(await world.click(world.ada, lobby, "Start"))
    assert "🏆 Ada wins" in text(await world.turn(world.ada, lobby, SHUT))
    assert await world.board("wins", mode="missionary") == ["1. Ada · won 1 of 1 game"]


async def test_bots_of_each_level_come_and_any_of_them_goes(world, lobby, card):
    for label in list(offered(card, "Add or remove a bot")):
        await pick(world, card, label)
    assert bots(lobby) == ["Easy", "Steady", "Perfect"]
    await pick(world, card, "− Remove 🤖 Steady bot")
    await world.restart()
    assert bots(await world.click(world.bob, lobby, "Join")) == ["Easy", "Perfect"]


async def test_a_full_table_offers_only_to_remove_bots(world, lobby):
    await world.click(world.ada, lobby, *["Add bot"] * 7)
    card = await world.click(world.ada, lobby, "Options")
    assert list(offered(card, "Add or remove a bot")) == ["− Remove 🤖 Steady bot 7"]


async def test_a_table_full_of_people_takes_no_bot(world, lobby, card):
    for number in range(7):
        await world.click(world.member(f"Guest{number}"), lobby, "Join")
    assert "full, with 8 players" in text(await world.choose(world.ada, card, "easy"))
    assert list(menus(await world.click(world.ada, lobby, "Options"))) == [
        "Mode",
        "Rounds",
        "Instant win",
    ]


async def test_removing_a_bot_never_removes_the_person_who_now_has_its_seat(world, lobby, card):
    await world.click(world.bob, lobby, "Join")
    await world.choose(world.ada, card, "easy")
    await world.click(world.cy, lobby, "Join")
    await world.click(world.bob, lobby, "Leave")
    await pick(world, card, "− Remove 🤖 Easy bot")
    assert "Cy" in text(lobby)


async def test_the_bot_that_was_named_goes_though_someone_has_left_meanwhile(world, lobby, card):
    await world.click(world.bob, lobby, "Join")
    for level in ("easy", "perfect"):
        await world.choose(world.ada, card, level)
    await world.click(world.bob, lobby, "Leave")
    await pick(world, card, "− Remove 🤖 Easy bot")
    assert bots(lobby) == ["Perfect"]


async def test_the_rules_are_fixed_once_play_begins(world, lobby, card):
    await world.restart()  # after which the card is out of reach
    await world.click(world.ada, lobby, "Start")
    await pick(world, card, "Twelve: tiles 1 to 12")
    assert "already started" in text(card)
    assert menus(card) == {}
    assert player.standing(as_json(lobby)) == set(range(1, 10))
    assert "Options" not in buttons(lobby)


@pytest.mark.parametrize("has_chosen", [True, False])
@pytest.mark.parametrize("ending", ["Start", "Leave"])
async def test_the_card_goes_with_its_lobby(world, lobby, card, ending, has_chosen):
    if has_chosen:
        await pick(world, card, "2 rounds")
    await world.click(world.ada, lobby, ending)
    assert [each.id for each in world.channel.history(viewer=world.ada)] == [lobby.id]


async def test_a_menu_is_put_back_when_its_choice_is_refused(world, lobby, card):
    await world.click(world.bob, lobby, "Join")
    await world.click(world.ada, lobby, "Leave")
    before, calls = card.components, len(world.env.http_requests)
    assert "Only the host" in text(await pick(world, card, "2 rounds"))
    assert world.env.http_requests[calls].json["type"] == 7
    assert card.components == before
