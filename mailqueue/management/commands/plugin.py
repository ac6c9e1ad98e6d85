from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from mailqueue.management.base import QueueCommand
from mailqueue.shop import plugin


class Command(QueueCommand):
    help = "Write the WordPress plugin as a zip, to be unpacked in wp-content/mu-plugins/."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path", nargs="?", type=Path, default=Path(), help="a file or a folder (default: here)"
        )

    def handle(self, *, path: Path, **options: Any) -> None:
        target = path / plugin.FILE_NAME if path.is_dir() else path
        try:
            target.write_bytes(plugin.archive())
        except OSError as error:
            raise CommandError(f"Cannot write {target}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {target}. Unpack it in the shop's wp-content/mu-plugins/.")
