"""The ways out: an alert to each of MAILQUEUE_ALERT_URLS, and the ping."""

import logging
import re
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

# Before what begins as an address does: `ntfy://`, `ntfy:/` or `ntfy.sh/`.
GAP = re.compile(r"[\s,;]+(?=[\w-]*[.:/][\w.:-]*/)")
PING_TIMEOUT_SECONDS = 10


class Delivery(NamedTuple):
    # Its place in the list and its service. The address itself is a secret.
    channel: str
    is_sent: bool

    def __str__(self) -> str:
        if self.is_sent:
            return _("Channel %(channel)s took the alert.") % {"channel": self.channel}
        text = _("Channel %(channel)s did not take the alert. Check it in MAILQUEUE_ALERT_URLS.")
        return text % {"channel": self.channel}


def urls() -> list[str]:
    """Apprise's own splitting drops an address with no scheme, or joins it to the one before."""
    return [url for part in GAP.split(settings.ALERT_URLS) for url in split_at_commas(part) if url]


def split_at_commas(text: str) -> list[str]:
    """After a `?`, a comma belongs to an option, as in `to=eva@example.cz, jan@example.cz`."""
    start, mark, options = text.strip(" ,;").partition("?")
    *others, last = re.split(r"[,;]\s+", start)
    return [*others, last + mark + options]


def test() -> list[Delivery]:
    return send(_("Mail queue: test alert"), _("Alerts from the mail queue reach you here."))


def send(title: str, body: str) -> list[Delivery]:
    body = f"{body}\n{settings.PUBLIC_URL}/admin/" if settings.PUBLIC_URL else body
    return [deliver(place, url, title, body) for place, url in enumerate(urls(), 1)]


def deliver(place: int, url: str, title: str, body: str) -> Delivery:
    # Slow and large to load, and most processes never send an alert.
    from apprise import Apprise

    name = str(place)
    try:
        if not (channel := Apprise.instantiate(url)):
            return Delivery(name, is_sent=False)
        name = f"{place} ({channel.service_name})"
        return Delivery(name, bool(channel.notify(title=title, body=body)))
    except Exception as error:
        # The error's text can repeat the password.
        logger.warning("Alert channel %s failed: %s", name, type(error).__name__)
        return Delivery(name, is_sent=False)


def ping() -> None:
    import requests

    try:
        requests.get(settings.PING_URL, timeout=PING_TIMEOUT_SECONDS).raise_for_status()
    except requests.RequestException as error:
        # The address is the secret, and the error's text repeats it.
        logger.warning("MAILQUEUE_PING_URL did not answer well: %s", type(error).__name__)
