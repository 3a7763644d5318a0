import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.storage.database import snapshot
from bot.storage.errors import DatabaseInUse, UnusableDatabase
from bot.storage.files import lock
from bot.storage.files.lock import Holder, is_held_by_a_bot, take
from bot.storage.store import Store
from tests.windows import AWKWARD_NAME, needs_links
from tools.wire.standin import until


@pytest.fixture
def path(tmp_path):
    return tmp_path / AWKWARD_NAME


@pytest.fixture
def pauses(monkeypatch):
    """Gains an entry each time that `take` finds itself kept waiting."""
    pauses, sleep = [], lock.time.sleep

    class Time:
        @staticmethod
        def sleep(seconds):
            pauses.append(seconds)
            sleep(0.001)

    monkeypatch.setattr(lock, "time", Time)
    return pauses


async def start(path):
    async with Store.open(path):
        return is_held_by_a_bot(path)


def test_only_a_bot_counts_as_running_and_only_while_it_holds_on(path):
    assert not is_held_by_a_bot(path)
    assert list(path.parent.iterdir()) == []
    for holder in Holder:
        with closing(take(path, holder)):
            assert is_held_by_a_bot(path) == (holder is Holder.BOT)
        assert not is_held_by_a_bot(path)


@pytest.mark.parametrize("second", Holder)
@needs_links
def test_nobody_gets_in_beside_a_bot_even_by_another_name(path, second):
    (link := path.with_name("link.db")).symlink_to(path)
    with closing(take(path, Holder.BOT)):
        for name in (path, link):
            with pytest.raises(DatabaseInUse, match="already running"):
                take(name, second)


@pytest.mark.parametrize("second", Holder)
async def test_a_command_is_waited_for_and_a_long_wait_is_logged_once(path, second, pauses, caplog):
    with closing(take(path, Holder.COMMAND)):
        waiting = asyncio.create_task(asyncio.to_thread(take, path, second))
        await until(lambda: len(pauses) > 50 or waiting.done())
        assert not waiting.done()
    (await waiting).close()
    assert caplog.text.count("Waiting for another shutbox command") == 1


async def test_a_bot_starts_while_status_is_looking_at_the_lock(path, pauses):
    take(path, Holder.BOT).close()
    with closing(sqlite3.connect(f"{path}.lock")) as status:
        status.executescript("BEGIN; SELECT * FROM sqlite_master")
        starting = asyncio.create_task(start(path))
        await until(lambda: pauses or starting.done())
    assert await starting


async def test_a_bot_starts_while_an_export_is_reading(path):
    await start(path)
    async with snapshot(path) as export:
        await export.execute_fetchall("SELECT * FROM notes")
        assert await start(path)


async def test_a_bot_starts_once_forget_has_finished_deleting(path, pauses):
    async with Store.open(path, Holder.COMMAND):
        starting = asyncio.create_task(start(path))
        await until(lambda: pauses or starting.done())
    assert await starting


def test_a_lock_that_cannot_be_used_is_named(path):
    path.with_name(f"{path.name}.lock").write_text("dear diary\n" * 100)
    with pytest.raises(UnusableDatabase, match=r"Cannot lock .*\.lock"):
        take(path, Holder.BOT)
