from bot.game.calendar import Calendar
from bot.game.rules import MODES
from bot.game.server import DailyPost, ServerSettings
from bot.storage.store import Store

CHOSEN = ServerSettings(
    Calendar("Asia/Tokyo"), 45, MODES["twelve"], False, DailyPost(7, 21, 50013, "de"), "ja"
)


async def test_every_setting_survives_a_restart(tmp_path):
    async with Store.open(tmp_path / "shutbox.db") as store:
        await store.servers.change(1, lambda _: CHOSEN, 0)
        await store.servers.change(2, lambda old: old, 0)
    async with Store.open(tmp_path / "shutbox.db") as store:
        assert (store.servers[1], store.servers[2]) == (CHOSEN, ServerSettings())
