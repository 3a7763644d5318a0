import gc
import shutil

import pytest

from bot.storage import _restore, files
from tests.cogs.test_party import end_after, enter, party
from tests.world import SHUT, STUCK_ON_11, STUCK_ON_43, pings


@pytest.fixture(params=["by command", "by hand"])
def go_back(request, world, tmp_path):
    """Call it to take a backup, and await what it returns to restore that."""
    path, backup = world.settings.database, tmp_path / "copy.db"

    async def restore():
        await world.stop()
        gc.collect()  # a cursor keeps the file open until its process ends
        if request.param == "by hand":
            shutil.copy(backup, path)
        else:
            _restore.restore(backup, path, world.now)
        await world.start()
        await world.wait(3)

    return lambda: files.copy(path, backup) or restore


def nonces(world):
    return [call.json["nonce"] for call in world.env.http_requests if "nonce" in (call.json or ())]


async def test_a_turn_that_a_restore_brings_back_is_pinged_again_once(world, go_back):
    table = await world.group(world.ada, world.bob, pace="relaxed")
    await world.wait(2)
    restore = go_back()
    await world.click(world.ada, table, "Roll 2 dice")
    assert not pings(world)
    await restore()
    await world.restart()
    await world.wait(3)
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
