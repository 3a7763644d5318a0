from types import SimpleNamespace

import pytest

from bot.game.place import Place, Venue
from bot.tables import line
from bot.tables.referee import Deadlines

ON_SHARD = [Place(4 << 22, 1), Place(5 << 22, 1)]
CHAT = Place(5 << 22, 5 << 22, Venue.CHAT)


@pytest.fixture
def net(monkeypatch):
    net = SimpleNamespace(now=1000.0, deadlines=Deadlines(lambda: 0))
    monkeypatch.setattr(line, "time", SimpleNamespace(monotonic=lambda: net.now))
    net.downtime = line.Downtime(SimpleNamespace(shard_count=2), net.deadlines, seconds_off=300)
    net.cut_off = lambda: [net.deadlines.is_cut_off(place) for place in (*ON_SHARD, CHAT)]
    return net


def take_outages(net):
    outages = [(lost, [affects(place) for place in ON_SHARD]) for lost, affects in net.deadlines.outages]
    net.deadlines.outages.clear()
    return outages


def connect(net):
    for shard in (0, 1):
        net.downtime.shard_up(shard, resumed=False)
    take_outages(net)


def test_each_shard_is_owed_the_time_off_and_its_own_wait_and_chats_are_on_the_first(net):
    assert net.cut_off() == [True, True, True]
    net.downtime.shard_up(0, resumed=False)
    assert (net.cut_off(), net.downtime.is_connected) == ([False, True, False], False)
    net.now += 5
    net.downtime.shard_up(1, resumed=False)
    assert take_outages(net) == [(300, [True, False]), (305, [False, True])]
    assert net.downtime.is_connected


@pytest.mark.parametrize(
    ("seconds", "resumed", "is_outage"), [(4, True, False), (6, True, True), (1, False, True)]
)
def test_only_a_quick_resume_is_no_outage(net, seconds, resumed, is_outage):
    connect(net)
    net.downtime.shard_down(1)
    assert net.cut_off() == [False, True, False]
    net.now += seconds
    net.downtime.shard_up(1, resumed=resumed)
    assert take_outages(net) == [(seconds, [False, True])] * is_outage


def test_an_unavailable_server_stops_only_its_own_clocks(net):
    connect(net)
    net.downtime.server_down(ON_SHARD[0].community_id)
    assert net.cut_off() == [True, False, False]
    net.now += 50
    net.downtime.server_up(ON_SHARD[0].community_id)
    assert (take_outages(net), net.cut_off()) == ([(50, [True, False])], [False] * 3)


def test_a_server_that_left_during_an_outage_is_no_longer_down(net):
    connect(net)
    for place in ON_SHARD:
        net.downtime.server_down(place.community_id)
    net.downtime.servers_now_down(0, [])
    assert net.cut_off() == [False, True, True]
