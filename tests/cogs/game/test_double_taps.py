import pytest

from cogs.support.reply import Reply
from tests.world import World, buttons, text


@pytest.fixture
async def guarded(tmp_path, caplog):
    async with World.open(tmp_path / "db", caplog, press_gap=0) as world:
        yield world


async def test_a_press_within_half_a_second_only_redraws_and_does_not_restart_the_wait(guarded):
    world = guarded
    table = await world.solo(world.ada, ([(6, 3), (4, 4)], []))
    for _ in range(2):
        await world.wait(0.2)
        assert "Rolled 6 + 3" in text(await world.click(world.ada, table, "9"))
    await world.wait(0.11)
    assert "Rolled 4 + 4" in text(await world.click(world.ada, table, "9"))


async def test_the_only_flip_is_exempt_and_play_again_is_not(guarded):
    table = await guarded.solo(guarded.ada, ([(1, 1), (1, 1)], ["2", "Play again"]))
    assert "Review" in buttons(table)


async def test_it_covers_the_card_that_was_opened_and_no_other_card_or_person(guarded):
    world = guarded
    lobby, party = await world.slash(world.ada, "start"), await world.slash(world.ada, "party")
    entry = await world.click(world.bob, party, "Play")
    assert "Rolled" not in text(await world.click(world.bob, entry, "Roll 2 dice"))
    for user in (world.bob, world.cy):
        assert user.name in text(await world.click(user, lobby, "Join"))


async def test_a_reply_that_hangs_guards_its_card_for_three_seconds_at_most(guarded, monkeypatch):
    world, edit = guarded, Reply.edit

    async def hang(reply, view):
        await edit(reply, view)
        await world.bot.app.background.pause(300)

    table = await world.solo(world.ada, ([(6, 3), (4, 4), (3, 4)], []))
    await world.wait(1)
    with monkeypatch.context() as patched:
        patched.setattr(Reply, "edit", hang)
        await world.click(world.ada, table, "9")
    for seconds, shown in ((2, "Rolled 4 + 4"), (1.1, "Rolled 3 + 4")):
        await world.wait(seconds)
        assert shown in text(await world.click(world.ada, table, "8"))
