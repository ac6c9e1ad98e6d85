"""Problems of the mail: some has failed, has waited too long, or is going to."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Min
from django.utils.translation import gettext_lazy as _

from mailqueue.formats import age
from mailqueue.monitoring import facts
from mailqueue.monitoring.problems.problem import Problem, warning
from mailqueue.monitoring.status import Status

URGENT_LATE_AFTER = timedelta(minutes=15)
AGING_SHARE = 0.75

FAILED_MAIL = warning(
    "failed_mail",
    _("Mail has failed in the last hour."),
    _("Find it among the failed mails. Its page says why, and what to do."),
)
AGED_OUT = warning(
    "aged_out",
    _("Mails cancelled in the last hour because they waited too long: %(count)s."),
    _("They were not sent. Find them among the cancelled mails, and retry those still wanted."),
)
URGENT_LATE = warning(
    "urgent_late",
    _("High-priority mail has been waiting for %(age)s."),
    _("The dashboard shows why: a full cap, a hold, a pause, or the server putting it off."),
)
RAISE_THE_CAPS = _("Raise the caps if the host allows it, or let mail wait longer.")
AGING = warning(
    "aging", _("Some mail has waited so long that it will soon be cancelled."), RAISE_THE_CAPS
)
TOO_SLOW = warning(
    "too_slow",
    _("At this pace some mail will be cancelled as too old before its turn comes."),
    RAISE_THE_CAPS,
)


def find(status: Status) -> Iterator[Problem]:
    max_age = status.queue.settings.max_age
    if status.facts.has_failed:
        yield FAILED_MAIL
    if status.facts.has_aged_out:
        yield AGED_OUT.about(count=facts.aged_out(status.now).count())
    if not (oldest := status.oldest_waiting_since):
        return
    if status.now - oldest >= URGENT_LATE_AFTER:
        since = facts.urgent().aggregate(oldest=Min("waiting_since"))["oldest"]
        if since and status.now - since >= URGENT_LATE_AFTER:
            yield URGENT_LATE.about(age=age(since, status.now))
    if status.now - oldest > max_age * AGING_SHARE:
        yield AGING
    if status.forecast.ages_out_first(max_age):
        yield TOO_SLOW
