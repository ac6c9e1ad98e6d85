"""Hooks for a mail server that refuses, and what came of it."""

from mailqueue.models import Mail


def states():
    return list(Mail.objects.order_by("pk").values_list("state", flat=True))


def always(reply):
    return lambda value: reply


def only_for(address, reply):
    return lambda value: reply if address in getattr(value, "recipients", [value]) else None
