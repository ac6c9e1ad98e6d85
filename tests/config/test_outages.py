"""A database that refuses is spared, and one that has vanished is not waited for."""

import ctypes
import os
import socket
import struct

import pytest
from django.db import OperationalError, connection

from mailqueue import marks, outages
from mailqueue.queue import reaper

SO_ATTACH_FILTER, BPF_RETURN = 26, 6


def test_a_refusing_database_is_asked_ever_more_rarely(monkeypatch):
    def write():
        if sum(pauses) < 3600:
            raise OperationalError(1226, "exceeded the 'max_updates_per_hour' resource")
        return marks.WRITE_REFUSED.value()

    pauses = []
    monkeypatch.setattr("mailqueue.outages.time.sleep", pauses.append)
    monkeypatch.setattr(connection, "close", lambda: None)
    assert outages.persistently(write)
    assert not marks.WRITE_REFUSED.value()
    assert len(pauses) < 1000
    # Or the reaper would take the claim of a sender that is about to record its 250.
    assert max(pauses) < reaper.SECOND_LOOK_SECONDS


@pytest.mark.only_on("mariadb")
@pytest.mark.django_db
def test_a_slow_server_is_waited_for_and_a_vanished_one_is_not(monkeypatch):
    monkeypatch.setattr("config.mysql.base.VANISHED_SECONDS", 2)
    own = connection.copy()
    with own.cursor() as cursor:
        cursor.execute("SELECT SLEEP(2.5)")
        # From here on every packet from the server is dropped.
        drop = ctypes.create_string_buffer(struct.pack("HBBI", BPF_RETURN, 0, 0, 0))
        with socket.socket(fileno=os.dup(own.connection.fileno())) as link:
            program = struct.pack("HP", 1, ctypes.addressof(drop))
            link.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, program)
        with pytest.raises(OperationalError):
            cursor.execute("SELECT 1")
    own.close()
