from contextlib import suppress
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import Error as DatabaseError
from django.db import connection

from mailqueue.management.base import QueueCommand
from mailqueue.models import QueueState, Shop
from mailqueue.monitoring import alerts, channels
from mailqueue.shop import cron


def wake_the_shop() -> None:
    queue = QueueState.read(Shop)
    if call := cron.call_if_silent(queue.beside(Shop), queue.now):
        connection.close()
        call.join(cron.TIMEOUT_SECONDS)


class Command(QueueCommand):
    help = (
        "Look for problems once, send any alerts, ping if all is well, and call a silent shop's"
        " wp-cron.php. `serve` does this every minute; without it, have cron do so. Exits 1 if"
        " mail is stopped."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--test", action="store_true", help="only send a test alert")

    def handle(self, *, test: bool, **options: Any) -> None:
        if test:
            self.test()
            return
        found = alerts.watch()
        for problem in found:
            self.stdout.write(str(problem))
        # A database that cannot be used is among the problems above.
        with suppress(DatabaseError):
            wake_the_shop()
        if any(problem.stops_mail for problem in found):
            raise CommandError("Mail is not going out.")

    def test(self) -> None:
        deliveries = channels.test()
        for delivery in deliveries:
            self.stdout.write(str(delivery))
        if not any(delivery.is_sent for delivery in deliveries):
            raise CommandError("No alert was delivered. Check MAILQUEUE_ALERT_URLS.")
        if not all(delivery.is_sent for delivery in deliveries):
            raise CommandError("Not every channel took the test alert.")
