import asyncio
import gc
import shutil

import pytest

from bot.game import exits
from bot.storage.erasure import Scope
from bot.storage.files import copying
from bot.storage.files.restore import put_back
from bot.storage.store import Store
from bot.tables.erasure import finish_erasures
from tests.cogs.party.test_party import end_after, enter, party
from tests.commands import shutbox
from tests.world import SHUT, STUCK_ON_11, STUCK_ON_43, nonces, pings, text


@pytest.fixture(params=["by command", "by hand"])
def go_back(request, world, tmp_path):
    """Call it to take a backup, and await what it returns to restore that."""
    path, backup = world.settings.database, tmp_path / "copy.db"

    async def restore(then_forget=None):
        await world.stop()
        gc.collect()  # a cursor keeps the file open until its process ends
        if request.param == "by hand":
            shutil.copy(backup, path)
        else:
            put_back(backup, path, world.now)
        if then_forget:
            assert (
                await asyncio.to_thread(shutbox, path, "forget", then_forget.id, "--yes")
            ).code == 0
        await world.start()
        await world.wait(3)

    return lambda: copying.copy(path, backup) or restore


@pytest.mark.parametrize("with_forget", [False, True])
async def test_a_turn_that_a_restore_brings_back_is_redrawn_and_pinged_once(
    world, go_back, with_forget
):
    table = await world.group(world.ada, world.bob, pace="relaxed")
    await world.slash(world.cy, "practice")
    await world.wait(2)
    restore = go_back()
    await world.click(world.ada, table, "Roll 2 dice")
    assert not pings(world)
    await restore(then_forget=world.cy if with_forget else None)
    await world.restart()
    await world.wait(3)
    assert "Rolled" not in text(table)
    assert [ping.mentions[0].name for ping in pings(world)] == ["Ada"]
    assert len(set(nonces(world))) == 2  # or Discord would take it for the one that was removed


async def test_a_party_that_ends_again_after_a_restore_has_a_finale_of_its_own(world, go_back):
    board = await party(world)
    await enter(world, world.ada, board, STUCK_ON_11)
    restore = go_back()
    for script in (STUCK_ON_43, SHUT):
        await enter(world, world.bob, board, script)
        await end_after(world, board, 200)
        await restore()
    assert len(set(nonces(world))) == 2


async def test_a_challenge_that_a_restore_brings_back_is_pinged_again(world, go_back):
    card = await world.slash(world.ada, "start", opponent=world.bob)
    restore = go_back()
    await world.click(world.bob, card, "Decline")
    await restore()
    assert [ping.mentions[0].name for ping in pings(world)] == ["Bob"]


async def test_a_deletion_finished_with_no_bot_redraws_the_card_and_repeats_no_ping(world):
    table = await world.group(world.ada, world.bob, world.cy, pace="relaxed")
    await world.wait(2)
    await world.store.erasures.record(-1, Scope(None, world.bob.id))
    (game_id,) = world.bot.app.tables.in_play.by_id

    def vanish(table):
        return table._replace(game=exits.vanish(table.game, world.bob.id))

    with world.env._bot_scope():
        await world.bot.app.tables.amend(game_id, vanish)  # and is killed before the redraw
    await world.stop()
    async with Store.open(world.settings.database) as store:
        await finish_erasures(store, world.settings)
    await world.start()
    await world.wait(5)
    assert "Bob" not in text(table)
    assert len(pings(world)) == 1
    assert len(nonces(world)) == 1
