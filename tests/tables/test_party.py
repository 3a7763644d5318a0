"""Parties below Discord, where entries and endings can truly overlap."""

import asyncio

import pytest

from bot.game import turns
from bot.game.errors import NoSuchGame, Refused
from bot.game.game import Rules, Seat
from bot.game.party import Party, PartyIsOn, Stage
from bot.game.table import Place, Venue
from bot.storage.erasure import Scope
from bot.tables.connection import Outage
from bot.tables.in_play import POSTING_SECONDS
from tests.commands import rows

ADA, BOB = Seat(7, "Ada"), Seat(8, "Bob")
SERVER, CHANNEL = 1, 2


@pytest.fixture
def new(clock):
    return lambda number: Party(
        number, Place(SERVER, CHANNEL), Rules(), 5, ADA.user_id, clock.now + 300
    )


async def finish(tables, table):
    user = table.game.seats[0].user_id
    await tables.act(
        table.id, lambda game, dice: turns.give_up(turns.roll(game, user, 2, dice), user)
    )


async def test_a_scoreboard_that_never_arrives_holds_the_channel_only_while_it_can(
    parties, new, clock
):
    await parties.open(new(10))
    with pytest.raises(PartyIsOn):
        await parties.open(new(11))
    clock.now += POSTING_SECONDS
    await parties.open(new(12))
    await parties.posted(12, None)
    await parties.open(new(13))
    assert [party.id for party in [room.party for room in parties._rooms.values()]] == [13]
    assert (await parties.get(10))[0].stage is Stage.STOPPED


async def test_the_newest_scoreboard_counts_whichever_arrives_last(parties, new):
    await parties.open(new(10))
    for message in (200, 100, None):
        assert (await parties.posted(10, message)).message_id == 200


async def test_people_who_arrive_at_once_cannot_overfill_it(parties, new, monkeypatch):
    monkeypatch.setattr("bot.tables.parties.MAX_ENTRANTS", 2)
    await parties.open(new(10))
    entries = [parties.enter(10, 20 + n, seat) for n, seat in enumerate([ADA, BOB, BOB, Seat(9)])]
    *seated, last = await asyncio.gather(*entries, return_exceptions=True)
    assert [table.id for table in seated] == [20, 21, 21]
    assert "is full" in last.sentence


async def test_last_call_waits_for_an_entry_that_is_being_saved(parties, tables, new, monkeypatch):
    saved, attempt = asyncio.Event(), tables.attempt

    async def slowly(table):
        await saved.wait()
        return await attempt(table)

    monkeypatch.setattr(tables, "attempt", slowly)
    await parties.open(new(10))
    entry = asyncio.create_task(parties.enter(10, 20, BOB))
    await parties.last_call(10, ADA.user_id, moderator=False)
    assert (await parties.expire(10)).stage is Stage.LAST_CALL
    saved.set()
    await entry
    assert tables.referee.overdue() == []


async def test_it_ends_as_its_last_player_finishes_and_frees_the_channel(
    parties, tables, store, new, clock
):
    await parties.open(new(10))
    ada, bob = await parties.enter(10, 20, ADA), await parties.enter(10, 21, BOB)
    await parties.last_call(10, ADA.user_id, moderator=False)
    await finish(tables, ada)
    assert tables.referee.overdue() == []
    await finish(tables, bob)
    assert [party.id for party in tables.referee.overdue()] == [10]
    ended = await parties.expire(10)
    assert ended.stage == Stage.FINISHED
    assert ended.deadline == clock.now
    assert ended.opener_id is None
    assert [room.party for room in parties._rooms.values()] == []
    assert parties.in_channel(CHANNEL) is None
    wins = await rows(
        store.database, "SELECT user_id, number, won FROM results WHERE kind = 'game'"
    )
    assert sorted(wins) == [(7, 0, 1), (8, 0, 1)]
    await parties.give_back(10, Outage(3600))
    assert await store.parties.load(10) == ended


async def test_a_reset_reaches_only_its_own_servers_earlier_parties(parties, new):
    await parties.open(new(10))
    for reset, is_reached in [
        ((SERVER + 1, None, 99), False),
        ((SERVER, None, 10), False),
        ((SERVER, None, 11), True),
    ]:
        await parties.stop_counting(Scope(*reset))
        assert parties.in_channel(CHANNEL).uncounted is is_reached


async def test_a_deleted_player_is_neither_its_opener_nor_on_its_scoreboard(
    parties, tables, store, new
):
    await parties.open(new(10))
    await finish(tables, await parties.enter(10, 20, ADA))
    await parties.forget_player(Scope(user_id=BOB.user_id))
    assert (await store.parties.load(10)).opener_id == ADA.user_id
    await parties.forget_player(Scope(user_id=ADA.user_id))
    assert (await store.parties.load(10)).opener_id is None
    assert (await parties.get(10))[1].finished == []


async def test_an_exclusion_redraws_a_live_scoreboard_and_no_finished_one(parties, new):
    await parties.open(new(10))
    await parties.stop(10)
    await parties.open(new(11))
    redrawn = []
    parties.watchers.append(lambda _, party: redrawn.append(party.id))
    parties.refresh_results(SERVER)
    assert redrawn == [11]


async def test_a_party_long_over_is_read_back_whole(parties, new):
    await parties.open(new(10)._replace(place=Place(3, 3, Venue.CHAT), language="de"))
    first = await parties.stop(10)
    for number in range(100, 100 + 16):
        await parties.open(new(number))
        await parties.stop(number)
    read, _ = await parties.get(10)
    assert read == first
    assert read is not first
    with pytest.raises(NoSuchGame):
        await parties.get(12)


async def test_a_party_takes_a_thousand_entrants_and_no_more(parties, new):
    await parties.open(new(10))
    await asyncio.gather(*(parties.enter(10, 100 + n, Seat(100 + n)) for n in range(1000)))
    with pytest.raises(Refused, match="is full"):
        await parties.enter(10, 20, ADA)
