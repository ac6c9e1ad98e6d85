"""Answers `shop.sync`, the shop's heartbeat."""

from typing import Any

from django.utils import timezone

from mailqueue.accounts import ledger
from mailqueue.intake import kinds
from mailqueue.models import QueueState, Shop
from mailqueue.queue import erasure_requests, stale
from mailqueue.shop import outcomes, pairing, policy
from mailqueue.shop.report import Report


def handle(report: Report) -> dict[str, Any]:
    queue = QueueState.read(Shop)
    # These can still refuse the request, so they come before anything is stored. The skew is
    # against the clock that checks the signatures, which need not be the database's.
    skew = report.clock_skew(timezone.now())
    titles, direct = report.kind_titles(), report.direct_mail(skew)
    shop = queue.beside(Shop)
    if not pairing.record_sync(shop, report, queue.now, skew):
        return {"paired": False, "policy": policy.FOR_A_COPY}

    if shop.erasures and not (report.copy or report.outbox_waiting or report.outbox_refused):
        # Unless another has been noted meanwhile.
        Shop.row().filter(erasures=shop.erasures).update(erasures={})
    known = kinds.register(titles)
    ledger.record_direct(direct)
    erasure_requests.accept(report.erase)
    news = outcomes.news(report.heard_through) if report.wants_news else outcomes.News([], None)
    return {
        "paired": True,
        "policy": policy.current(queue.settings, known.values()),
        "outcomes": outcomes.of([str(uuid) for uuid in report.awaited], news.uuids),
        "heard_through": news.through,
        "erasures": shop.erasures,
        "reversals": stale.REVERSALS if queue.settings.supersede else {},
    }
