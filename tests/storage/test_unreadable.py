import sqlite3
from contextlib import closing

from bot.storage.unreadable import unreadable_games
from tests.world import buttons, text


async def test_an_unreadable_game_or_party_is_set_aside_and_the_rest_play_on(world):
    lost, party = await world.group(world.ada, world.bob), await world.slash(world.ada, "party")
    kept = await world.solo(
        world.cy, ([(6, 3)], []), channel=world.guild.create_text_channel("other")
    )
    await world.stop()
    with closing(sqlite3.connect(world.settings.database)) as db, db:
        db.execute("UPDATE games SET mode = 'lunar' WHERE message_id = ?", (lost.id,))
        db.execute("UPDATE parties SET mode = 'lunar'")
    found = unreadable_games(world.settings.database)
    await world.start()
    assert [line.split(":")[0] for line in world.logged()] == [f"game {each}" for each in found]
    assert len(found) == 2
    assert unreadable_games(world.settings.database) == found
    assert "Give up" in buttons(await world.click(world.cy, kept, "9"))
    for card, label in [(lost, "Roll 2 dice"), (party, "Play")]:
        assert "has expired" in text(await world.click(world.ada, card, label))
    assert not (await world.slash(world.bob, "start")).ephemeral
    await world.click(
        world.ada, await world.slash(world.ada, "privacy"), "Delete my data", "Yes, delete"
    )
    assert world.query("SELECT 1 FROM seats WHERE user_id = ?", world.ada.id) == []
