import asyncio
import os
import re
from functools import partial

import pytest
from playwright.async_api import expect

from bot.console.demo import serve
from bot.settings import Settings
from tests.windows import STOPPED
from tools.browser import find_chromium, visit
from tools.dice import ScriptedDice
from tools.wire.standin import SHUTBOX

pytestmark = pytest.mark.skipif(
    not find_chromium() and not os.environ.get("CI"),
    reason="no Chromium on the path to click through the demo",
)


async def shown(page, words):
    await expect(page.page.locator("#channel-message-list")).to_contain_text(words, timeout=30_000)


async def test_a_game_clicked_through_the_demo(tmp_path):
    demo = await asyncio.create_subprocess_exec(
        *SHUTBOX, "demo", "--no-browser", cwd=tmp_path, stdout=asyncio.subprocess.PIPE
    )
    try:
        first_line = await asyncio.wait_for(demo.stdout.readline(), 60)
        async with visit(re.search(r"http\S+", first_line.decode())[0], width=390) as page:
            assert await page.page.locator("#viewer-picker option").count() == 3
            await page.click("Start")
            drawn = "images => images.filter(image => image.naturalWidth > 0).length"
            assert await page.last_message.locator("img").evaluate_all(drawn) == 9 + 2
            await page.play_out()
            assert "Play again" in await page.labels()
            await page.slash("shutbox leaderboard")
            assert re.search(r"Player 1 · \d+\.00 \(1\)", await page.last_message.inner_text())
    finally:
        demo.terminate()
        code = await asyncio.wait_for(demo.wait(), 30)
    assert code == STOPPED
    assert os.listdir(tmp_path) == []  # noqa: PTH208


async def test_one_person_can_try_a_challenge_and_a_party_from_several_seats():
    async with serve(chance=ScriptedDice(*[(1, 1)] * 12)) as (url, _), visit(url) as page:
        await page.click("Leave")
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
    async with serve(dm=True) as (url, _), visit(url) as page:
        assert "add a bot first" in await page.last_message.inner_text()
        await page.click("Start")
        assert "Give up" in await page.labels()


async def test_tomorrow_brings_the_daily_post_and_its_puzzle_unasked():
    async with serve() as (url, _), visit(url, width=390, height=800) as page:
        await page.slash("demo tomorrow")
        await shown(page, "A new day, new rolls")
        await page.click("Puzzle")
        await expect(page.last_message.get_by_role("button", name="Start")).to_be_in_viewport()
        await page.click("Start")
        await shown(page, "Rolls:")


async def test_the_demos_clock_runs_a_turn_out(monkeypatch):
    monkeypatch.setattr(
        "bot.console.demo.Settings", partial(Settings, turn_seconds=2, solo_seconds=2)
    )
    async with serve() as (url, _), visit(url) as page:
        await page.click("Start")
        await shown(page, "ran out of time")


async def test_the_page_keeps_up_on_a_phone_in_another_language():
    async with serve() as (url, _), visit(url, width=390, height=800) as page:
        tile = await page.last_message.locator("h2 img").first.bounding_box()
        assert tile["width"] == 24
        await page.slash("shutbox-admin settings", language="Deutsch")
        await expect(page.page.locator("#send-message")).to_be_in_viewport(ratio=1)
        countdown = page.page.locator("#channel-message-list time.discord-timestamp").first
        await expect(countdown).to_contain_text("Minuten")
        await countdown.evaluate(
            # As if time had passed.
            "time => time.dateTime = new Date(Date.now() + 40_000).toISOString()"
        )
        await expect(countdown).to_contain_text("Sekunden")
        await page.sit_as("Player 3")
        await page.page.reload()
        await expect(page.page.locator("#viewer-picker option:checked")).to_contain_text("Player 3")
