"""Slots, clocks and memory of the tables in play."""

import asyncio

import pytest

from bot.game import lobby, timing, turns
from bot.game.game import Game, Phase, Rules, Seat
from bot.game.table import Kind, SlotTaken, Table
from bot.storage.erasure import Scope
from tests.games import started

ADA = Seat(7, "Ada")


async def posted(tables, number, game, server=1, channel=1):
    await tables.open(Table(number, Kind.PUBLIC, server, channel, game))
    tables.note_shown(table := await tables.posted(number, 100 + number))
    return table


async def test_a_game_may_have_the_id_of_its_channel(tables):
    lobby_of_ada = Game(Rules(), (ADA,))
    await posted(tables, 1, lobby_of_ada, channel=1)
    with pytest.raises(SlotTaken):
        await asyncio.wait_for(posted(tables, 2, lobby_of_ada, channel=1), 30)


async def test_starting_a_second_game_alone_leaves_the_first_in_play(tables):
    def start(game, dice):
        return lobby.start(game, ADA.user_id, dice)

    await posted(tables, 10, Game(Rules(), (ADA,)))
    await tables.act(10, start)
    await posted(tables, 11, Game(Rules(), (ADA,)))
    with pytest.raises(SlotTaken):
        await tables.act(11, start)
    assert [table.game.phase for table in tables.in_play.all()] == [Phase.PLAYING, Phase.LOBBY]


async def test_the_next_player_gets_their_own_20_seconds_before_a_ping(tables, clock):
    await posted(tables, 10, started(2))
    clock.now += 5
    await tables.act(10, lambda game, _: turns.give_up(game, 1))
    clock.now += timing.PING_SECONDS - 1
    assert tables.in_play.take_pings(clock()) == []
    clock.now += 1
    assert [table.game.player.user_id for table in tables.in_play.take_pings(clock())] == [2]
    assert tables.in_play.take_pings(clock()) == []


async def test_after_a_failed_save_there_is_time_for_a_move(tables, clock):
    await posted(tables, 10, started(2))
    clock.now += 120
    tables.referee._last_failed_save = clock.now - 1
    assert [table.id for table in tables.referee.overdue()] == [10]
    assert (await tables.expire(10)).deadline == clock.now - 1 + timing.MOVE_SECONDS
    clock.now += timing.MOVE_SECONDS - 1
    assert (await tables.expire(10)).game.player.user_id == 2


async def test_a_reset_reaches_only_its_own_servers_earlier_games(tables, eraser):
    for number, server in [(10, 1), (11, 2), (12, 1)]:
        await posted(tables, number, started(2), server, channel=number + 50)
    await eraser.erase(Scope(1, user_id=2, before=12))
    counted = [
        [user for user in (1, 2, 3) if table.counts_for(user)] for table in tables.in_play.all()
    ]
    assert counted == [[1], [1, 2], [1, 2]]


async def test_only_the_latest_finished_games_stay_in_memory(tables, monkeypatch):
    monkeypatch.setattr(tables.in_play._just_ended, "_most", 1)
    ended = []
    for number in (10, 11):
        await posted(tables, number, started(1))
        ended.append(await tables.act(number, lambda game, _: turns.give_up(game, 1)))
    again = [await tables.get(number) for number in (10, 11)]
    assert again == ended
    assert again[0] is not ended[0]
    assert again[1] is ended[1]


async def test_erasing_a_player_takes_them_from_their_seat(tables, eraser):
    await posted(tables, 10, started(3))
    left = []
    tables.audience.append(left.append)
    await eraser.erase(Scope(user_id=2))
    assert [[seat.user_id for seat in table.game.seats] for table in left] == [[1, None, 3]]


async def test_a_finished_game_leaves_no_deadline_in_memory(tables):
    await posted(tables, 1, started(2))
    await tables.act(1, lambda game, _: turns.stop(game))
    assert not tables.referee.has_games
    assert tables.referee._agenda._times == {}
    assert tables.in_play._pings._times == {}
