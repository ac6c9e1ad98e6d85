"""The queue's figures, for Prometheus. They are read from the database at each scrape."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from django.db.models import Sum
from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from mailqueue import health, status
from mailqueue.models import HoldReason, Shop, Tally


class QueueCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        state = status.current()
        hold = state.hold.reason if state.hold else None
        troubles = {trouble.code for trouble in health.troubles(state)}
        caps, oldest = state.caps, state.oldest_waiting_since

        yield gauges("mails", "Stored mails.", "state", state.counts)
        yield gauges(
            "cap", "Recipients allowed; 0 is off.", "window", {u.window: u.cap for u in caps}
        )
        yield gauges("cap_used", "Recipients counted.", "window", {u.window: u.used for u in caps})
        yield gauges("hold", "1 while held.", "reason", {r: r == hold for r in HoldReason.values})
        yield gauges(
            "trouble", "1 while it lasts.", "code", {c: c in troubles for c in health.TEXTS}
        )
        yield GaugeMetricFamily(
            "mailqueue_oldest_waiting_seconds",
            "The age of the oldest waiting mail.",
            (state.now - oldest).total_seconds() if oldest else 0,
        )
        yield timestamp("heartbeat", "When a worker last ran.", state.heartbeat_at)
        yield timestamp("shop_sync", "When the shop last called.", Shop.load().synced_at)

        ended = CounterMetricFamily("mailqueue_ended", "Mails that ever ended.", labels=["state"])
        for name in ("sent", "failed", "cancelled"):
            ended.add_metric([name], Tally.objects.aggregate(n=Sum(name, default=0))["n"])
        yield ended


def gauges(name: str, text: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"mailqueue_{name}", text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def timestamp(name: str, text: str, moment: datetime | None) -> Metric:
    value = moment.timestamp() if moment else 0
    return GaugeMetricFamily(f"mailqueue_{name}_timestamp_seconds", text, value)
