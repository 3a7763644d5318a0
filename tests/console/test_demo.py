import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager
from functools import partial

import pytest
from playwright.async_api import expect

from bot.console import demo
from bot.settings import Settings
from tests.conftest import SEED
from tests.windows import STOPPED
from tools.browser import find_chromium, visit
from tools.dice import ScriptedDice

pytestmark = pytest.mark.skipif(
    not find_chromium() and not os.environ.get("CI"),
    reason="no Chromium on the path to click through the demo",
)

SEEDED_SHUTBOX = f"""
import random, secrets, sys
from bot.cli import main

chance = random.Random({SEED})
secrets.randbelow, secrets.choice = chance.randrange, chance.choice
secrets.token_hex = lambda size: chance.randbytes(size).hex()
sys.exit(main())
"""
"""This is the `shutbox` command, with the same dice in every run."""


@asynccontextmanager
async def demo_page(*throws, dm=False, **size):
    async with (
        demo.serve(chance=ScriptedDice(*throws), dm=dm) as (url, _),
        visit(url, **size) as page,
    ):
        yield page


async def shown(page, words):
    await expect(page.channel).to_contain_text(words, timeout=30_000)


async def tomorrow(page):
    """Skip a day, and wait until the bot has had its first tick in it."""
    await page.slash("demo tomorrow")
    await page.page.wait_for_timeout(2000)
    await page.settle()


async def give_up_the_daily_box(page):
    await page.slash("shutbox daily")
    for label in ["Give up", "Yes, give up"] * 3:
        await page.click(label)
    return await page.last_message.inner_text()


async def test_a_game_clicked_through_the_demo_from_its_greeting(tmp_path):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", SEEDED_SHUTBOX, "demo", "--no-browser"),
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        first_line = await asyncio.wait_for(process.stdout.readline(), 60)
        async with visit(re.search(r"http\S+", first_line.decode())[0], width=390) as page:
            assert await page.page.locator("#viewer-picker option").count() == 3
            assert await page.channel.locator("article").count() == 1
            assert await page.labels() == [
                "Start a game",
                "How to play",
                "Daily box",
                "Puzzle",
                "Post here daily",
            ]
            await page.click("Start a game")
            await page.click("Start")
            drawn = "images => images.filter(image => image.naturalWidth > 0).length"
            assert await page.last_message.locator("img").evaluate_all(drawn) == 9 + 2
            await page.play_out()
            assert "Play again" in await page.labels()
            await page.slash("shutbox leaderboard")
            assert re.search(
                r"Player 1 · \d+\.0 over 1 round", await page.last_message.inner_text()
            )
    finally:
        process.terminate()
        code = await asyncio.wait_for(process.wait(), 30)
    assert code == STOPPED
    assert os.listdir(tmp_path) == []  # noqa: PTH208


async def test_one_person_can_try_a_challenge_and_a_party_from_several_seats():
    async with demo_page(*[(1, 1)] * 12) as page:
        await page.slash("shutbox party")
        await page.click("Play")
        await page.sit_as("Player 2")
        await page.click("Play")
        await page.play_out()
        await page.sit_as("Player 1")
        await page.click("Last call")
        await page.play_out()
        await shown(page, "🏆")
        await page.slash("shutbox start", opponent="Player 2")
        await page.sit_as("Player 2")
        await page.click("Accept")
        assert "Roll 2 dice" in await page.labels()


async def test_the_demo_shows_a_dm():
    async with demo_page(dm=True) as page:
        assert "add a bot first" in await page.last_message.inner_text()
        await page.click("Start")
        assert "Give up" in await page.labels()


async def test_one_tap_brings_the_daily_post_and_tomorrow_brings_the_next_unasked():
    async with demo_page(width=390, height=800) as page:
        posts = page.channel.locator("article", has_text="Daily games for")
        await page.click("Post here daily")
        await expect(posts).to_have_count(1, timeout=30_000)
        await page.slash("demo tomorrow")
        await expect(posts).to_have_count(2, timeout=30_000)
        await page.click("Puzzle")
        await expect(page.last_message.get_by_role("button", name="Start")).to_be_in_viewport()
        await page.click("Start")
        await shown(page, "Rolls:")


async def test_a_day_that_is_skipped_is_no_outage_so_it_breaks_a_streak():
    async with demo_page() as page:
        await give_up_the_daily_box(page)
        await tomorrow(page)
        assert "Streak: 2 days" in await give_up_the_daily_box(page)
        for _ in range(2):
            await tomorrow(page)
        result = await give_up_the_daily_box(page)
        assert "You scored 135" in result
        assert "Streak" not in result


async def test_the_demos_clock_runs_a_turn_out(monkeypatch):
    monkeypatch.setattr(demo, "Settings", partial(Settings, turn_seconds=2, solo_seconds=2))
    async with demo_page() as page:
        await page.click("Start a game")
        await page.click("Start")
        await shown(page, "ran out of time")


async def test_a_page_that_is_opened_long_after_it_was_drawn_counts_down_from_now(monkeypatch):
    clock = demo.DemoClock()
    monkeypatch.setattr(demo, "DemoClock", lambda: clock)
    monkeypatch.setattr(demo, "Settings", partial(Settings, solo_seconds=120))
    async with demo_page() as page:
        clock._at -= 600  # The demo has been left alone for ten minutes.
        await page.page.wait_for_timeout(1500)
        await page.page.reload()
        await page.settle()
        await page.click("Start a game")
        await page.click("Start")
        for _ in range(2):
            await expect(page.last_message.locator("time.discord-timestamp")).to_have_text(
                re.compile(r"^in ([12] minutes?|\d+ seconds)$")
            )
            await page.page.reload()
            await page.settle()


async def test_the_page_keeps_up_on_a_phone_in_another_language():
    async with demo_page(width=390, height=800) as page:
        tile = await page.last_message.locator("h2 img").first.bounding_box()
        assert tile["width"] == 24
        await page.click("Start a game")
        await page.slash("shutbox-admin settings", language="Deutsch")
        await expect(page.page.locator("#send-message")).to_be_in_viewport(ratio=1)
        countdown = page.channel.locator("time.discord-timestamp").first
        await expect(countdown).to_contain_text("Minuten")
        await countdown.evaluate(
            # As if time had passed.
            "time => time.dateTime = new Date(Date.now() + 40_000).toISOString()"
        )
        await expect(countdown).to_contain_text("Sekunden")
        await page.sit_as("Player 3")
        await page.page.reload()
        await expect(page.page.locator("#viewer-picker option:checked")).to_contain_text("Player 3")
