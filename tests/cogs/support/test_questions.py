import pytest

from bot.storage.errors import NotSaved
from bot.ui.buttons import Download
from bot.ui.notices import question_card
from tests.world import SHUT, buttons, text


async def test_a_question_is_open_again_after_its_yes_has_failed(world, monkeypatch):
    async def refuse(_):
        raise NotSaved("the disk is full")

    table = await world.group(world.ada, world.bob, pace="relaxed")
    question = await world.slash(world.ada, "stop")
    with monkeypatch.context() as patched:
        patched.setattr(world.store.games, "save", refuse)
        assert "not saved" in text(await world.click(world.ada, question, "Yes, leave"))
    assert len(world.logged()) == 1
    assert "Nothing has changed" in text(await world.click(world.ada, question, "Cancel"))
    assert "Roll 2 dice" in buttons(table)


async def ask(world, question):
    """Returns the card that asks."""
    if question == "Yes, delete":
        return await world.click(
            world.admin, await world.slash(world.admin, "privacy"), "Delete my data"
        )
    if question == "Yes, reset":
        return await world.slash(world.admin, "shutbox-admin reset")
    if question == "Yes, end it":
        return await world.click(world.admin, await world.slash(world.admin, "party"), "Last call")
    table = await world.group(world.admin, world.bob, pace="relaxed")
    return await (
        world.slash(world.admin, "stop")
        if question == "Yes, leave"
        else world.click(world.admin, table, "Give up")
    )


@pytest.mark.parametrize(
    "yes", ["Yes, delete", "Yes, reset", "Yes, end it", "Yes, leave", "Yes, give up"]
)
async def test_no_means_no(world, yes):
    def stored():
        return [world.query(f"SELECT * FROM {table}") for table in ("games", "results", "parties")]

    await world.solo(world.admin, SHUT)
    card = await ask(world, yes)
    (no, _), (_, custom_id) = list(buttons(card).items())[:2]
    await world.click(world.admin, card, no)
    before = stored()
    assert "already cancelled" in text(await world.press(world.admin, card, custom_id))
    assert stored() == before


async def test_nor_does_a_restart_reopen_the_question(world):
    await world.solo(world.admin, SHUT)
    card = await ask(world, "Yes, delete")
    custom_id = buttons(card)["Yes, delete"]
    await world.click(world.admin, card, "Cancel")
    await world.restart()
    world.bot.app.gate.filters.insert(
        0, lambda reply, _, handle: reply.interaction.message.components.clear() or handle()
    )
    assert "no longer works" in text(await world.press(world.admin, card, custom_id))
    assert len(await world.board()) == 1


async def test_giving_up_can_be_asked_again_after_a_no(world):
    table = await world.click(world.admin, await ask(world, "Yes, give up"), "Keep playing")
    assert "Bob's turn" in text(await world.give_up(world.admin, table))


def test_no_question_can_be_asked_with_a_yes_that_is_not_guarded():
    with pytest.raises(TypeError):
        question_card(1, "Yes", Download(1), "Sure?")
