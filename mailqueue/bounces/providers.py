"""The providers that may post events, and the login that they must give."""

from urllib.parse import quote, urlsplit

from django.conf import settings

NAMES = ["ses", "mailgun", "brevo"]
USER = "events"


def login() -> str:
    return f"{USER}:{settings.EVENTS_SECRET}"


def addresses() -> dict[str, str]:
    """What to give each provider. The secret is in them."""
    site = urlsplit(settings.PUBLIC_URL or "https://SERVICE")
    base = f"{site.scheme}://{quote(login(), safe=':')}@{site.netloc}{site.path}"
    return {name: f"{base}/events/{name}/" for name in NAMES}
