"""Which recipient a standard bounce is about."""

import pytest

from mailqueue.bounces.matching import take_notice
from tests.support.factories import MailFactory

pytestmark = pytest.mark.only_on("sqlite")
HER, SHOP = "jana@example.com", "owner@example.cz"
FAILED = f"Final-Recipient: rfc822; {HER}\nAction: failed\nStatus: 5.1.1\n"
DELAYED = f"Final-Recipient: rfc822; {HER}\nAction: delayed\nStatus: 4.4.1\n"
BOUNCE = """From: MAILER-DAEMON@example.cz
Content-Type: multipart/report; report-type=delivery-status; boundary=part

--part

Dear {shop}, your message could not be delivered.
--part
Content-Type: message/delivery-status

Reporting-MTA: dns; example.cz

{statuses}
--part
Content-Type: text/rfc822-headers

Message-ID: <{mail.message_id}>
--part--
"""


@pytest.mark.parametrize("statuses", [FAILED, f"{DELAYED}\n{FAILED}"], ids=["alone", "after delay"])
def test_a_failure_counts_for_the_recipient_in_its_status_alone(uncapped, drain, statuses):
    mail = MailFactory(recipients=[HER, SHOP])
    drain()
    take_notice(BOUNCE.format(shop=SHOP, statuses=statuses, mail=mail).encode())
    assert [to.state for to in mail.recipients.all()] == ["failed", "sent"]
