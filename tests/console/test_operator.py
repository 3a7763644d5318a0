"""The operator's commands beside a real bot, where it matters that they are separate processes."""

import asyncio
import json
from contextlib import closing

from aiohttp import web

from bot import __version__
from bot.process.health import Health
from bot.storage.files import lock
from bot.storage.store import Store
from tests.commands import query
from tests.storage.history import fill
from tests.windows import STOPPED
from tools.wire import player
from tools.wire.gateway import Trouble
from tools.wire.messages import text
from tools.wire.payloads import ALICE, BOB, CAROL
from tools.wire.rest import Mishap
from tools.wire.standin import answer, until


async def run(discord, *arguments):
    """With no token, which none of these commands needs."""
    return await discord.run(*map(str, arguments), DISCORD_TOKEN="")


async def problems(discord):
    seen = len(discord.log)
    code = await run(discord, "status", "--json")
    facts, _ = json.JSONDecoder().raw_decode(discord.log, discord.log.index("{", seen))
    assert code == (69 if facts["problems"] else 0)
    return facts["problems"]


async def reports(discord, connected):
    await until(
        lambda: (health := Health.read(discord.database)) and health.is_connected == connected
    )


async def test_status_follows_a_bot_that_connects_is_cut_off_and_is_killed(discord):
    await discord.launch()
    await reports(discord, connected=True)
    assert await problems(discord) == []
    assert __version__ in discord.log.splitlines()[0]
    discord.gateway.troubles = [Trouble.BAD_GATEWAY] * 100
    await discord.gateway.drop()
    await reports(discord, connected=False)
    assert await problems(discord) == ["The bot is not connected to Discord."]
    await discord.kill()
    assert await problems(discord) == ["The bot is not running."]


async def test_a_bot_beats_and_backs_up_unasked_and_the_backup_restores(discord):
    heard = []

    async def hear(request):
        heard.append(request.path)
        return web.Response(status=500)

    monitor = web.ServerRunner(web.Server(hear, access_log=None))
    await monitor.setup()
    try:
        await web.TCPSite(monitor, "127.0.0.1", 0).start()
        address = f"http://127.0.0.1:{monitor.addresses[0][1]}/s3cret"
        await discord.launch(SHUTBOX_HEARTBEAT_URL=address, SHUTBOX_LOG_LEVEL="DEBUG")
        await until(lambda: "SHUTBOX_HEARTBEAT_URL" in discord.log)
    finally:
        await monitor.cleanup()
    assert heard == ["/s3cret"]
    assert "s3cret" not in discord.log

    await until(lambda: list(discord.home.glob("data/backups/*.db")))
    (backup,) = discord.home.glob("data/backups/*.db")
    await player.play_out(discord, ALICE, answer(await discord.slash(ALICE, "shutbox start")))
    assert await run(discord, "restore", backup) == 78
    await discord.kill()
    assert await run(discord, "restore", backup) == 0
    (aside,) = discord.home.glob("data/*.before-restore-*")
    await discord.launch()
    assert query(discord.database, "SELECT count(*) FROM results") == [(0,)]
    assert query(aside, "SELECT count(*) FROM results") == [(1,)]


async def test_export_and_forget_beside_a_bot_and_after_it_is_killed(discord):
    discord.nicknames |= {BOB: "Zelda", CAROL: "Quux"}
    await discord.launch()
    lobby = answer(await discord.slash(ALICE, "shutbox start"))
    for user in (BOB, CAROL):
        await discord.click(user, discord.current(lobby), "Join")
    assert await run(discord, "export", BOB, "out.json") == 0
    assert "Zelda" in (discord.home / "out.json").read_text()
    assert await run(discord, "forget", BOB, "--yes") == 0
    assert query(discord.database, "SELECT user_id FROM seats") == [(ALICE,), (CAROL,)]
    await until(lambda: "Zelda" not in text(discord.current(lobby)))

    await discord.kill()
    assert await run(discord, "forget", CAROL, "--yes") == 0
    assert "Quux" in text(discord.current(lobby))
    await discord.launch()
    await until(lambda: "Quux" not in text(discord.current(lobby)))


async def test_forget_works_beside_a_bot_that_cannot_reach_discord(discord):
    async with Store.open(discord.database) as store:
        await fill(store, 1)
    discord.rest.misbehave = lambda *_: Mishap(status=503)
    bot = await discord.spawn()
    await until(lambda: "Cannot reach Discord" in discord.log)
    assert await run(discord, "forget", 1, "--yes") == 0
    assert query(discord.database, "SELECT user_id FROM seats WHERE user_id") == [(2,)]
    assert await problems(discord) == ["The bot is not connected to Discord."]
    assert bot.returncode is None


async def test_a_bot_that_starts_during_a_command_waits_for_it(discord):
    with closing(lock.take(discord.database, lock.Holder.COMMAND)):
        launching = asyncio.create_task(discord.launch())
        await until(
            lambda: "Waiting for another shutbox command" in discord.log or launching.done()
        )
    await launching
    discord.process.terminate()
    assert await discord.exit_code(discord.process) == STOPPED


async def test_check_warns_a_public_bot_with_no_policy_and_the_bot_links_the_portals(discord):
    portal, policy = discord.rest.application, "https://example.com/privacy"
    for settings, warnings in (
        ({"bot_public": False}, 0),
        ({"bot_public": True}, 1),
        ({"privacy_policy_url": policy}, 1),
    ):
        portal |= settings
        assert await discord.run("check") == 0
        assert discord.log.count("no privacy policy") == warnings
    await discord.launch()
    assert f"({policy})" in text(answer(await discord.slash(ALICE, "shutbox privacy")))
