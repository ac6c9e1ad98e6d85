import pytest

from tests.support.traffic import Traffic


@pytest.fixture
def shop(has_sent, drain, clock, mail_server):
    return Traffic(drain, clock, mail_server)
