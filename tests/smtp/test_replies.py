"""What staff are told of a reply, and the time that it names. The texts follow real servers'."""

from datetime import UTC, datetime, timedelta

import pytest

from mailqueue.models import Stage
from mailqueue.smtp import causes, hints
from mailqueue.smtp.replies import Reply

CAUSES = """
limit       rcpt    550 Daily limit has been exceeded for shop@example.com
limit       mail    450 4.7.1 Error: too much mail from 192.0.2.1
login       auth    454 4.7.0 Too many login attempts, please try again later.
limit       end     554 5.7.1 Překročen hodinový počet zpráv
login       auth    535 5.7.8 Error: authentication failed
turned_away connect 554 No SMTP service here
no_answer   connect 0   mail.example.com:587 ECONNREFUSED
tls         tls     0   mail.example.com:587 CERTIFICATE_VERIFY_FAILED
tls         mail    530 5.7.0 Must issue a STARTTLS command first
sender      mail    421 4.4.2 mail.example.com Error: timeout exceeded
recipient   rcpt    550 5.1.1 <limit@quota.example>: Recipient address rejected: User unknown
recipient   rcpt    552 5.2.2 Mailbox quota exceeded
message     end     550 Administrative prohibition
cut_off     end     0   mail.example.com:587 EOF
"""
NOW = datetime(2027, 1, 2, 10, 0, tzinfo=UTC)


@pytest.mark.parametrize("row", CAUSES.strip().splitlines())
def test_each_cause_has_its_own_words_and_remedy(row):
    expected, stage, code, text = row.split(maxsplit=3)
    assert causes.cause_of(Reply(Stage[stage.upper()], int(code), text)) == expected
    assert causes.explain(expected).remedy


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("limited to 100 messages / hour. Account will be enabled in 2081 seconds", 2081),
        ("limit exceeded, try again after Sat, 02 Jan 2027 11:00:00 UTC", 3600),
        ("Rate limited, retry after 2027-01-02T10:05:00Z", 300),
        ("Too many mails, please try again in 5 minutes", 300),
        ("limit exceeded, try again after Sun, 05 Oct 2025 19:22:44 UTC", None),
        ("You have exceeded the limit of 200 messages in 1 hour", None),
    ],
)
def test_the_time_that_a_reply_names(text, seconds):
    named = hints.named_time(Reply(Stage.END, 451, text), NOW)
    assert named == (seconds and NOW + timedelta(seconds=seconds))
