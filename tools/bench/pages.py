"""The slowest page of the large server and of one ten times larger, beside the last release's."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from bot.game.boards import Board
from bot.game.calendar import Period, Span
from bot.ui import buttons
from bot.ui.buttons import BoardControl, DailyControl, PuzzleControl, Switch
from tools.bench.large import MONTH_END, history_of, install, launch
from tools.chaos.club import require
from tools.wire import release
from tools.wire.messages import Json, text
from tools.wire.payloads import ALICE
from tools.wire.standin import StandIn, answer

ASKINGS = 5
_NOT_IN_THE_RELEASE = ("last_week", "daily all_time")


class Timed(NamedTuple):
    usual: float
    first: float
    name: str


async def slowest(times: float) -> None:
    (usual, _), (large, released) = await _compare(times), await _compare(times * 10)
    print(
        "The slowest page at ten times the size: "
        f"{large / released:.2f} x that of {release.LAST}, ",
        end="",
    )
    print(f"and {large / usual:.1f} x its own at the usual size")


async def _compare(times: float) -> tuple[float, float]:
    """The usual time of the slowest page, for this tree and for the release.

    They take turns at each.
    """
    history = history_of(times, MONTH_END)
    print(f"{history.boxes:,} boxes and {history.players:,} players, on a month's last day")
    asker, found = ALICE + history.players // 2, defaultdict[tuple[str, str], list[Timed]](list)
    async with StandIn.open() as ours, StandIn.open() as old:
        bots, cards = {"tree": ours, str(release.LAST): old}, {}
        for name, discord in bots.items():
            install(discord, history, is_release=discord is old)
            await launch(discord)
            cards[name] = answer(await discord.slash(asker, "shutbox leaderboard", mode="thai"))
        await asyncio.sleep(5)  # past the start-up's own work
        for group, title, control in _boards(asker):
            for name, discord in bots.items():
                if discord is ours or not title.endswith(_NOT_IN_THE_RELEASE):
                    found[name, group] += await _time(discord, cards[name], title, control)
    for (name, group), pages in sorted(found.items()):
        worst, first = max(pages), max(each.first for each in pages)
        middle = median(each.usual for each in pages)
        print(
            f"  {name:8}{len(pages):3} pages of {group:13} median {middle:4.0f} ms, "
            f"slowest {worst.usual:4.0f} ms ({worst.name}), slowest first asking {first:.0f} ms"
        )
    tree, released = (
        max(max(pages) for key, pages in found.items() if key[0] == name) for name in bots
    )
    return tree.usual, released.usual


def _boards(asker: int) -> Iterator[tuple[str, str, BoardControl | DailyControl]]:
    for board in Board:
        for period in () if board.is_daily else Period:
            yield (
                "leaderboards",
                f"{board} {period}",
                BoardControl(asker, Switch.PAGE, board, "classic", period, 1),
            )
    for name, kind in {"daily": DailyControl, "puzzle": PuzzleControl}.items():
        for span in (span for span in Span if span.is_one_day or kind is DailyControl):
            control = kind(asker, Switch.PAGE, span, "classic", Period.ALL_TIME, 1)
            yield "one day" if span.is_one_day else "standings", f"{name} {span}", control


async def _time(
    discord: StandIn, card: Json, title: str, control: BoardControl | DailyControl
) -> list[Timed]:
    """A board's first, middle and last page."""

    async def ask(page: int) -> float:
        event = discord.click_event(control.asker, card, buttons.write(control._replace(page=page)))
        reply = await discord.interact(event)
        await asyncio.wait_for(reply.answered.wait(), 120)
        require(not reply.is_private, reply.message)
        return reply.answer_seconds * 1e3

    async def timed(page: int) -> Timed:
        took = [await ask(page) for _ in range(ASKINGS)]
        return Timed(median(took), took[0], f"{title}, page {page:,}")

    first = await timed(1)
    pages = re.search(r"\b1(?:/| of )([\d,]+)", text(discord.current(card)))
    last = int(pages[1].replace(",", "")) if pages else 1
    return [first, *[await timed(page) for page in sorted({last // 2, last}) if page > 1]]
