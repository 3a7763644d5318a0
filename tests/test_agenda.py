from bot.agenda import Agenda


def test_each_id_comes_up_once_at_the_earliest_time_noted():
    agenda = Agenda()
    for key, at in [(1, 30), (2, 20), (1, 10), (2, 40)]:
        agenda.note(key, at)
    assert [agenda.take_due(now) for now in (9, 10, 19, 50, 50)] == [[], [1], [], [2], []]


def test_an_id_can_be_noted_again_once_it_has_come_up():
    agenda = Agenda()
    agenda.note(1, 30)
    agenda.note(1, 10)
    assert agenda.take_due(10) == [1]
    agenda.note(1, 40)
    assert [agenda.take_due(now) for now in (30, 40)] == [[], [1]]


def test_a_dropped_id_never_comes_up_and_leaves_nothing_behind():
    agenda = Agenda()
    agenda.note(1, 20)
    agenda.note(2, 10)
    for key in range(3, 5000):
        agenda.note(key, 15)
        agenda.drop(key)
        assert len(agenda._heap) < 100
    agenda.drop(9999)
    assert agenda.take_due(99) == [2, 1]
