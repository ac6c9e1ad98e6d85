"""Notices stock changes that fired no WooCommerce hook, and hands them to the shop's notifiers."""

from mailqueue.restock.capture import Scan
from mailqueue.restock.controls import retry, run_now, run_scheduled, switch
from mailqueue.restock.handover import exchange
from mailqueue.restock.overview import STALLED, counts, is_stalled, obstacles, warnings
from mailqueue.restock.report import read_report

__all__ = [
    "STALLED",
    "Scan",
    "counts",
    "exchange",
    "is_stalled",
    "obstacles",
    "read_report",
    "retry",
    "run_now",
    "run_scheduled",
    "switch",
    "warnings",
]
