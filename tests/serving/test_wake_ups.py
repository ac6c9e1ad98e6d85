"""A sender is started when it can work, and only then."""

import pytest
from django.db import OperationalError, connection

from mailqueue import wake_up
from mailqueue.sender import lease
from mailqueue.serving import timetable
from mailqueue.serving.neighbours import Neighbours

pytestmark = [pytest.mark.django_db, pytest.mark.only_on("sqlite")]


@pytest.fixture
def is_woken_by_a_look(clock):
    neighbours = Neighbours()
    neighbours.look()

    def look():
        clock.advance(seconds=3)
        before, neighbours.next_look = wake_up.last_signal(), 0
        neighbours.look()
        return wake_up.last_signal() != before

    return look


def test_a_wake_up_waits_until_another_machine_has_lost_the_lease(is_woken_by_a_look, clock):
    lease.take()
    lease.wake_other_machines()
    assert [is_woken_by_a_look() for _ in range(3)] == [False] * 3
    clock.moment += lease.LIFE
    assert [is_woken_by_a_look() for _ in range(2)] == [True, False]


def test_the_machine_with_the_lease_is_woken(is_woken_by_a_look):
    lease.take()
    lease.wake_other_machines()
    with timetable.occupying(timetable.LANES["mail"]):
        assert is_woken_by_a_look()


def test_a_sender_that_got_no_connection_is_started_again(monkeypatch):
    def refuse(*details):
        raise OperationalError(1226, "User 'shop' has exceeded the 'max_user_connections' resource")

    monkeypatch.setattr("mailqueue.outages.LONGEST_PAUSE_SECONDS", 0)
    with connection.execute_wrapper(refuse):
        timetable.run("mail", ["send"])
    assert timetable.is_woken()
