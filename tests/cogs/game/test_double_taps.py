import pytest

from cogs.support.reply import Reply
from tests.world import STUCK_ON_43, World, buttons, text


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


@pytest.mark.parametrize("kind", ["start", "practice"])
async def test_a_second_tap_does_not_play_a_roll_that_has_only_one_flip(guarded, kind):
    world = guarded
    world.dice.load((6, 3), (1, 1), (1, 1))
    table = await world.slash(world.ada, kind)
    if kind == "start":
        await world.click(world.ada, table, "Start")
    await world.wait(1)
    await world.click(world.ada, table, "9", "2")
    assert "Open: 1 2 3 4 5 6 7 8 ·" in text(table)
    await world.wait(1)
    assert "scored 34" in text(await world.click(world.ada, table, "2"))


async def test_a_second_tap_on_a_roll_does_not_play_its_only_flip(guarded):
    world = guarded
    table = await world.group(world.ada, world.bob)
    await world.wait(1)
    await world.turn(world.ada, table, STUCK_ON_43)
    assert list(buttons(table)) == ["2", "Give up"]


async def test_a_second_tap_on_a_flip_does_not_roll(guarded):
    world = guarded
    table = await world.solo(world.ada, ([(6, 3), (4, 4), (6, 1)], []))
    for label in ("9", "8"):
        await world.wait(1)
        await world.click(world.ada, table, label)
    await world.wait(1)
    await world.click(world.ada, table, "7", "Roll 2 dice")
    assert list(buttons(table)) == ["Roll 2 dice", "Roll 1 die", "Give up"]


@pytest.mark.parametrize("label", ["Play again", "Review", "Daily box"])
async def test_a_second_tap_on_the_last_flip_leaves_the_result_and_opens_nothing(guarded, label):
    world = guarded
    table = await world.solo(world.ada, (STUCK_ON_43[0], []))
    await world.wait(1)
    await world.click(world.ada, table, "2")
    assert (await world.ada.click(table, label=label)).acknowledged
    assert "Ada scored 43" in text(table)
    assert len(world.channel.history(viewer=world.ada)) == 1


async def test_a_rate_limit_of_0_turns_the_guard_off(tmp_path, caplog):
    async with World.open(tmp_path / "db", caplog, press_gap=0, rate_limit=0) as world:
        assert "Ada scored 43" in text(await world.solo(world.ada, STUCK_ON_43))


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
