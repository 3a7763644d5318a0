import asyncio
import threading

from bot import workers
from bot.game import lobby, turns
from bot.game.game import Game, Level, Rules, Seat
from bot.game.table import Kind, Table
from tools.dice import ScriptedDice


async def against_a_bot(tables):
    game = lobby.start(
        Game(Rules(), (Seat(1), Seat(level=Level.PERFECT))), 1, ScriptedDice((6, 6), (1, 1))
    )
    await tables.open(Table(1, Kind.PUBLIC, 1, 1, game))


def give_up(game, _):
    return turns.give_up(game, 1)


async def test_a_move_goes_ahead_while_a_review_is_being_worked_out(tables):
    await against_a_bot(tables)
    done = threading.Event()
    review = asyncio.create_task(workers.analyse(lambda: done.wait(10)))
    await asyncio.sleep(0)
    assert (await tables.act(1, give_up)).game.is_over
    done.set()
    assert await review


async def test_time_spent_on_the_solver_is_no_failure_to_save(tables):
    await against_a_bot(tables)
    _, *moves = await asyncio.gather(
        workers.run_solver(lambda: threading.Event().wait(1.5)),
        *(tables.act(1, give_up, 1) for _ in range(2)),
    )
    for table in moves:
        assert table.game.is_over
