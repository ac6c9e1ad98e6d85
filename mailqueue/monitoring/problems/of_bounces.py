"""Problems of reading bounces. None of them stops sending."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from mailqueue import texts
from mailqueue.models.bounces import Mailbox
from mailqueue.monitoring.problems.problem import Problem, notice, warning
from mailqueue.monitoring.status import Status

REMEDY = _("%(cause)s Mail is still sent. Set the mailbox under “Bounces” on the account's page.")
UNREADABLE = warning("mailbox_unreadable", texts.TEXTS["mailbox_unreadable"], REMEDY)
NOT_SET_UP = notice(
    "mailbox_not_set_up",
    _("No mailbox is set for the bounces of the account “%(account)s”."),
    REMEDY,
)


def find(status: Status) -> Iterator[Problem]:
    for mailbox in Mailbox.objects.filter(enabled=True).exclude(error="").select_related("account"):
        problem = UNREADABLE if mailbox.is_expected_to_work else NOT_SET_UP
        name, cause = mailbox.account.name, texts.text(mailbox.error)
        yield replace(problem.about(account=name, cause=cause, reply=mailbox.reply), account=name)
