from types import SimpleNamespace

import pytest

from bot.game.table import Place, Venue
from bot.tables import connection

ON_FIRST, ON_SECOND = ON_SHARD = [Place(4 << 22, 1), Place(5 << 22, 1)]
CHAT = Place(5 << 22, 5 << 22, Venue.CHAT)


@pytest.fixture
def net(monkeypatch):
    net = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(connection, "time", SimpleNamespace(monotonic=lambda: net.now))
    net.connection = connection.Connection(lambda: net.now, lambda: 2)
    net.connection.open(seconds_off=300)
    net.cut_off = lambda: list(filter(net.connection.is_cut_off, (*ON_SHARD, CHAT)))
    return net


def take_outages(net):
    outages = [
        (lost, list(filter(affects, ON_SHARD))) for lost, affects, _ in net.connection.outages
    ]
    net.connection.outages.clear()
    return outages


def connect(net):
    for shard in (0, 1):
        net.connection.shard_up(shard, resumed=False)
    take_outages(net)


def test_each_shard_is_owed_the_time_off_and_its_own_wait_and_chats_are_on_the_first(net):
    assert net.cut_off() == [ON_FIRST, ON_SECOND, CHAT]
    net.connection.shard_up(0, resumed=False)
    assert net.cut_off() == [ON_SECOND]
    assert not net.connection.is_connected
    net.now += 5
    net.connection.shard_up(1, resumed=False)
    assert take_outages(net) == [(300, [ON_FIRST]), (305, [ON_SECOND])]
    assert net.connection.is_connected


@pytest.mark.parametrize(
    ("seconds", "resumed", "is_outage"), [(4, True, False), (6, True, True), (1, False, True)]
)
def test_only_a_quick_resume_is_no_outage(net, seconds, resumed, is_outage):
    connect(net)
    net.connection.shard_down(1)
    assert net.cut_off() == [ON_SECOND]
    net.now += seconds
    net.connection.shard_up(1, resumed=resumed)
    assert take_outages(net) == [(seconds, [ON_SECOND])] * is_outage


def test_an_unavailable_server_stops_only_its_own_clocks(net):
    connect(net)
    net.connection.server_down(ON_FIRST.community_id)
    assert net.cut_off() == [ON_FIRST]
    net.now += 50
    net.connection.server_up(ON_FIRST.community_id)
    assert take_outages(net) == [(50, [ON_FIRST])]
    assert net.cut_off() == []


def test_a_server_that_left_during_an_outage_is_no_longer_down(net):
    connect(net)
    for place in ON_SHARD:
        net.connection.server_down(place.community_id)
    net.connection.servers_now_down(0, [])
    assert net.cut_off() == [ON_SECOND, CHAT]


@pytest.mark.parametrize("how", ["a late answer", "a quick resume"])
def test_a_silent_connection_is_owed_from_when_it_was_last_heard(net, how):
    connect(net)
    net.now += 70
    assert not net.connection.was_alive_after(ON_FIRST, net.now - 30)
    if how == "a late answer":
        net.connection.await_answer(0)
        net.now += 10
        net.connection.hear(0)
    else:
        net.now += 10
        net.connection.shard_down(0)
        net.connection.shard_up(0, resumed=True)
    assert take_outages(net) == [(80, [ON_FIRST])]
    assert net.connection.was_alive_after(ON_FIRST, net.now - 30)
