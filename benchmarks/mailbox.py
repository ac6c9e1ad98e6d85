"""Reading the bounces of a real Exim among a shop's other mail, from a real Dovecot."""

import time

from benchmarks import mails
from benchmarks.bench import Contestant, installed, median_ms, report
from tests.bounces.host import Host
from tests.support.database_server import DatabaseServer
from tests.support.webhook import MailJson

BOUNCES = 100


def bounce(ours: Contestant, host: Host, count: int) -> None:
    before = len(host.inbox)
    ours.enqueue([MailJson(to="nobody@example.com") for _ in range(count)])
    ours.run("drain")
    while len(host.inbox) < before + count:
        time.sleep(0.5)


def read_ms(ours: Contestant, expected: str) -> float:
    def read() -> None:
        assert expected in (said := ours.run("bounces").stdout), said

    return median_ms(read, 1)


def mailbox(server: DatabaseServer) -> None:
    """The other messages have 13 KB each, and Dovecot has not indexed them."""
    for size in (500, 50_000):
        with Host() as host, installed(server, smtp_port=host.smtp_port) as ours:
            ours.run("mailbox", host.url)
            ours.serve("--no-workers")
            host.answer(nobody=":fail: No Such User Here")
            bounce(ours, host, BOUNCES)
            other = mails.mime(mails.order())
            for number in range(size - BOUNCES):
                (file := host.folder / f"inbox/cur/{number}.example:2,S").write_bytes(other)
                host.own(file)
            first, again = read_ms(ours, f"{BOUNCES} failed"), read_ms(ours, "no new bounces")
            bounce(ours, host, 1)
            report(
                f"bounces, an inbox of {size:,}",
                f"{first:,.0f} ms at first, {again:,.0f} ms with nothing new,"
                f" {read_ms(ours, '1 failed'):,.0f} ms with one new",
            )
