"""Tables and parties meet the same outages in the same way."""

import asyncio

import pytest

from bot.game.game import Rules, Seat
from bot.game.party import Party, Stage
from bot.game.table import Kind, Place, Table
from bot.storage.errors import NotSaved
from bot.tables.connection import Outage
from tests.games import started


@pytest.fixture(params=["table", "party"])
async def runs_out(request, tables, parties, clock):
    """Opens a game that has 90 s left.

    Gives a way to enforce its deadline, which says if it ran out.
    """
    if request.param == "table":
        tables.note_shown(await tables.open(Table(10, Kind.PUBLIC, 1, 2, started(2), message_id=5)))
        clock.now += 30

        async def enforce():
            return (await tables.expire(10)).game.turn == 1
    else:
        await parties.open(Party(10, Place(1, 2), Rules(), 5, 7, clock.now + 300))
        await parties.enter(10, 20, Seat(8, "Bob"))
        await parties.last_call(10, 7, moderator=False)

        async def enforce():
            return (await parties.expire(10)).stage is Stage.FINISHED

    return enforce


async def test_no_deadline_passes_until_an_outage_is_over_and_paid_back(runs_out, tables, clock):
    tables.referee.connection.shard_down(0)
    clock.now += 500
    assert not await runs_out()
    tables.referee.connection.shard_up(0, resumed=True)
    tables.referee.connection.outages.append(Outage(500))
    assert not await runs_out()
    await tables.referee.give_back()
    clock.now += 89
    assert not await runs_out()
    clock.now += 1
    assert await runs_out()


async def test_a_failed_save_leaves_time_for_a_move(runs_out, tables, clock):
    async def fail():
        raise NotSaved

    clock.now += 89
    with pytest.raises(NotSaved):
        await tables.referee.saving(fail())
    clock.now += 59
    assert not await runs_out()
    clock.now += 1
    assert await runs_out()


async def test_a_stop_waits_for_every_batch_in_flight(tables):
    gates = [asyncio.Event(), asyncio.Event()]
    callers = [
        asyncio.create_task(tables.referee.in_batches([gate], asyncio.Event.wait)) for gate in gates
    ]
    await asyncio.sleep(0)
    stopping = asyncio.create_task(tables.referee.finish_batches())
    gates[1].set()
    await asyncio.wait([stopping], timeout=0.05)
    assert not stopping.done()
    gates[0].set()
    await asyncio.gather(stopping, *callers)
