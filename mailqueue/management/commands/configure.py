import argparse
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandParser
from django.db import models

from mailqueue import tasks
from mailqueue.intake import kinds
from mailqueue.management.accounts import account_named
from mailqueue.management.base import QueueCommand, UsageError, option
from mailqueue.models import Account, Kind, Mode, Priority, QueueState, Settings
from mailqueue.models.kind import Handling
from mailqueue.queue import controls

FIELDS = [
    field
    for model in (Account, Settings)
    for field in model._meta.fields
    if field.editable and field.name not in {"id", "mode"}
]
PRIORITIES = {priority.name.lower(): priority for priority in Priority if priority != Priority.NEXT}
SHOWN = {"queue": "handled", "bursts": "bursts handled", "direct": "not handled"}


def kind_choices(options: dict[str, Any]) -> dict[str, Any]:
    choices: dict[str, Any] = {}
    if options["handled"] is not None:
        choices["handling"] = Handling.QUEUE if options["handled"] else Handling.DIRECT
    if options["handling"]:
        choices["handling"] = options["handling"]
    if options["priority"]:
        choices["priority"] = PRIORITIES[options["priority"]]
    if options["account"] is not None:
        account = account_named(options["account"])
        choices["account"] = None if account.name == Account.MAIN else account
    return choices


class Command(QueueCommand):
    help = "Show the settings, after changing those given. A bad value changes nothing; exit 2."

    def add_arguments(self, parser: CommandParser) -> None:
        for field in FIELDS:
            text = f"{field.verbose_name}. {field.help_text}".strip(". ")
            if isinstance(field, models.BooleanField):
                reading: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
            else:
                reading = {"type": int, "metavar": "N"}
            parser.add_argument(option(field.name), help=text, **reading)
        parser.add_argument(
            "--mode",
            choices=Mode.values,
            help="draining switches off once no mail waits; disabled switches off now",
        )
        parser.add_argument("--kind", type=kinds.clean_key, help="a mail kind to change")
        how = parser.add_mutually_exclusive_group()
        how.add_argument("--handling", choices=Handling.values, help="how mail of --kind goes")
        how.add_argument(
            "--handled",
            action=argparse.BooleanOptionalAction,
            help="the same as --handling queue, or direct",
        )
        parser.add_argument("--priority", choices=PRIORITIES, help="the priority of --kind")
        parser.add_argument("--account", metavar="NAME", help="the account that sends --kind")

    def handle(self, **options: Any) -> None:
        values = {f.name: options[f.name] for f in FIELDS if options[f.name] is not None}
        choices = kind_choices(options)
        if bool(choices) != bool(options["kind"]):
            raise UsageError("--kind goes with --handling, --handled, --priority or --account.")
        if values:
            self.change(values)
        if key := options["kind"]:
            kinds.change(kinds.register({key: ""})[key], choices, self.actor)
        if options["mode"] == Mode.ENABLED:
            controls.switch_on(self.actor)
        elif options["mode"]:
            controls.switch_off(self.actor, now=options["mode"] == Mode.DISABLED)
        if values or choices:
            tasks.wake()
        self.show()

    def change(self, values: dict[str, Any]) -> None:
        try:
            controls.change_settings(values, self.actor)
        except ValidationError as error:
            lines = [f"{option(name)}: {texts[0]}" for name, texts in error.message_dict.items()]
            raise UsageError("\n".join(lines)) from None

    def show(self) -> None:
        queue = QueueState.read()
        for name in ["mode", *(field.name for field in FIELDS)]:
            value = getattr(queue.owner_of(name), name)
            shown = ("on" if value else "off") if isinstance(value, bool) else value
            self.stdout.write(f"{name.replace('_', '-'):<22}{shown}")
        for kind in Kind.objects.exclude(key=Kind.TEST).select_related("account").order_by("key"):
            words = [SHOWN[kind.handling], Priority(kind.priority).name.lower()]
            words += [f"account {kind.account_name}"] if kind.account else []
            self.stdout.write(f"kind {kind.key}: {', '.join(words)}")
