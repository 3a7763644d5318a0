"""These commands work on the database, with no token and no Discord. Each returns its exit code."""

import asyncio
import json
import os
import shutil
import sys
import tempfile
import time
from argparse import Namespace
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from bot import logs, settings
from bot.console import exit_codes
from bot.console.status import duration, gather, screen, written_time
from bot.settings import Settings
from bot.storage.errors import DatabaseInUse, UnusableDatabase
from bot.storage.export import count_records, stream_player
from bot.storage.files import copying, deletions, lock, paths
from bot.storage.files.backups import is_spare
from bot.storage.files.inspection import is_erased, next_game_id, require_database
from bot.storage.files.lock import Holder
from bot.storage.files.paths import beside
from bot.storage.files.restore import put_back
from bot.storage.store import Store
from bot.tables.erasure import finish_erasures

_COUNTED = {
    "games": "Games of any kind",
    "boxes": "Rounds on the leaderboards",
    "dailies": "Daily boxes",
    "puzzles": "Daily puzzles",
}
"""These are the sections of a player's data that `forget` counts before it asks."""


def status(options: Namespace) -> int:
    facts = gather(_settings(), time.time())
    print(json.dumps(facts, indent=2) if options.json else screen(facts))
    return 0 if facts["healthy"] else exit_codes.UNAVAILABLE


def backup(options: Namespace) -> int:
    require_database(source := _settings().database)
    try:
        target = _target(source, options, f"shutbox-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.db")
        copying.copy(source, beside(target))
    except OSError as error:
        return fail(f"Cannot write {options.file}: {error.strerror}.", exit_codes.CANNOT_CREATE)
    except UnusableDatabase as error:
        return fail(str(error), exit_codes.CANNOT_CREATE)
    print(f"Backed up {source} to {target}")
    return 0


def restore(options: Namespace) -> int:
    path = _settings().database
    now = time.time()
    if _is_part_of(path, options.file):
        return fail(
            f"{options.file} is part of the live database. Name a backup.", exit_codes.CONFIG
        )
    done = put_back(options.file, path, now)
    age = duration(max(now - done.as_of, 0))
    print(
        f"Restored {options.file} to {path}.\n"
        f"Games: {done.games:,}. Players: {done.players:,}. Servers and chats: "
        f"{done.communities:,}.\n"
        f"It is {age} old, and knows of nothing after {written_time(done.as_of)}."
    )
    if (listed := deletions.file_for(path)).exists():
        print(f"Players who are listed in {listed.name} stay deleted.")
    else:
        print(
            f"If another machine has a {listed.name}, put it beside the database before you start "
            "the bot."
        )
    if done.old_database:
        print(f"The old database is now {done.old_database}. The bot deletes it after 30 days.")
    return 0


def export(options: Namespace) -> int:
    async def write(file: IO[bytes]) -> None:
        async with aclosing(stream_player(path, options.user)) as pieces:
            async for piece in pieces:
                file.write(piece.encode())

    if not _holdings(path := _settings().database, options.user):
        return _unknown(options.user)
    try:
        target = _target(path, options, f"shutbox-{options.user}.json")
        real = beside(target)  # if it is a link, the file that it leads to is replaced
        real.parent.mkdir(parents=True, exist_ok=True)
        # This file has no name, so a kill during the long read leaves nobody's data behind.
        with tempfile.TemporaryFile(dir=real.parent) as draft:
            asyncio.run(write(draft))
            draft.seek(0)
            _replace(real, draft)
    except OSError as error:
        return fail(f"Cannot write {options.file}: {error.strerror}.", exit_codes.CANNOT_CREATE)
    print(f"Wrote all that is stored about user {options.user} to {target}")
    return 0


def forget(options: Namespace) -> int:
    loaded = _settings()
    path = loaded.database
    if not (held := _holdings(path, options.user)):
        return _unknown(options.user)
    print(
        f"This takes user {options.user} out of any game in play, in every server and chat.\n"
        "It deletes their name and all else that is stored about them, including:"
    )
    for section, words in _COUNTED.items():
        print(f"  {words}: {held.get(section, 0):,}")
    print("Their daily scores stay with no name or id, so that nobody else loses points.")
    print("This cannot be undone.")
    if not options.yes:
        print("Delete? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            return fail(
                "\nNothing was deleted. To delete without being asked, add --yes.",
                exit_codes.DECLINED,
            )
    deletions.add(
        path, request_id := -time.time_ns(), options.user, next_game_id(path, time.time())
    )
    print("The request is recorded, and will be finished even if you stop this.", flush=True)
    while not asyncio.run(_finish_erasures(loaded)) and not is_erased(path, request_id):
        time.sleep(0.2)
    print(
        "Deleted. Backups keep the data until they are replaced, and a restore here deletes it "
        "again."
    )
    return 0


def fail(message: str, code: int) -> int:
    print(message, file=sys.stderr)
    return code


def _settings() -> Settings:
    logs.set_up("WARNING")
    return settings.load(os.environ, Path.cwd(), needs_token=False)


def _holdings(path: Path, user_id: int) -> dict[str, int]:
    if beside(path, ".lock").exists():
        with suppress(DatabaseInUse):
            lock.take(path, Holder.COMMAND).close()  # which waits for a restore to end
    require_database(path)
    return asyncio.run(count_records(path, user_id))


async def _finish_erasures(loaded: Settings) -> bool:
    """Carry out the recorded deletions.

    Return False if a bot is running, which does that itself.
    """
    with suppress(DatabaseInUse):
        async with Store.open(loaded.database, Holder.COMMAND) as store:
            await finish_erasures(store, loaded)
        return True
    return False


def _replace(target: Path, content: IO[bytes]) -> None:
    """Write a private file. Whatever had its name stays whole until the new one is."""
    copying.discard_partial_copies(target)
    partial = copying.partial_name(target)
    partial.touch(mode=0o600)
    try:
        with partial.open("wb") as file:
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _unknown(user_id: int) -> int:
    return fail(f"User {user_id} is unknown: nothing is stored about them.", exit_codes.NO_USER)


def _is_part_of(database: Path, file: Path) -> bool:
    return beside(file) in [
        deletions.file_for(database),
        *(beside(database, part) for part in paths.PARTS),
    ]


def _target(database: Path, options: Namespace, usual_name: str) -> Path:
    """Return the file that a command should write, or refuse it.

    In a folder it has its usual name.
    """
    target = Path(options.file)
    if options.file.endswith(("/", os.sep)) or target.is_dir():
        target /= usual_name
    if _is_part_of(database, target) or is_spare(database, beside(target)):
        raise OSError(0, "that name is kept for a part of the live database. Name another file")
    with suppress(FileNotFoundError):
        if target.stat().st_nlink > 1 or not target.is_file():
            raise OSError(
                0, "it is a pipe, a device or a file with a second name. Name a plain file"
            )
        if not options.overwrite:
            raise OSError(0, "it exists. Name another file, or add --overwrite")
    return target
