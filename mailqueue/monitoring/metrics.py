"""The queue's figures, for Prometheus. They are read from the database at each scrape."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime

from django.db.models import Sum
from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from mailqueue.models import Tally
from mailqueue.monitoring import problems
from mailqueue.monitoring.account_status import HOLD_REASONS, AccountStatus
from mailqueue.monitoring.problems.problem import CODES
from mailqueue.monitoring.status import Status

ENDINGS = ["sent", "failed", "cancelled"]


class QueueCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        status = Status()
        found = {problem.code for problem in problems.find(status)}
        oldest = status.oldest_waiting_since
        age = (status.now - oldest).total_seconds() if oldest else 0

        yield gauges("mails", "Stored mails.", "state", status.counts)
        yield gauges("trouble", "1 while it lasts.", "code", {c: c in found for c in CODES})
        yield GaugeMetricFamily("mailqueue_oldest_waiting_seconds", "The oldest mail's age.", age)
        yield timestamp("heartbeat", "When a worker last ran.", status.heartbeat_at)
        yield timestamp("shop_sync", "When the shop last called.", status.shop.synced_at)
        yield ended()
        for name, text, label, read in OF_AN_ACCOUNT:
            yield gauges(name, text, label, read(status.main))
            if len(status.accounts) > 1:
                labels = ["account", label]
                family = GaugeMetricFamily(f"mailqueue_account_{name}", text, labels=labels)
                for shown in status.accounts:
                    for key, value in read(shown).items():
                        family.add_metric([shown.account.name, key], value)
                yield family


def held(shown: AccountStatus) -> dict[str, bool]:
    return {reason: bool(shown.hold and shown.hold.reason == reason) for reason in HOLD_REASONS}


# A gauge's name, its help, its label, and its value for each of that label's.
OF_AN_ACCOUNT: list[tuple[str, str, str, Callable[[AccountStatus], Mapping[str, float]]]] = [
    ("cap", "Recipients allowed; 0 is off.", "window", lambda a: {u.window: u.cap for u in a.caps}),
    ("cap_used", "Recipients counted.", "window", lambda a: {u.window: u.used for u in a.caps}),
    ("hold", "1 while held.", "reason", held),
]


def ended() -> Metric:
    family = CounterMetricFamily("mailqueue_ended", "Mails that ever ended.", labels=["state"])
    totals = Tally.objects.aggregate(*(Sum(state) for state in ENDINGS))
    for state in ENDINGS:
        family.add_metric([state], totals[f"{state}__sum"] or 0)
    return family


def gauges(name: str, text: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"mailqueue_{name}", text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def timestamp(name: str, text: str, moment: datetime | None) -> Metric:
    value = moment.timestamp() if moment else 0
    return GaugeMetricFamily(f"mailqueue_{name}_timestamp_seconds", text, value)
