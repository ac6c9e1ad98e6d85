"""What wp-admin shows of the service: its problems, and when the orders' mail should go."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils import translation

from mailqueue.models import Mail, State
from mailqueue.monitoring import problems
from mailqueue.monitoring.problems.of_accounts import SHORT_HOLD
from mailqueue.monitoring.problems.of_sending import STALLED
from mailqueue.monitoring.problems.of_service import CANNOT_WRITE, SHORT_PAUSE, WORKER_SILENT
from mailqueue.monitoring.problems.problem import Problem
from mailqueue.monitoring.status import Status
from mailqueue.shop.report import Report

# The forecast knows of pauses and holds, but not that nothing is running.
NOT_RUNNING = {CANNOT_WRITE.code, STALLED.code, WORKER_SILENT.code}
# No cause for alarm yet, but the reason why mail waits.
BRIEF_STOPS = {SHORT_HOLD.code, SHORT_PAUSE.code}


def answer(report: Report) -> dict[str, Any]:
    status = Status()
    found = in_each_language(status, known_to_shop=report.warnings)
    is_running = not any(problem["code"] in NOT_RUNNING for problem in found["en"])
    awaited = [str(uuid) for uuid in report.awaited]
    return {
        "url": settings.PUBLIC_URL,
        "problems": found,
        "goes_in": seconds_to_go(status, awaited) if is_running else {},
    }


def in_each_language(status: Status, known_to_shop: list[str]) -> dict[str, list[dict[str, Any]]]:
    """Each user of wp-admin has a language of their own."""
    found: dict[str, list[dict[str, Any]]] = {language: [] for language, _ in settings.LANGUAGES}
    for language in found:
        with translation.override(language):
            # Most syncs find none, and need not look again for the next language.
            if not (news := [p for p in problems.find(status) if p.code not in known_to_shop]):
                break
            found[language] = [as_json(problem) for problem in news]
    return found


def as_json(problem: Problem) -> dict[str, Any]:
    return {
        "code": problem.code,
        "level": problem.level.name.lower(),
        "holds_mail": problem.stops_mail or problem.code in BRIEF_STOPS,
        "text": str(problem.text).rstrip("."),
        "remedy": str(problem.remedy),
    }


def seconds_to_go(status: Status, uuids: Sequence[str]) -> dict[str, int]:
    """From now, since the shop has another clock. Mail that is held or will age out has no time."""
    if not status.oldest_waiting_since:
        return {}
    # With the state in the query, a planner may walk the whole backlog instead of these ids.
    mails = list(Mail.objects.filter(uuid__in=uuids, order_id__isnull=False))
    # Of a mail that the server has put off, only the next attempt is known.
    times = status.forecast.send_times(mail for mail in mails if not mail.refused_at)
    max_age = status.queue.settings.max_age
    # The forecast has no time for mail being sent, and the shop shows a bulk's only if all have.
    times |= {mail.pk: status.now for mail in mails if mail.state == State.SENDING}
    return {
        mail.uuid: max(0, round((times[mail.pk] - status.now).total_seconds()))
        for mail in mails
        if mail.pk in times and times[mail.pk] <= mail.ages_out_at(max_age)
    }
