import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.settings import Settings
from bot.storage.errors import NotSaved
from bot.storage.files import deletions
from bot.storage.store import Store
from bot.tables.erasure import Eraser, finish_erasures
from tests.commands import query, shutbox
from tests.released.reading import FOLDER
from tests.storage.history import fill
from tests.windows import is_private, lacks
from tests.world import DAY, SHUT, STUCK_ON_11, STUCK_ON_43, assert_gone, buttons, text
from tools.wire.payloads import ALICE
from tools.wire.release import RELEASES
from tools.wire.standin import until


@pytest.fixture
async def path(tmp_path):
    """User 1 has played 6 games, and 2 of them against user 2."""
    async with Store.open(made := tmp_path / "data" / "shutbox.db") as store:
        await fill(store, 2)
    return made


def seated(path):
    return [
        user
        for (user,) in query(path, "SELECT DISTINCT user_id FROM seats WHERE user_id ORDER BY 1")
    ]


@pytest.mark.parametrize("typed", ["y\n", "YES\n", " yes \r\n"])
def test_forget_says_what_it_will_delete_and_asks(path, typed):
    ran = shutbox(path, "forget", 1, typed=typed)
    before, after = ran.said.split("Delete? [y/N] ")
    assert "Rounds on the leaderboards: 4\n" in before
    assert "Games of any kind: 6\n" in before
    assert ran.code == 0
    assert "cannot be undone" in before
    assert "Backups keep" in after
    assert seated(path) == [2]


@pytest.mark.parametrize("typed", ["", "\n", "n\n", "yesterday\n"])
def test_anything_but_yes_deletes_nothing_now_or_later(path, typed):
    ran = shutbox(path, "forget", 1, typed=typed)
    assert ran.code == 1
    assert "Nothing was deleted" in ran.said
    assert "--yes" in ran.said
    assert seated(path) == [1, 2]
    assert query(path, "SELECT * FROM erasures") == []


def test_yes_asks_nothing_and_a_second_time_the_id_is_unknown(path):
    ran = shutbox(path, "forget", "<@1>", "--yes")
    assert ran.code == 0
    assert "?" not in ran.said
    assert seated(path) == [2]
    assert query(path, "SELECT user_id FROM erasures") == [(None,)]
    assert shutbox(path, "forget", 1, "--yes").code == 67


COMMANDS = pytest.mark.parametrize(
    ("command", "last"), [("export", "out.json"), ("forget", "--yes")]
)


@COMMANDS
@pytest.mark.parametrize(
    "user", ["", "ada", "@ada", "0", "1.0", "1 2", "１", "<@&1>", "<#1>", str(1 << 63)]
)
def test_a_malformed_id_says_so_and_how_to_find_one(tmp_path, command, last, user):
    ran = shutbox(tmp_path / "shutbox.db", command, user, last)
    assert ran.code == 2
    assert "not a Discord user id" in ran.said
    assert "Copy User ID" in ran.said


@COMMANDS
def test_an_unknown_id_says_so(path, command, last):
    ran = shutbox(path, command, (1 << 63) - 1, last)
    assert ran.code == 67
    assert "is unknown" in ran.said
    assert seated(path) == [1, 2]
    assert not path.with_name("out.json").exists()


@COMMANDS
def test_in_the_wrong_folder_it_says_so_and_makes_nothing(tmp_path, command, last):
    ran = shutbox(tmp_path / "data" / "shutbox.db", command, 1, last)
    assert ran.code == 78
    assert "There is no database" in ran.said
    assert list(tmp_path.iterdir()) == []


@COMMANDS
@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_it_works_on_a_database_from_each_release(tmp_path, command, last, release):
    shutil.copy(
        Path(__file__).parents[1] / f"released/{release}.db", path := tmp_path / "shutbox.db"
    )
    assert shutbox(path, command, ALICE, last).code == 0
    assert (ALICE in seated(path)) == (command == "export")


def test_an_export_is_private_and_overwrites_nothing_unasked(path, tmp_path):
    file = tmp_path / "new folder" / "out.json"
    assert shutbox(path, "export", 1, file).code == 0
    assert list(file.parent.iterdir()) == [file]
    assert is_private(file)
    for target in ([file], [path, "--overwrite"], [file / "inside.json"]):
        assert shutbox(path, "export", 2, *target).code == 73
    assert json.loads(file.read_bytes())["user_id"] == "1"
    assert seated(path) == [1, 2]
    assert shutbox(path, "export", 2, file, "--overwrite").code == 0
    assert json.loads(file.read_bytes())["user_id"] == "2"


@pytest.mark.parametrize(
    "trouble",
    [NotSaved("the disk is full"), KeyboardInterrupt()],
    ids=["full disk", "Ctrl-C"],
)
class TestADeletionCutShort:
    @pytest.fixture
    def ran(self, path, trouble, monkeypatch):
        async def fail(*_):
            raise trouble

        with monkeypatch.context() as patched:
            patched.setattr(Eraser, "erase", fail)
            return shutbox(path, "forget", 1, "--yes")

    def test_is_not_called_done_and_can_be_run_again(self, path, ran):
        assert ran.code in (78, 130)
        assert "Deleted." not in ran.said
        assert shutbox(path, "forget", 1, "--yes").code == 0
        assert seated(path) == [2]
        assert query(path, "SELECT * FROM erasures WHERE done_at IS NULL") == []

    def test_says_that_it_is_recorded(self, ran):
        assert "recorded" in ran.said


# Beside the real bot


@pytest.fixture
def zelda(world):
    return world.member("Zelda Qüux 🎲")


async def forget_while_running(world, user):
    path = world.settings.database
    command = asyncio.create_task(asyncio.to_thread(shutbox, path, "forget", user.id, "--yes"))
    await until(lambda: deletions.listed(path) or command.done())
    await world.wait(10)
    assert (await command).code == 0


async def forget_while_stopped(world, user):
    await world.stop()
    assert (
        await asyncio.to_thread(shutbox, world.settings.database, "forget", user.id, "--yes")
    ).code == 0
    assert_gone(world, user)
    world.skew += DAY
    await world.start()
    await world.wait(5)


EITHER_WAY = pytest.mark.parametrize("forget", [forget_while_running, forget_while_stopped])


async def test_an_export_is_the_buttons_download_byte_for_byte(world, zelda, tmp_path):
    table = await world.group(world.bob, zelda)
    await world.turn(world.bob, table, STUCK_ON_11)
    await world.turn(zelda, table, STUCK_ON_43)
    await world.play_out(zelda, await world.slash(zelda, "daily"))
    await world.slash(zelda, "start")
    answer = await world.click(zelda, await world.slash(zelda, "privacy"), "Download my data")
    download = await answer.attachments[0].read()
    assert zelda.name.encode() in download
    await asyncio.to_thread(shutbox, world.settings.database, "export", zelda.id, "running.json")
    await world.stop()
    await asyncio.to_thread(shutbox, world.settings.database, "export", zelda.id, "stopped.json")
    await world.start()
    assert [(tmp_path / name).read_bytes() for name in ("running.json", "stopped.json")] == [
        download
    ] * 2


@EITHER_WAY
async def test_a_player_is_taken_from_a_table_which_is_redrawn_and_goes_on(world, zelda, forget):
    await world.solo(zelda, SHUT)
    await world.play_out(zelda, await world.slash(zelda, "daily"))
    table = await world.group(zelda, world.bob, world.cy)
    await forget(world, zelda)
    assert_gone(world, zelda)
    assert "Zelda" not in text(table)
    assert "Bob's turn" in text(table)
    await world.turn(world.bob, table, STUCK_ON_11)
    assert "🏆 Bob" in text(await world.turn(world.cy, table, STUCK_ON_43))


@EITHER_WAY
async def test_a_player_is_taken_from_a_party_which_is_redrawn_and_goes_on(world, zelda, forget):
    board = await world.slash(zelda, "party", rounds=1)
    await world.turn(zelda, await world.click(zelda, board, "Play"), STUCK_ON_43)
    bob = await world.click(world.bob, board, "Play")
    await world.wait(5)
    assert "Zelda" in text(board)
    await forget(world, zelda)
    await world.wait(5)
    assert_gone(world, zelda)
    assert "Zelda" not in text(board)
    assert "Play" in buttons(board)
    await world.turn(world.bob, bob, STUCK_ON_11)
    await world.wait(5)
    assert "Bob · scored 11" in text(board)


@pytest.mark.parametrize("game", ["lobby", "solo", "duel"])
@pytest.mark.parametrize(
    "forget",
    [
        forget_while_running,
        pytest.param(
            forget_while_stopped,
        ),
    ],
)
async def test_a_table_that_the_deletion_ends_is_redrawn(world, zelda, forget, game):
    table = await (world.group(world.bob, zelda) if game == "duel" else world.slash(zelda, "start"))
    if game == "duel":
        await world.turn(world.bob, table, STUCK_ON_11)
    if game == "solo":
        world.dice.load((6, 3))
        await world.click(zelda, table, "Start")
    assert "Zelda" in text(table)
    await forget(world, zelda)
    assert "Zelda" not in text(table)


async def test_beside_a_bot_forget_writes_nothing_to_the_database_and_waits_until_it_is_done(path):
    async with Store.open(path) as store:
        changes = await store.database.value("PRAGMA data_version")
        command = asyncio.create_task(asyncio.to_thread(shutbox, path, "forget", 1, "--yes"))
        await until(lambda: deletions.listed(path) or command.done())
        await asyncio.wait([command], timeout=0.5)
        assert not command.done()
        assert await store.database.value("PRAGMA data_version") == changes
        await finish_erasures(store, Settings())
        assert (await command).code == 0
        assert seated(path) == [2]


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_a_declined_forget_and_an_export_upgrade_nothing(tmp_path, release):
    shutil.copy(FOLDER / f"{release}.db", path := tmp_path / "shutbox.db")
    before = path.read_bytes()
    assert shutbox(path, "forget", ALICE, typed="n").code == 1
    assert shutbox(path, "export", ALICE, "out.json").code == 0
    assert path.read_bytes() == before
    assert sorted(each.name for each in tmp_path.iterdir()) == ["out.json", "shutbox.db"]


@lacks("files without a name. There the system deletes it when its process ends")
def test_an_export_has_no_file_with_a_name_while_it_is_being_read(path, tmp_path, monkeypatch):
    seen = []

    async def look(*_):
        yield "{"
        seen.extend((tmp_path / "out").rglob("*"))
        yield "}"

    monkeypatch.setattr("bot.console.data.stream_player", look)
    assert shutbox(path, "export", 1, tmp_path / "out" / "1.json").code == 0
    assert seen == []


KILLED_EXPORT = """
import os, shutil, sys
from bot import cli
from bot.console import data

async def read_a_little(*_):
    yield "{"
    os._exit(9)

def copy_a_little(source, target):
    target.write(source.read(1))
    target.flush()
    os._exit(9)

if sys.argv[1] == "reading":
    data.stream_player = read_a_little
else:
    shutil.copyfileobj = copy_a_little
cli.main(["export", "1", "out/1.json", "--overwrite"])
"""


@pytest.mark.parametrize("doing", ["reading", "writing"])
def test_an_export_that_is_killed_leaves_the_old_file_and_the_next_clears_up(path, doing):
    (old := path.parent / "out" / "1.json").parent.mkdir()
    old.write_text("precious")
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_EXPORT, doing],
        cwd=path.parent,
        env=os.environ | {"SHUTBOX_DATABASE": str(path)},
    )
    assert killed.returncode == 9
    assert old.read_text() == "precious"
    assert shutbox(path, "export", 1, old, "--overwrite").code == 0
    assert list(old.parent.iterdir()) == [old]
    assert json.loads(old.read_bytes())["user_id"] == "1"


WRITERS = pytest.mark.parametrize("command", [("backup",), ("export", 1)], ids=lambda each: each[0])


@WRITERS
def test_a_path_that_ends_in_a_slash_is_a_folder(path, command):
    ran = shutbox(path, *command, "saves/")
    (made,) = (path.parent / "saves").iterdir()
    assert ran.code == 0
    assert made.name in ran.said


@WRITERS
@lacks("pipes as files")
def test_overwrite_writes_through_a_link_and_refuses_a_pipe(path, tmp_path, command):
    (real := tmp_path / "real").write_text("stale")
    (link := tmp_path / "link").symlink_to(real)
    os.mkfifo(pipe := tmp_path / "pipe")
    assert [shutbox(path, *command, each, "--overwrite").code for each in (link, pipe)] == [0, 73]
    assert link.is_symlink()
    assert real.stat().st_size > 100
    assert pipe.is_fifo()


@WRITERS
@pytest.mark.parametrize("name", ["shutbox.db.format-3.backup", "deleted-from-shutbox.txt"])
def test_it_takes_no_name_that_the_bot_would_delete_or_read(path, command, name):
    assert shutbox(path, *command, name).code == 73
    assert not path.with_name(name).exists()
