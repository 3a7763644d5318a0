"""Plays the demo and saves every screen, at phone and desktop width. Run: make screenshots"""

import asyncio
import sys
from pathlib import Path

from bot.demo import SEATS, serve
from tools.browser import DemoPage, visit
from tools.dice import ScriptedDice

WIDTHS = {"phone": 390, "desktop": 1100}


class Tour:
    def __init__(self, demo: DemoPage, dice: ScriptedDice, prefix: Path) -> None:
        self.demo, self.dice, self.prefix = demo, dice, prefix
        self.shots = 0

    async def shoot(self, name: str) -> None:
        self.shots += 1
        await self.demo.page.mouse.move(0, 0)
        await self.demo.last_message.screenshot(path=f"{self.prefix}-{self.shots:02}-{name}.png")

    async def press(self, *labels: str) -> None:
        for label in labels:
            await self.demo.click(label)

    async def group_game(self) -> None:
        await self.demo.sit_as(SEATS[1])
        await self.press("Join")
        await self.demo.sit_as(SEATS[0])
        await self.press("Add bot", "Perfect")
        await self.shoot("lobby")
        self.dice.load((6, 5), (3, 4), (2, 2), (6, 3), (4, 4), (6, 1), (3, 3), (3, 1), (6, 6))
        await self.press("Start")
        await self.shoot("roll-off")
        await self.press("Roll 2 dice", "9", "8", "7", "Roll 2 dice", "6")
        await self.shoot("one-die")
        await self.press("Roll 2 dice", "1 + 3", "Roll 2 dice")
        await self.shoot("handover")
        await self.demo.sit_as(SEATS[1])
        self.dice.load((4, 4), (6, 3), (4, 4), (6, 1), (6, 4), (3, 5))
        await self.press("Roll 2 dice", "3 + 5")
        await self.shoot("turn")
        await self.demo.play_out()
        await self.shoot("result")
        await self.press("Review")
        await self.shoot("review")

    async def shut_box(self) -> None:
        await self.demo.slash("shutbox start")
        self.dice.load((6, 3), (4, 4), (6, 1), (6, 5), (5, 5))
        await self.press("Start", "9", "8", "7", "Roll 2 dice", "5 + 6", "Roll 2 dice", "1 + 2 + 3 + 4")
        await self.shoot("shut")

    async def twelve(self) -> None:
        await self.demo.slash("shutbox start", mode="twelve", rounds="3")
        self.dice.load((6, 6))
        await self.press("Start")
        await self.shoot("twelve")
        await self.press("1 + 11", "Give up")
        await self.shoot("next-round")
        await self.demo.play_out()
        await self.shoot("rounds")

    async def private_games(self) -> None:
        self.dice.load((6, 4))
        await self.demo.slash("shutbox practice")
        await self.shoot("practice")
        await self.press("Hint")
        await self.shoot("hint")
        await self.demo.slash("shutbox daily")
        await self.demo.play_out()
        await self.shoot("daily")
        await self.press("Share")
        await self.shoot("shared")

    async def records(self) -> None:
        await self.demo.slash("shutbox start", rounds="5")
        await self.press("Start")
        await self.demo.play_out()
        for command in ("leaderboard", "stats", "help", "privacy"):
            await self.demo.slash(f"shutbox {command}")
            await self.shoot(command)
        await self.press("Delete my data")
        await self.shoot("delete")
        await self.demo.sit_as(SEATS[0])
        for command in ("settings", "reset"):
            await self.demo.slash(f"shutbox-admin {command}")
            await self.shoot(command)


async def main(folder: Path) -> None:
    for name, width in WIDTHS.items():
        for art in (True, False):
            dice = ScriptedDice()
            async with serve(chance=dice, art=art) as preview, visit(preview.url, width) as demo:
                tour = Tour(demo, dice, folder / (name if art else f"{name}-unicode"))
                await tour.group_game()
                await tour.shut_box()
                await tour.twelve()
                if art:
                    await tour.private_games()
                    await tour.records()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
