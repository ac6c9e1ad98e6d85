import signal
from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue.demo.story import Demo
from mailqueue.management.base import QueueCommand
from mailqueue.management.commands.serve import add_bind, listen, url


class Command(QueueCommand):
    help = (
        "Watch a burst of 100 order mails drain into a local, rate-limited mail server, through"
        " a bounce and an outage. Uses throw-away data, and no mail leaves this machine."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        add_bind(parser)

    def handle(self, *, bind: tuple[str, int], **options: Any) -> None:
        with listen(*bind) as listener:
            address = url(listener)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with Demo(address, self.say) as demo:
                demo.run()
        except ChildProcessError as error:
            raise CommandError(str(error)) from None
        except KeyboardInterrupt:
            self.say("\nThe demo has stopped, and its data is gone.")

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
