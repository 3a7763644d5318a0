"""The commands that work on the database, with no token and no Discord. Each returns its exit code."""

import asyncio
import json
import os
import stat
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import aclosing, suppress
from pathlib import Path
from typing import TextIO

from bot import logs, settings
from bot.console import exit_codes
from bot.console.status import duration, gather, screen, written_time
from bot.settings import Settings
from bot.storage import files, schema
from bot.storage.database import Database
from bot.storage.erasure import Erasures, Scope
from bot.storage.errors import DatabaseInUse, UnusableDatabase
from bot.storage.export import count_records, stream_player
from bot.storage.files import beside
from bot.storage.inspection import require_database
from bot.storage.lock import Holder
from bot.storage.restore import put_back
from bot.storage.store import Store
from bot.tables.erasure import finish_erasures


def status(options: Namespace) -> int:
    facts = gather(_settings(), time.time())
    print(json.dumps(facts, indent=2) if options.json else screen(facts))
    return 0 if facts["healthy"] else exit_codes.UNAVAILABLE


def backup(options: Namespace) -> int:
    source, target = _settings().database, options.file
    require_database(source)
    try:
        if objection := _objection(source, target, options.overwrite):
            return fail(objection, exit_codes.CANNOT_CREATE)
        files.copy(source, target)
    except OSError as error:
        return fail(f"Cannot write {target}: {error.strerror}.", exit_codes.CANNOT_CREATE)
    except UnusableDatabase as error:
        return fail(str(error), exit_codes.CANNOT_CREATE)
    print(f"Backed up {source} to {target}")
    return 0


def restore(options: Namespace) -> int:
    path, now = _settings().database, time.time()
    if _is_part_of(path, options.file):
        return fail(f"{options.file} is part of the live database. Name a backup.", exit_codes.CONFIG)
    done = put_back(options.file, path, now)
    age, ended = duration(max(now - done.as_of, 0)), written_time(done.as_of)
    print(
        f"Restored {options.file} to {path}.\n"
        f"Games: {done.games:,}. Players: {done.players:,}. Servers and chats: {done.communities:,}.\n"
        f"It is {age} old, and knows of nothing after {ended}.\n"
        "Players who were deleted since then are back. Delete them again with shutbox forget."
    )
    if skipped := done.skipped_posts:
        print(f"Today's daily post may have gone out already, so it is skipped. Servers: {skipped:,}.")
    if done.old_database:
        print(f"The old database is now {done.old_database}. Delete it once all is well.")
    return 0


def export(options: Namespace) -> int:

    path, target = _settings().database, options.file
    if not asyncio.run(holdings(path, options.user)):
        return _unknown(options.user)
    try:
        if objection := _objection(path, target, options.overwrite):
            return fail(objection, exit_codes.CANNOT_CREATE)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:  # so that it appears whole
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with draft.open("w", encoding="utf-8") as file:
                asyncio.run(_export(path, options.user, file))
            draft.replace(target)
    except OSError as error:
        return fail(f"Cannot write {target}: {error.strerror}.", exit_codes.CANNOT_CREATE)
    print(f"Wrote all that is stored about user {options.user} to {target}")
    return 0


def forget(options: Namespace) -> int:

    loaded = _settings()
    if not (held := asyncio.run(holdings(loaded.database, options.user))):
        return _unknown(options.user)
    print(f"This deletes user {options.user} from every server and chat, and takes them out of any game:")
    print("\n".join(f"  {name.replace('_', ' ')}: {count:,}" for name, count in held.items()))
    print("Their daily scores stay, with no name or id. It cannot be undone.")
    if not options.yes:
        print("Delete? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            return fail(
                "\nNothing was deleted. To delete without being asked, add --yes.", exit_codes.DECLINED
            )
    recorded = "The request is recorded, and will be finished even if you stop this."
    asyncio.run(erase_player(loaded, options.user, lambda: print(recorded, flush=True)))
    print("Deleted. Backups keep the data until they are replaced.")
    return 0


def fail(message: str, code: int) -> int:
    print(message, file=sys.stderr)
    return code


def _settings() -> settings.Settings:
    logs.set_up("WARNING")
    return settings.load(os.environ, Path.cwd(), needs_token=False)


def _unknown(user_id: int) -> int:
    return fail(f"User {user_id} is unknown: nothing is stored about them.", exit_codes.NO_USER)


def _is_part_of(database: Path, file: Path) -> bool:
    return beside(file) in [beside(database, part) for part in files.PARTS]


def _objection(source: Path, target: Path, overwrite: bool) -> str | None:
    try:
        is_folder = stat.S_ISDIR(target.stat().st_mode)
    except FileNotFoundError:
        is_folder, overwrite = False, True
    if _is_part_of(source, target):
        return f"{target} is part of the live database. Name another file."
    if is_folder:
        return f"{target} is a folder. Name a file inside it."
    return None if overwrite else f"{target} exists. Name another file, or add --overwrite."


async def holdings(path: Path, user_id: int) -> dict[str, int]:
    """How many records of each sort are stored about a player. Empty if the id is unknown."""
    if require_database(path) < len(schema.migrations()) or files.is_backup(path):
        try:
            async with Store.open(path, Holder.COMMAND):  # which upgrades it, and notes a restore
                pass
        except DatabaseInUse:
            raise UnusableDatabase(
                f"An older version of the bot is running on {path}.\nRestart it, then try again."
            ) from None
    async with Database.visit(path) as database:
        return await count_records(database, user_id)


async def _export(path: Path, user_id: int, file: TextIO) -> None:
    async with Database.visit(path) as database, aclosing(stream_player(database, user_id)) as pieces:
        async for piece in pieces:
            file.write(piece)


async def erase_player(
    loaded: Settings, user_id: int, on_recorded: Callable[[], None] = lambda: None
) -> None:
    """Record the deletion, and wait for the bot to do it. With no bot, do it here."""
    async with Database.visit(loaded.database) as database:
        await Erasures(database).record(request_id := -time.time_ns(), Scope(user_id=user_id))
    on_recorded()
    while True:
        with suppress(DatabaseInUse):
            async with Store.open(loaded.database, Holder.COMMAND) as store:
                await finish_erasures(store, loaded)
        async with Database.visit(loaded.database) as database:
            if request_id not in await Erasures(database).unfinished():
                return
        await asyncio.sleep(0.5)
