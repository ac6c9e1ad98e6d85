"""A log line in the reader's words. Only its code is stored, so a search words the lines too."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from mailqueue import texts
from mailqueue.admin.account_form import AccountForm
from mailqueue.admin.filters import kind_titles
from mailqueue.admin.lists import MAX_WORDS
from mailqueue.admin.roles import RIGHTS, ROLES, StaffForm
from mailqueue.formats import readable
from mailqueue.models import Account, Kind, Level, LogEntry, Settings
from mailqueue.queue import words

FIELDS = [field for model in (Account, Settings, Kind) for field in model._meta.fields]
SETTING_NAMES: dict[str, Any] = {field.name: field.verbose_name for field in FIELDS}
SETTING_NAMES |= {name: field.label for name, field in AccountForm.base_fields.items()}
SETTING_NAMES |= {name: StaffForm.base_fields[name].label for name in ("username", "email")}
CHOICES: dict[str, Any] = {f.name: dict(f.flatchoices) for f in FIELDS if f.choices}
# The values that name something, and its name on the pages.
NAMES: dict[str, Any] = {"setting": SETTING_NAMES, "use": CHOICES["use"], "right": RIGHTS}
NAMES["role"] = {role: name for role, (name, scope) in ROLES.items()}
PUNCTUATION = "\"'“”„.,:;()"
READ_ROWS = 5000


def in_words(code: str, stored: dict[str, Any], titles: dict[str, str]) -> str:
    """`titles` are those of the kinds."""
    values = dict(stored)
    if labels := CHOICES.get(values.get("setting", "")):
        values |= {key: labels.get(values[key], values[key]) for key in {"old", "new"} & {*values}}
    if values.get("setting") in Account.CAPS:
        values |= {key: values[key] or _("no cap") for key in {"old", "new"} & {*values}}
    for key, names in (NAMES | {"kind": titles}).items():
        if key in values:
            values[key] = names.get(values[key], values[key])
    for key, value in values.items():
        if isinstance(value, bool):
            values[key] = _("on") if value else _("off")
        elif value in ("", None):
            values[key] = "–"
    text, account = texts.text(code, values), values.get("account", Account.MAIN)
    # A hold's lines are worded for a queue with one account.
    if account != Account.MAIN and "%(account)s" not in str(texts.TEXTS.get(code)):
        text = _("Account “%(name)s”: %(text)s") % {"name": account, "text": text}
    return readable(text)


def keys_with(text: str, entries: QuerySet[LogEntry]) -> Iterator[int]:
    """Of the lines that show each word of the text, newest first. Case and accents do not count."""
    wanted = [words.fold(word.strip(PUNCTUATION)) for word in text.split()[:MAX_WORDS]]
    titles = kind_titles()

    @lru_cache(maxsize=READ_ROWS)
    def lacking(level: int, code: str, values: str, actor: str) -> list[str]:
        shown = folded(f"{Level(level).label} {in_words(code, json.loads(values), titles)} {actor}")
        return [word for word in wanted if word not in shown]

    columns = ["pk", "reply", "level", "code", Cast("values", TextField()), "actor"]
    rest = rows = entries.order_by("-pk").values_list(*columns)  # type: ignore[arg-type]
    while batch := list(rest[:READ_ROWS]):
        for pk, reply, *line in batch:
            if all(word in folded(reply) for word in lacking(*line)):
                yield pk
        rest = rows.filter(pk__lt=batch[-1][0])


def folded(text: str) -> str:
    return text.lower() if text.isascii() else " ".join(words.split(text))
