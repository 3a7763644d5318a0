import asyncio
import logging
import shutil
import socket
import threading
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import web

from bot.console import status
from bot.process import watch
from bot.process.health import Health
from bot.process.watch import Watch
from bot.settings import Settings
from bot.storage.files import backups, copying
from tests.commands import spoil_an_index
from tests.world import DAY, HOUR, SHUT
from tools.wire.standin import until

SECRET = "s3cret-key"


class Bot:
    """All that a `Watch` asks of the app, with a clock that the test moves."""

    def __init__(self, settings, store):
        self.store = store
        self.settings, self.now = settings, datetime(2026, 3, 10, 12, tzinfo=UTC).timestamp()
        self.is_connected = self.can_save = True
        self.tables = self.referee = self.connection = self
        self.client = SimpleNamespace(guilds=[])

    def watch(self, **settings):
        watch = Watch(replace(self.settings, **settings), self.store, lambda: self.now)
        watch.follow(self)
        return watch

    def status(self):
        return status.gather(self.settings, self.now)

    def copies(self):
        return sorted(each.name for each in self.settings.database.parent.glob("backups/*"))

    async def live(self, seconds, work):
        for _ in range(seconds):
            await work()
            self.now += 1


@pytest.fixture
def bot(store, tmp_path, monkeypatch, caplog):
    bot = Bot(Settings(database=tmp_path / "shutbox.db"), store)
    monkeypatch.setattr(watch, "time", SimpleNamespace(monotonic=lambda: bot.now))
    monkeypatch.setattr("cogs.support.routine.TICK_SECONDS", 0.01)
    caplog.set_level(logging.DEBUG, "bot")
    return bot


@pytest.fixture
async def monitor():
    """A push monitor on loopback. With no `status` it never answers."""
    monitor = SimpleNamespace(status=200, heard=[])

    async def hear(request):
        monitor.heard.append(f"{request.method} {request.raw_path}")
        if monitor.status is None:
            await asyncio.Event().wait()
        return web.Response(
            status=200 if request.path == "/sign-in" else monitor.status,
            headers={"Location": "/sign-in"},
        )

    runner = web.ServerRunner(web.Server(hear, access_log=None), shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monitor.url = f"http://127.0.0.1:{runner.addresses[0][1]}/push/{SECRET}?status=up&msg=OK&ping="
    yield monitor
    await runner.cleanup()


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


# The report


async def test_a_quiet_bot_never_looks_frozen_and_a_frozen_one_does_within_a_minute(bot):
    watch = bot.watch()
    for _ in range(12):
        await bot.live(10, watch.report)
        assert bot.status()["healthy"]
    assert bot.status()["uptime_seconds"] == 120
    bot.now += 45
    assert "frozen" in bot.status()["problems"][0]


async def test_trouble_is_reported_at_once_and_a_clock_set_back_is_no_trouble(bot):
    watch = bot.watch()
    await watch.report()
    bot.now -= HOUR
    await watch.report()
    assert bot.status()["healthy"]
    bot.is_connected = False
    await watch.report()
    assert not bot.status()["connected"]


async def test_before_there_is_a_client_it_is_not_connected(bot):
    await Watch(bot.settings, bot.store, lambda: bot.now).report()
    assert bot.status()["problems"] == ["The bot is not connected to Discord."]


async def test_a_report_that_cannot_be_written_is_tried_again_quietly(bot, tmp_path, caplog):
    watch = bot.watch()
    (in_the_way := tmp_path / "shutbox.db.status").mkdir()
    await watch.report()
    in_the_way.rmdir()
    await watch.report()
    assert bot.status()["healthy"] is True
    assert warnings(caplog) == []


# The heartbeat


async def test_the_address_is_fetched_as_written_every_20_seconds(bot, monitor, caplog):
    await bot.live(180, bot.watch(heartbeat_url=monitor.url).beat)
    assert monitor.heard == [f"GET /push/{SECRET}?status=up&msg=OK&ping="] * 9
    assert warnings(caplog) == []


@pytest.mark.parametrize("virtue", ["is_connected", "can_save"])
async def test_it_is_silent_while_unhealthy_and_beats_as_soon_as_all_is_well(bot, monitor, virtue):
    watch = bot.watch(heartbeat_url=monitor.url)
    setattr(bot, virtue, False)
    await bot.live(150, watch.beat)
    assert monitor.heard == []
    setattr(bot, virtue, True)
    await watch.beat()
    assert len(monitor.heard) == 1


async def test_with_no_address_nothing_is_fetched(bot, monkeypatch):
    monkeypatch.setattr(watch, "aiohttp", None)
    await bot.live(2, bot.watch().beat)


async def test_each_spell_of_failure_is_logged_once_and_never_with_the_address(
    bot, monitor, caplog
):
    watch = bot.watch(heartbeat_url=monitor.url)
    for monitor.status, logged in ((404, 1), (500, 1), (200, 1), (302, 2)):
        await bot.live(120, watch.beat)
        assert len(warnings(caplog)) == logged
    assert len(monitor.heard) == 24
    assert "HTTP 404" in warnings(caplog)[0]
    await watch.report()
    shown = caplog.text + str(bot.status()) + str(Health.read(bot.settings.database))
    assert SECRET not in shown
    assert "127.0.0.1" not in shown
    assert bot.status()["healthy"] is True


@pytest.mark.parametrize("fault", ["refused", "silent", "not TLS"])
async def test_a_monitor_that_cannot_be_reached_is_logged_once_without_its_address(
    bot, monitor, caplog, monkeypatch, fault
):
    short = aiohttp.ClientTimeout(0.05)
    monkeypatch.setattr(aiohttp, "ClientTimeout", lambda _: short)
    monitor.status = None
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = {
            "refused": f"http://me:{SECRET}@127.0.0.1:{deaf.getsockname()[1]}/{SECRET}",
            "silent": monitor.url,
            "not TLS": monitor.url.replace("http", "https"),
        }[fault]
        await bot.live(120, bot.watch(heartbeat_url=url).beat)
    (logged,) = [record.getMessage() for record in caplog.records if record.name.startswith("bot")]
    assert "SHUTBOX_HEARTBEAT_URL" in logged
    assert SECRET not in logged
    assert "127.0.0.1" not in logged


async def test_a_monitor_that_hangs_holds_up_neither_the_report_nor_a_stop(bot, monitor):
    monitor.status = None
    async with asyncio.timeout(8), bot.watch(heartbeat_url=monitor.url, backups=0).running():
        await until(lambda: monitor.heard)
        bot.client.guilds.append(object())
        await until(lambda: bot.status()["servers"] == 1)


async def test_an_error_in_one_report_is_logged_once_and_delays_no_later_one(bot, caplog):
    watch, guilds, failures = bot.watch(backups=0), bot.client.guilds, []
    total = watch.answers.total
    watch.answers.total = lambda: total() if failures.append(1) or len(failures) > 2 else 1 / 0
    async with asyncio.timeout(8), watch.running():
        guilds.append(object())
        await until(lambda: bot.status()["servers"] == 1)
    assert [record.levelname for record in caplog.records] == ["ERROR"]


# Backups


async def test_there_is_one_backup_a_day_and_seven_are_kept(bot):
    watch = bot.watch()
    for _ in range(18):
        await watch.back_up()
        bot.now += DAY / 2
    assert bot.copies() == [f"shutbox-daily-2026-03-{day}.db" for day in range(13, 20)]


async def test_a_start_makes_todays_backup_and_goes_on_looking(bot, monkeypatch):
    monkeypatch.setattr(watch, "_FIRST_BACKUP_SECONDS", 0)
    monkeypatch.setattr(watch, "_BACKUP_SECONDS", 0.01)
    async with bot.watch(backups=1).running():
        await until(lambda: bot.copies() == ["shutbox-daily-2026-03-10.db"])
        bot.now += DAY
        await until(lambda: bot.copies() == ["shutbox-daily-2026-03-11.db"])


async def test_zero_makes_no_backups(bot, tmp_path):
    await bot.watch(backups=0).back_up()
    assert not (tmp_path / "backups").exists()


async def test_copies_from_before_backups_were_turned_off_are_kept_and_pointed_out(bot, caplog):
    await bot.watch().back_up()
    bot.now += 30 * DAY
    await bot.watch(backups=0).back_up()
    assert bot.copies() == ["shutbox-daily-2026-03-10.db"]
    (warning,) = warnings(caplog)
    assert "stay until you delete them" in warning


async def test_a_short_disk_is_one_warning_and_a_line_in_status_until_there_is_room(
    bot, caplog, monkeypatch
):
    watch = bot.watch()
    with monkeypatch.context() as short:
        short.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000_000))
        await bot.live(3, watch.back_up)
        await watch.report()
        (warning,) = warnings(caplog)
        assert "skipped" in warning
        assert "50 MB" in warning
        assert bot.copies() == []
        assert "skipped" in status.screen(bot.status())
        assert bot.status()["healthy"] is True
    await watch.back_up()
    await watch.report()
    assert len(bot.copies()) == 1
    assert bot.status()["backup_trouble"] is None


@pytest.fixture
def held_copy(monkeypatch):
    """Holds each backup after its first page, until the test lets it go."""
    held = SimpleNamespace(
        begun=threading.Event(), let_go=threading.Event(), ended=threading.Event()
    )

    def back_up(database, today, kept, is_wanted):
        def wait_and_ask():
            held.begun.set()
            assert held.let_go.wait(30)
            return is_wanted()

        try:
            backups.back_up(database, today, kept, wait_and_ask)
        finally:
            held.ended.set()

    monkeypatch.setattr(copying, "_PAGES_PER_STEP", 1)
    monkeypatch.setattr(watch, "back_up", back_up)
    yield held
    held.let_go.set()


async def test_a_stop_abandons_the_copy_under_way_and_leaves_nothing(
    bot, held_copy, monkeypatch, caplog
):
    monkeypatch.setattr(watch, "_FIRST_BACKUP_SECONDS", 0)
    async with bot.watch().running():
        await until(held_copy.begun.is_set)
    held_copy.let_go.set()
    await until(held_copy.ended.is_set)
    assert bot.copies() == []
    assert warnings(caplog) == []


async def test_no_move_waits_for_a_backup(world, held_copy):
    copying = asyncio.create_task(world.watch.back_up())
    await until(held_copy.begun.is_set)
    await world.solo(world.ada, SHUT)
    assert world.query("SELECT score FROM results") == [(0,)]
    assert not copying.done()
    held_copy.let_go.set()
    await copying
    assert len(backups.own_copies(world.settings.database)) == 1


async def is_judged_well(bot, watch, monitor):
    """Return what `status` says a minute on, having checked that the heartbeat agrees."""
    beats = len(monitor.heard)
    bot.now += 60
    await watch.report()
    await watch.beat()
    is_healthy = bot.status()["healthy"]
    assert (len(monitor.heard) > beats) == is_healthy, "The heartbeat and the status disagree."
    return is_healthy


async def test_two_days_with_no_backup_are_ill_health_across_restarts(bot, monitor, tmp_path):
    await bot.watch().back_up()
    (folder := tmp_path / "backups").rename(tmp_path / "unmounted")
    folder.touch()
    for hours, is_well in ((47, True), (2, False), (1, False)):
        bot.now += hours * HOUR
        await (watch := bot.watch(heartbeat_url=monitor.url)).back_up()
        assert await is_judged_well(bot, watch, monitor) == is_well
    assert bot.status()["last_backup"] == "2026-03-10 12:00 UTC"
    folder.unlink()
    await watch.back_up()
    assert await is_judged_well(bot, watch, monitor)


async def test_so_are_two_days_in_which_none_was_ever_made(bot, monitor, tmp_path):
    (tmp_path / "backups").touch()
    for is_well in (True, False):
        await (watch := bot.watch(heartbeat_url=monitor.url)).back_up()
        assert await is_judged_well(bot, watch, monitor) == is_well
        bot.now += 2 * DAY


async def test_a_clock_that_leaps_pushes_no_backup_out(bot):
    watch = bot.watch(backups=1)
    for leap in (0, 365 * DAY, -365 * DAY):
        bot.now += leap
        await watch.back_up()
        assert "shutbox-daily-2026-03-10.db" in bot.copies()
    assert len(bot.copies()) == 1


@pytest.mark.parametrize("table", ["games", "results", "totals", "exclusions"])
async def test_damage_is_ill_health_until_it_is_mended(bot, monitor, store, table):
    watch = bot.watch(heartbeat_url=monitor.url)
    page = await store.database.value("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
    await store.database.empty_log()
    sound = bot.settings.database.read_bytes()[(page - 1) * 4096 : page * 4096]
    for content, is_well in ((bytes(4096), False), (bytes(4096), False), (sound, True)):
        with bot.settings.database.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(content)
        await store.notes.set("up_at", str(bot.now))
        await watch.look_for_damage()
        assert await is_judged_well(bot, watch, monitor) == is_well


async def test_damage_that_only_the_backups_check_finds_is_ill_health_at_once(bot, monitor):
    spoil_an_index(bot.settings.database)
    await (watch := bot.watch(heartbeat_url=monitor.url)).back_up()
    assert not await is_judged_well(bot, watch, monitor)
