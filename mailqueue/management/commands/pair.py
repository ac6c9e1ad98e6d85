from typing import Any

from django.core.management.base import CommandParser

from mailqueue.management.base import QueueCommand, UsageError, utc
from mailqueue.models import Shop
from mailqueue.schema import Malformed
from mailqueue.shop import pairing, report


class Command(QueueCommand):
    help = "Show the paired shop, or pair the service with the shop at a new address."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", nargs="?", help="WordPress's Site Address (URL)")

    def handle(self, *, address: str | None, **options: Any) -> None:
        if address is not None:
            pairing.pair(clean(address), self.actor)
        shop = Shop.load()
        self.stdout.write(
            f"Paired with {shop.url}" if shop.url else "Not paired: the first shop to sync will be."
        )
        if shop.stranger_at:
            self.stdout.write(f"Turned away at {utc(shop.stranger_at)}: {shop.stranger_url}")
            self.stdout.write(
                "That site is taken for a copy, so it will not pair by itself. If it is the shop,"
                f" run: mailqueue pair {shop.stranger_url}"
            )


def clean(address: str) -> str:
    url = address.strip().partition("/wp-admin")[0]
    try:
        return report.read({"url": url if "://" in url else f"https://{url}"}).url
    except Malformed:
        raise UsageError(f"{address!r} is not an address such as https://example.com.") from None
