"""A large server: 1,000,000 stored boxes, 10,000 players and 2,000 live tables."""

import asyncio
import time
from pathlib import Path
from statistics import median

from bot.game import lobby, opponents, results, turns
from bot.game.boards import PAGE_SIZE, Board
from bot.game.calendar import Calendar, Period
from bot.game.game import Game, Level, Rules, Seat
from bot.game.table import Kind, Table
from bot.storage.games import Change
from bot.storage.ledger import entry_for
from bot.storage.store import Store
from bot.ui import buttons
from tools.bench.contender import Contender, shutbox, take_turns
from tools.dice import ScriptedDice
from tools.wire.payloads import ALICE, CHANNEL, GUILD
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn, answer

BOXES, PLAYERS, TABLES = 1_000_000, 10_000, 2_000
ROUNDS, DISTINCT_GAMES, HISTORY_SECONDS = 5, 500, 60 * 86_400
RUNS = 3


async def large_server() -> None:
    print(f"{BOXES:,} boxes, {PLAYERS:,} players and {TABLES:,} live tables in one server")
    async with StandIn.open() as small_discord, StandIn.open() as large_discord:
        await _fill(large_discord.database)
        began = time.perf_counter()
        await large_discord.launch()
        start_up, size = time.perf_counter() - began, large_discord.database.stat().st_size
        print(f"  database {size / 1e6:.0f} MB, start-up {start_up:.1f} s")
        await large_discord.kill()
        small, large = await shutbox(small_discord), await shutbox(large_discord, TABLES)
        await take_turns(small, large, bursts=10 * RUNS)
        print(
            f"  CPU/click {large.ms_per_click:.2f} ms against {small.ms_per_click:.2f} ms with 200 tables "
            f"and no history: {large.cpu / small.cpu:.2f} x (limit 1.2)"
        )
        await _pages(large)


async def _pages(large: Contender) -> None:
    discord, asker = large.discord, ALICE + PLAYERS // 2
    message = answer(await discord.slash(asker, "shutbox leaderboard"))

    async def turn_to(board: Board, period: Period, page: int) -> Interaction:
        control = buttons.BoardControl(asker, buttons.Switch.PAGE, board, "classic", period, page)
        return await discord.interact(discord.click_event(asker, message, buttons.write(control)))

    times = {"stats": median([_ms(await discord.slash(asker, "shutbox stats")) for _ in range(5)])}
    for board in Board:
        for period in Period:
            for page in (1, PLAYERS // PAGE_SIZE // 2, PLAYERS // PAGE_SIZE):
                replies = [await turn_to(board, period, page) for _ in range(5)]
                if not replies[0].is_private:  # a private answer says that the page is past the end
                    times[f"{board} {period} page {page}"] = median(map(_ms, replies))
    slowest = max(times, key=times.__getitem__)
    print(f"  {len(times)} pages, from event to answer: median {median(times.values()):.1f} ms")
    print(f"  stats {times['stats']:.1f} ms")
    print(f"  slowest {times[slowest]:.1f} ms ({slowest}; limit 50, aim 10)")

    async def keep_asking() -> None:
        while True:
            await turn_to(Board.AVERAGE, Period.ALL_TIME, PLAYERS // PAGE_SIZE)

    alone = median(await large.play(0, 200))
    askers = [asyncio.create_task(keep_asking()) for _ in range(10)]
    beside = median(await large.play(0, 200))
    for task in askers:
        task.cancel()
    print(f"  a click takes {alone * 1e3:.1f} ms alone, {beside * 1e3:.1f} ms behind 10 queued leaderboards")


def _ms(reply: Interaction) -> float:
    answer(reply)
    return (reply.seconds or 0) * 1e3


async def _fill(path: Path) -> None:
    """Two-player games spread over the last 60 days, saved by the bot's own storage."""
    dice, now, games = ScriptedDice(), time.time(), BOXES // ROUNDS // 2
    played = [_play(dice) for _ in range(DISTINCT_GAMES)]

    def change(number: int) -> Change:
        game, outcome = played[dice.pick(range(DISTINCT_GAMES))]
        users = [ALICE + number % PLAYERS, ALICE + (number + dice.pick(range(1, PLAYERS))) % PLAYERS]
        seats = tuple(Seat(user, f"player{user % 100_000}") for user in users)
        at = now - HISTORY_SECONDS * (1 - number / games)
        table = Table(
            number + 1, Kind.PUBLIC, GUILD, CHANNEL, Game(game.rules, seats, game.phase, game.boxes)
        )
        theirs = [result._replace(user_id=users[result[0] % 2]) for result in outcome]
        return Change(
            None, table, [entry_for(table, result, at, Calendar().date_at(at)) for result in theirs]
        )

    async with Store.open(path) as store:
        for first in range(0, games, 5_000):
            await asyncio.gather(*(store.games.save(change(n)) for n in range(first, first + 5_000)))


def _play(dice: ScriptedDice) -> tuple[Game, list[results.Result]]:
    game = start = lobby.start(Game(Rules(rounds=ROUNDS), (Seat(1), Seat(2))), 1, dice)
    while not game.is_over:
        game = turns.play(
            game, opponents.play_out(game.box, opponents.strategy(dice.pick(list(Level)), dice), dice)
        )
    return game, results.new_results(start, game)
