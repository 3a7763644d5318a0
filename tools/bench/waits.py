"""This part times each thing that a person waits for, on the large server and on ten times that.

The stand-in is on loopback, so a wait is the bot's own time. Meanwhile someone else plays in the
same server, and their slowest move is noted.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from datetime import timedelta
from functools import partial
from itertools import count
from statistics import median
from typing import Any, NamedTuple

from tools.bench import errands
from tools.bench.contender import Contender
from tools.bench.errands import ADMIN, ELSEWHERE, in_words, seconds, shown
from tools.bench.history import History
from tools.bench.large import LONGEST_SECONDS, MONTH_END, history_of, install, launch
from tools.chaos.club import require
from tools.wire import player
from tools.wire.messages import Json, buttons, text
from tools.wire.payloads import ALICE, CHANNEL, GUILD
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn, until

TRIES = 5
_POSTS = CHANNEL + 100
_EXCLUDED, _RESET = ALICE + 2, ALICE + 3
_POST_PAUSE_SECONDS = 10
"""The bot edits a post at most this often."""
_SATURDAY = 5


class Row(NamedTuple):
    waits: list[float]
    slowest_move: float

    def __str__(self) -> str:
        figures = (median(self.waits), max(self.waits), self.slowest_move)
        return "".join(f"{in_words(each):>9}" for each in figures)


async def table(times: float) -> None:
    sizes = [history_of(each, MONTH_END) for each in (times, times * 10)]
    usual, large = [await _measure(history) for history in sizes]
    print("What people wait for, and the slowest move that someone else made meanwhile")
    print(f"  {'':50}", *(f"{f'{each.players:,} players':>27}" for each in sizes), sep=" | ")
    print(f"  {'':50}", *[f"{'median':>9}{'slowest':>9}{'a move':>9}"] * 2, sep=" | ")
    for name in usual:
        print(f"  {name:50}", usual[name], large[name], sep=" | ")


async def _measure(history: History) -> dict[str, Row]:
    async with StandIn.open() as discord:
        install(discord, history)
        discord.join(ELSEWHERE["guild"])
        await launch(discord)
        await asyncio.sleep(5)  # The start-up has work of its own.
        server = _Server(discord, history)
        await server.do_everything()
        require(not discord.rest.faults, discord.rest.faults)
        require("Traceback" not in discord.log, discord.log)
        return server.rows


class _Server:
    def __init__(self, discord: StandIn, history: History) -> None:
        self._discord = discord
        self._tables = Contender(discord, "shutbox start", player.choose, tables=2)
        # Those in the middle have a history, and have yet to play today's daily games.
        self._regulars: Iterator[int] = count(ALICE + history.players // 2)
        self._channels: Iterator[int] = count(CHANNEL + 1000)
        self._tried: set[str] = set()
        self.rows: dict[str, Row] = {}

    async def do_everything(self) -> None:
        """The order matters, as the later steps change the server's results or clear them."""
        await self._tables.warm_up(clicks=20)
        await self._time("A move", self._move, tries=200)
        await self._commands()
        await self._daily_games()
        await self._post()
        await self._restart()
        await self._one_players_data()
        await self._exclusion()
        await self._resets()
        await self._new_puzzles()
        offered = {
            f"{group['name']} {each['name']}"
            for group in self._discord.rest.commands
            for each in group["options"]
        }
        require(offered <= self._tried, f"these commands were not timed: {offered - self._tried}")

    # Timing

    async def _time(
        self, name: str, errand: Callable[[], Awaitable[float]], tries: int = TRIES
    ) -> None:
        async def repeat() -> dict[str, float]:
            return {name: await errand()}

        await self._time_parts(repeat, tries)

    async def _time_parts(
        self, errand: Callable[[], Coroutine[Any, Any, dict[str, float]]], tries: int = TRIES
    ) -> None:
        """Time an errand that has several waits. They share one slowest move."""
        found: list[dict[str, float]] = []

        async def repeat() -> None:
            for _ in range(tries):
                found.append(await errand())

        slowest = await self._tables.slowest_during(repeat())
        for name in found[0]:
            self.rows[name] = Row([each[name] for each in found], slowest)

    async def _slash(self, user: int, name: str, **options: Any) -> Interaction:
        """Each command has a channel to itself, so that nothing is in its way."""
        self._tried.add(name)
        options.setdefault("channel", next(self._channels))
        reply = await self._discord.slash(user, name, admin=user == ADMIN, **options)
        await shown(reply)
        return reply

    async def _press(self, user: int, card: Json, label: str) -> Interaction:
        reply = await self._discord.click(user, card, label, admin=user == ADMIN)
        await shown(reply)
        return reply

    # Playing and looking

    async def _move(self) -> float:
        return (await self._tables.play(0, 1))[0]

    async def _command(self, name: str, **options: Any) -> float:
        user = ADMIN if "admin" in name else next(self._regulars)
        return await seconds(await self._slash(user, name, **options))

    async def _commands(self) -> None:
        for name in ("start", "party", "practice", "daily", "help", "privacy", "stats"):
            await self._time(f"/shutbox {name}", partial(self._command, f"shutbox {name}"))
        await self._time_parts(self._board_and_stop)
        board = partial(self._command, "shutbox leaderboard")
        await self._time("/shutbox leaderboard", board)
        for name in ("wins", "shuts", "skill", "daily", "puzzle"):
            await self._time(f"/shutbox leaderboard board:{name}", partial(board, board=name))
        for period in ("this_week", "last_week", "this_month", "last_month", "all_time"):
            await self._time(
                f"Standings, {period}", partial(board, board="standings", period=period)
            )
        for name in ("settings", "exclude", "reset"):
            await self._time(
                f"/shutbox-admin {name}", partial(self._command, f"shutbox-admin {name}")
            )
        zone = partial(self._command, "shutbox-admin settings", timezone="London")
        await self._time("/shutbox-admin settings timezone:London", zone)

    async def _board_and_stop(self) -> dict[str, float]:
        user, channel = next(self._regulars), next(self._channels)
        lobby = await shown(await self._slash(user, "shutbox start", channel=channel))
        await self._press(user, lobby, "Start")
        return {
            f"/{name}": await seconds(await self._slash(user, name, channel=channel))
            for name in ("shutbox board", "shutbox stop")
        }

    async def _daily_games(self) -> None:
        await self._time_parts(self._daily_box)
        await self._time_parts(self._puzzle)

    async def _daily_box(self) -> dict[str, float]:
        user = next(self._regulars)
        last = await self._slash(user, "shutbox daily")
        while not player.is_over(card := await shown(last)):
            last = await self._press(user, card, player.choose(card))
        return {
            "The daily box's result": last.answer_seconds,
            "Review": await seconds(await self._press(user, card, "Review")),
            "Share": await seconds(await self._press(user, card, "Share")),
        }

    async def _puzzle(self) -> dict[str, float]:
        user = next(self._regulars)
        cover = await self._slash(user, "shutbox puzzle")
        start = await self._press(user, await shown(cover), "Start")
        last = hint = await self._press(user, await shown(start), "Hint")
        while "Share" not in buttons(card := await shown(last)):
            last = await self._press(user, card, player.solve(card))
        return {
            "/shutbox puzzle, the cover": cover.answer_seconds,
            "The puzzle's Start": start.answer_seconds,
            "The puzzle's Hint": hint.answer_seconds,
            "The puzzle's result": last.answer_seconds,
            "Yesterday's solution": await seconds(
                await self._press(user, card, "Yesterday's solution")
            ),
            "A practice puzzle": await seconds(await self._press(user, card, "Practice")),
        }

    async def _new_puzzles(self) -> None:
        """Each is the first of its server, on a Saturday, whose puzzle takes longest to make."""
        saturday = MONTH_END + timedelta((_SATURDAY - MONTH_END.weekday()) % 7 or 7)
        self._discord.set_clock(saturday.timestamp())
        guilds = count(GUILD + 2)

        async def start_at_once() -> float:
            user = next(self._regulars)
            cover = await shown(await self._slash(user, "shutbox puzzle", guild=next(guilds)))
            return await seconds(await self._press(user, cover, "Start"))

        await self._time("Start, pressed at once on a new level 4 puzzle", start_at_once, tries=31)

    # The daily post

    async def _post(self) -> None:
        rest = self._discord.rest

        async def turn_on() -> dict[str, float]:
            settings = await shown(
                await self._slash(ADMIN, "shutbox-admin settings", channel=_POSTS)
            )
            reply = await self._press(ADMIN, settings, "Post here daily")
            await until(lambda: "Daily games for" in text(newest()), LONGEST_SECONDS, every=0.002)
            return {
                "Post here daily": reply.answer_seconds,
                "The first post, which waits for a 1 s tick": time.perf_counter() - reply.sent,
            }

        def newest() -> Json:
            return rest.messages[rest.posted_in[_POSTS][-1]]

        async def finish(user: int, card: Json) -> float:
            edits = rest.writes[newest()["id"]]
            before = len(edits)
            reply = await self._press(user, card, player.solve(card))
            await until(lambda: len(edits) > before, LONGEST_SECONDS)
            return edits[before] - reply.sent

        async def two_finish() -> dict[str, float]:
            users = [next(self._regulars) for _ in range(2)]
            cards = [await errands.up_to_the_last_flip(self._discord, user) for user in users]
            await asyncio.sleep(_POST_PAUSE_SECONDS + 1)
            return {
                "From a finish to the post's edit": await finish(users[0], cards[0]),
                "The same, just after another edit": await finish(users[1], cards[1]),
            }

        await self._time_parts(turn_on, tries=1)
        await self._time_parts(two_finish, tries=3)

    # Restarting

    async def _restart(self) -> None:
        """The moves that are noted are those of the first few seconds after each."""
        discord, took, slowest = self._discord, [], 0.0
        for _ in range(3):
            began = time.perf_counter()
            discord.process.terminate()
            require(await discord.exit_code(discord.process, LONGEST_SECONDS) == 0, discord.log)
            await launch(discord)
            await self._move()
            took.append(time.perf_counter() - began)
            slowest = max(slowest, await self._tables.slowest_during(asyncio.sleep(6)))
        self.rows["A restart, until the first click is answered"] = Row(took, slowest)

    # Erasing and excluding

    async def _one_players_data(self) -> None:
        async def download() -> float:
            card = await shown(await self._slash(user := next(self._regulars), "shutbox privacy"))
            return await seconds(await self._press(user, card, "Download my data"))

        async def delete() -> dict[str, float]:
            question = await errands.ask_to_delete(self._discord, user := next(self._regulars))
            return _erased("A deletion", await errands.confirm(self._discord, user, question))

        await self._time("Download my data", download)
        await self._time_parts(delete)

    async def _exclusion(self) -> None:
        discord = self._discord
        exclude = partial(self._command, "shutbox-admin exclude", player=_EXCLUDED)

        async def recount() -> dict[str, float]:
            """Asking for stats starts it, where it would otherwise begin within a minute."""
            stats = await self._slash(next(self._regulars), "shutbox stats")
            await errands.recounted(discord)
            return {
                "Stats just after it": stats.answer_seconds,
                "Its recount, which nobody waits for": time.perf_counter() - stats.sent,
            }

        await self._time("An exclusion", exclude, tries=1)
        for period in ("this_week", "this_month", "last_month", "all_time"):
            ask = partial(errands.standings, discord, next(self._regulars), period)
            await self._time(f"Standings just after it, {period}", ask, tries=1)
        await self._time_parts(recount, tries=1)

    async def _resets(self) -> None:
        discord, leaver = self._discord, ADMIN + 1

        async def one_player() -> dict[str, float]:
            question = await shown(await errands.ask_to_reset(discord, player=_RESET))
            return _erased("One player's reset", await errands.confirm(discord, ADMIN, question))

        async def everyone() -> dict[str, float]:
            small = await errands.ask_to_delete(discord, leaver, **ELSEWHERE)
            large = await shown(await errands.ask_to_reset(discord))
            resetting = asyncio.create_task(errands.confirm(discord, ADMIN, large))
            await asyncio.sleep(0.3)
            deletion = await errands.confirm(discord, leaver, small)
            return {
                **_erased("The whole server's reset", await resetting),
                "A small deletion during it, done": deletion.done,
            }

        await self._time_parts(one_player, tries=1)
        await errands.recounted(discord)
        await errands.play_one_game(discord, leaver)
        await self._time_parts(everyone, tries=1)


def _erased(name: str, took: errands.Erased) -> dict[str, float]:
    return {f"{name}, answered": took.answered, f"{name}, done": took.done}
