from bot.storage.errors import NotSaved
from tests.world import buttons, text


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
