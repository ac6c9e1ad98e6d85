"""What a reply's wording hints at. It sets waits and what staff are told, and never blame alone."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from mailqueue.smtp.replies import MAX_REPLY_LENGTH, Reply


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE | re.DOTALL)


UNIT_SECONDS = {"s": 1, "m": 60, "h": 60 * 60, "d": 24 * 60 * 60}
DELAY = any_of(
    r"(?:(?:again|retry|enabled|resets?|later|unblocked)\W+(?:in|after)|wait(?: for)?|retry-after"
    r"|(?:blocked|suspended) for)\W+(\d{1,6})\s*(s|sec\w*|m|min\w*|h|hours?|hrs?|d|days?)\b"
)
DATE = any_of(
    r"(?:after|until|at) (?:((?:\w{3}, )?\d\d? \w{3} \d{4} [\d:]{5,8}(?: [A-Z]{3}\b| [+-]\d{4})?)"
    r"|(\d{4}-\d\d-\d\d[T ][\d:]{5,8}(?:Z|[+-][\d:]{4,5})?))"
)
LIMIT = any_of(
    r"\b[45]\.(4\.5|7\.28)\b",
    r"(?<!time )limit|quota|throttl|credits|\brate\b|frequen|(?<!timeout )exceed|slow down",
    r"too (many|much|fast|quickly|often)(?! (errors|hops|invalid|bad|failed))",
    r"(per|an?|each|/) ?(second|minute|hour|day)\b",
    r"unusual (sending|activity)|suspicion of spam|policy violation",
    r"překro[čc]|prekro[čc]|příliš mnoho|prilis mnoho",
)
# Addresses and links may spell any word: limit@example.com.
NOISE = any_of(r"[^\s<>]{1,64}@[^\s<>]+", r"https?://\S+")
NO_SUCH_RECIPIENT = any_of(
    r"\b[45]\.1\.(1|2|3|6|10)\b",
    r"(user|recipient|address|mailbox|account|domain|host).{0,40}"
    r"(unknown|not found|(not|n't) exist)",
    r"(recipient|address|mailbox) (\w+ )?(invalid|disabled|inactive|unavailable)|user not local",
    r"(unknown|invalid|no such|bad|unrout\w+|non-?existent|illegal|no) "
    r"(\w+ )?(user|recipient|address|mailbox|account|domain)",
    r"neexist",
)


def plain(text: str) -> str:
    return NOISE.sub(" ", text[:MAX_REPLY_LENGTH])


def speaks_of_no_such_recipient(reply: Reply) -> bool:
    return bool(NO_SUCH_RECIPIENT.search(plain(reply.text))) and not speaks_of_limit(reply)


def speaks_of_limit(reply: Reply) -> bool:
    text = plain(reply.text).lower()
    return bool(reply.code and LIMIT.search(text)) and "size" not in text


def speaks_of_full_mailbox(reply: Reply) -> bool:
    return reply.text.startswith(("4.2.2", "5.2.2"))


def speaks_of_starttls(reply: Reply) -> bool:
    return "STARTTLS" in reply.text


def speaks_of_sender(reply: Reply) -> bool:
    """Postfix and Exim put off their refusal of a sender until a recipient is named."""
    return "sender" in plain(reply.text).lower()


def named_time(reply: Reply, now: datetime) -> datetime | None:
    """When the server says to come back, if it does."""
    if delay := DELAY.search(reply.text):
        return now + timedelta(seconds=int(delay[1]) * UNIT_SECONDS[delay[2][0].lower()])
    if date := DATE.search(reply.text):
        try:
            moment = parsedate_to_datetime(date[1]) if date[1] else datetime.fromisoformat(date[2])
        except ValueError:
            return None
        moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        return moment if moment > now else None
    return None
