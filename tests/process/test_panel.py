"""The steps for a hosting panel in docs/hosting.md, with only files, Start, Stop and a console."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from bot import __version__
from tests.windows import needs_signals
from tools.wire import player
from tools.wire.messages import EPHEMERAL, text
from tools.wire.payloads import ALICE, BOB, CHANNEL, TOKEN
from tools.wire.release import RELEASES
from tools.wire.standin import answer, until

ROOT = Path(__file__).parents[2]
DAY = 86_400
NOON = 1_900_000_000 // DAY * DAY + DAY // 2
POST_CHANNEL = CHANNEL + 1
STEPS = (ROOT / "docs/hosting.md").read_text("utf-8").split("## A hosting panel")[1]
UPLOADS = re.findall("`(.+?)`", re.search(r"\d\. Upload (.*)", STEPS)[1])

pytestmark = needs_signals


class Panel:
    def __init__(self, discord):
        self.discord, self.top, self.data = discord, discord.home, discord.home / "data"
        discord.command = [sys.executable, "main.py"]
        discord.set_clock(NOON)

    def install(self, source=ROOT):
        self.upload(source)
        # An older release would take the stand-in's quick presses for double taps.
        (self.top / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\nSHUTBOX_RATE_LIMIT=0\n")

    def upload(self, source):
        for name in UPLOADS:
            copy = shutil.copytree if (source / name).is_dir() else shutil.copy
            copy(source / name, self.top / name)

    def upgrade(self):
        for name in ("bot", "cogs"):
            shutil.rmtree(self.top / name)
        self.upload(ROOT)

    def restore(self, backup):
        (old := self.data / "old").mkdir()
        for name in ("shutbox.db", "shutbox.db-wal", "shutbox.db-shm"):
            if (self.data / name).exists():
                (self.data / name).rename(old / name)
        shutil.copy(backup, self.data / "shutbox.db")

    async def start(self):
        """Return what the console shows. The token comes from .env alone."""
        before = len(self.discord.log)
        await self.discord.launch(DISCORD_TOKEN="")
        await until(lambda: "Logged in as" in self.discord.log[before:])
        return self.discord.log[before:]

    async def stop(self, how="terminate"):
        getattr(self.discord.process, how)()
        await self.discord.exit_code(self.discord.process)

    async def download_tomorrows_backup(self, folder):
        await self.stop()
        self.discord.set_clock(self.discord.now + DAY)
        await self.start()
        backups = self.data / "backups"
        await until((backups / f"shutbox-daily-{self.discord.today}.db").exists)
        return shutil.copy(max(backups.glob("*.db")), folder)

    async def open_a_game(self, user):
        lobby = answer(await self.discord.slash(user, "shutbox start"))
        return answer(await self.discord.click(user, lobby, "Start"))

    async def play(self, user):
        await player.play_out(self.discord, user, await self.open_a_game(user))

    async def leaderboard(self):
        return player.played(answer(await self.discord.slash(ALICE, "shutbox leaderboard")))


@pytest.fixture
def panel(discord):
    return Panel(discord)


@pytest.fixture(scope="module")
def version_1_3(tmp_path_factory):
    (release,) = [each for each in RELEASES if each.format == 4]
    return release.unpack(tmp_path_factory.mktemp("zip"))


EITHER_STOP = pytest.mark.parametrize("how", ["terminate", "kill"])
"""Some panels' Stop button kills the process."""


@EITHER_STOP
async def test_an_install_shows_the_invite_link_and_keeps_its_scores_in_data(panel, how):
    panel.install()
    console = await panel.start()
    assert re.search(r"Logged in as .*https://discord.com/oauth2/authorize", console)
    assert "There was no database" in console
    await panel.play(ALICE)
    await panel.stop(how)
    assert (panel.data / "shutbox.db").exists()
    assert "There was no database" not in await panel.start()
    assert await panel.leaderboard() == {ALICE: 1}


async def test_a_persistent_volume_outlives_a_wiped_disk(panel, tmp_path):
    panel.install()
    with (panel.top / ".env").open("a") as settings:
        settings.write(f"SHUTBOX_DATABASE={tmp_path / 'shutbox.db'}\n")
    await panel.start()
    await panel.play(ALICE)
    await panel.stop()
    assert not panel.data.exists()
    assert "There was no database" not in await panel.start()
    assert await panel.leaderboard() == {ALICE: 1}


@EITHER_STOP
async def test_an_upgrade_from_1_3_keeps_scores_and_games_in_play(panel, version_1_3, how):
    panel.install(version_1_3)
    assert "Starting Shut the Box 1.3.0" in await panel.start()
    await panel.play(ALICE)
    in_play = await panel.open_a_game(BOB)
    await panel.stop(how)
    panel.upgrade()
    assert f"Starting Shut the Box {__version__}" in await panel.start()
    await player.play_out(panel.discord, BOB, in_play)
    assert await panel.leaderboard() == {ALICE: 1, BOB: 1}


@EITHER_STOP
@pytest.mark.parametrize("is_from_1_3", [False, True])
async def test_a_daily_backup_is_restored(panel, version_1_3, tmp_path, how, is_from_1_3):
    panel.install(version_1_3 if is_from_1_3 else ROOT)
    await panel.start()
    await panel.play(ALICE)
    backup = await panel.download_tomorrows_backup(tmp_path)
    await panel.stop()
    panel.upgrade()
    await panel.start()
    await panel.play(BOB)
    await panel.stop(how)
    panel.restore(backup)
    await panel.start()
    assert await panel.leaderboard() == {ALICE: 1}
    shutil.rmtree(panel.data / "old")
    await panel.play(ALICE)
    await panel.stop(how)
    await panel.start()
    assert await panel.leaderboard() == {ALICE: 2}


@EITHER_STOP
async def test_the_whole_data_folder_is_a_copy_of_this_very_minute(panel, tmp_path, how):
    panel.install()
    await panel.start()
    await panel.play(ALICE)
    await panel.stop(how)
    download = shutil.copytree(panel.data, tmp_path / "download")
    await panel.start()
    await panel.play(BOB)
    await panel.stop(how)
    panel.restore(download / "shutbox.db")
    if (download / "shutbox.db-wal").exists():
        shutil.copy(download / "shutbox.db-wal", panel.data)
    await panel.start()
    assert await panel.leaderboard() == {ALICE: 1}


async def test_a_restore_brings_back_nobody_who_deleted_their_data(panel, tmp_path):
    discord = panel.discord
    panel.install()
    await panel.start()
    for user in (ALICE, BOB):
        await panel.play(user)
    backup = await panel.download_tomorrows_backup(tmp_path)
    card = answer(await discord.slash(BOB, "shutbox privacy"))
    for label in ("Delete my data", "Yes, delete"):
        card = answer(await discord.click(BOB, card, label))
    await until((panel.data / "deleted-from-shutbox.txt").exists)
    await panel.stop()
    panel.restore(backup)
    await panel.start()
    assert await panel.leaderboard() == {ALICE: 1}


async def test_a_daily_post_that_went_out_after_the_backup_is_posted_again(panel, tmp_path):
    discord = panel.discord

    def todays_posts():
        sent = [discord.rest.messages[each] for each in discord.rest.posted_in[POST_CHANNEL]]
        today = f"{discord.today.day} {discord.today:%b %Y}"
        return [each for each in sent if today in text(each) and not each["flags"] & EPHEMERAL]

    panel.install()
    await panel.start()
    await discord.slash(
        ALICE, "shutbox-admin settings", admin=True, daily_channel=POST_CHANNEL, daily_hour=15
    )
    backup = await panel.download_tomorrows_backup(tmp_path)
    for posts in (1, 2):
        await panel.stop()
        if posts == 2:
            panel.restore(backup)
        discord.set_clock(discord.now + 4 * 3600)
        await panel.start()
        await until(lambda posts=posts: len(todays_posts()) == posts)
