from dataclasses import replace

import pytest

from bot.storage.files import copying
from tests.world import buttons, text


@pytest.mark.parametrize("label", [None, "Play again", "Review"])
async def test_a_game_that_a_backup_brings_back_is_redrawn_at_the_start_or_at_a_click(
    world, tmp_path, label
):
    table = await world.solo(world.ada, ([(6, 3)], []))
    copying.copy(world.settings.database, tmp_path / "backup")
    await world.play_out(world.ada, table)
    await world.stop()
    world.settings = replace(world.settings, database=tmp_path / "backup")
    if label:
        world.env.inject_error("PATCH", "/channels/*", status=403, code=50001)
    await world.start()
    if label:
        await world.click(world.ada, table, label)
    assert "Rolled 6 + 3" in text(table)
    assert "Give up" in buttons(table)
