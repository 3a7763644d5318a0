"""Plays the demo in headless Chromium."""

import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Locator, Page, async_playwright

from cogs.game.double_taps import GUARD_SECONDS

_NO_CALLS_HOME = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class DemoPage:
    def __init__(self, page: Page) -> None:
        self.page = page

    @property
    def channel(self) -> Locator:
        return self.page.locator("#channel-message-list")

    @property
    def last_message(self) -> Locator:
        return self.channel.locator("article").last

    async def click(self, label: str) -> None:
        """Press the lowest button with this label, and wait for the answer to be drawn."""
        # Any sooner, and the bot would take it for the second half of a double tap.
        await self.page.wait_for_timeout(GUARD_SECONDS * 1000)
        async with self.page.expect_response("**/api/action"):
            await self.page.get_by_role("button", name=label, exact=True).last.click()
        await self.settle()

    async def slash(self, command: str, **options: str) -> None:
        """Each option is one that is picked from a list."""
        await self.page.locator("#channel-composer-input").fill(f"/{command}")
        await self.page.get_by_role("option").filter(has_text=f"/{command}").first.click()
        suggestions = self.page.locator("#command-suggestion-listbox")
        for name, value in options.items():
            if not await suggestions.locator(f'[data-value="{name}"]').is_visible():
                await self.page.locator(".command-ghost").click()
            await suggestions.locator(f'[data-value="{name}"]').click()
            await self.page.keyboard.type(value, delay=20)
            await self.page.wait_for_timeout(500)  # the list is fetched again as the typing stops
            await suggestions.get_by_role("option").filter(has_text=value).first.click()
        async with self.page.expect_response("**/api/action"):
            await self.page.locator("#send-message").click()
        await self.settle()

    async def labels(self) -> list[str]:
        """Return the lowest message's buttons, without the icons of Discord's own toolbar."""
        labels = await self.last_message.get_by_role("button").all_inner_texts()
        return [label.strip() for label in labels if label.strip()]

    async def play_out(self) -> None:
        """Press the first flip or roll on offer until there is none."""
        while moves := [
            label
            for label in await self.labels()
            if label[:1].isdigit() or label.startswith("Roll")
        ]:
            await self.click(moves[0])

    async def sit_as(self, name: str) -> None:
        await self.page.locator("#viewer-picker").select_option(label=name)
        await self.settle()

    async def settle(self) -> None:
        await self.page.wait_for_timeout(100)
        await self.page.wait_for_function("() => window.simcordPreview?.ready")


@asynccontextmanager
async def visit(url: str, width: int = 1100, height: int = 1100) -> AsyncIterator[DemoPage]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_chromium(), args=_NO_CALLS_HOME
        )
        try:
            page = await browser.new_page(viewport={"width": width, "height": height})
            page.set_default_timeout(15_000)
            await page.goto(url)
            demo = DemoPage(page)
            await demo.settle()
            yield demo
        finally:
            await browser.close()
