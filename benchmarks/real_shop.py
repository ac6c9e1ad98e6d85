"""WordPress under nginx and PHP-FPM, paired with `serve`. Both send to one mail server."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from benchmarks.bench import Contestant, installed
from tests.support.database_server import DatabaseServer
from tests.support.mail_server import MailServer
from tests.support.service import ROOT
from tests.support.waiting import wait_for
from tests.wordpress.site import Site
from tests.wordpress.web import Web

PATIENCE_SECONDS = 300
UNFINISHED = "SELECT 1 FROM mailqueue_mail WHERE state IN ('pending', 'sending') LIMIT 1"
DROP_MAIL = """
add_action( 'phpmailer_init', function ( &$mailer ) {
    $mailer->preSend();
    $mailer = new class() { public $ContentType; public function send() { return true; } };
}, 99 );
add_action( 'wp_mail_succeeded', fn() => $GLOBALS['phpmailer'] = null );"""

# For the plugin's zip.
settings.configure(ASSETS_DIR=ROOT)


@dataclass
class RealShop:
    site: Site
    web: Web
    service: Contestant
    sink: MailServer

    def timed(self, path: str, query: dict | None = None) -> float:
        """The seconds until the browser has the response."""
        started = time.perf_counter()
        self.web.get(path, params=query, allow_redirects=False).raise_for_status()
        return time.perf_counter() - started

    @contextlib.contextmanager
    def without_plugin(self) -> Iterator[None]:
        loader = self.site.mu_plugins / "mailqueue.php"
        aside = loader.rename(self.site.root / loader.name)
        yield
        aside.rename(loader)

    @contextlib.contextmanager
    def without_mail(self) -> Iterator[None]:
        code = self.site.add_code(DROP_MAIL)
        yield
        code.unlink()

    def taken(self) -> int:
        return self.service.sql("SELECT COUNT(*) FROM mailqueue_mail")[0][0]

    def wait_until_taken(self, count: int) -> None:
        wait_for(lambda: self.taken() >= count, PATIENCE_SECONDS)

    def check_received(self, addresses: list[str]) -> None:
        """Waits until the mail server has had one mail for each, and no other."""
        self.sink.wait_for(len(addresses), PATIENCE_SECONDS)
        wait_for(lambda: not self.service.sql(UNFINISHED))
        assert sorted(self.sink.recipients) == sorted(addresses)
        self.sink.received.clear()

    def settle(self) -> int:
        """Syncs until the outbox knows every outcome. Returns how many syncs that took."""
        syncs = 0
        while self.site.outbox():
            assert self.site.sync() is None
            syncs += 1
        return syncs


@contextlib.contextmanager
def running() -> Iterator[RealShop]:
    with (
        DatabaseServer() as server,
        MailServer() as sink,
        installed(server, smtp_port=sink.port) as service,
        tempfile.TemporaryDirectory() as folder,
    ):
        site = Site(Path(folder) / "wordpress", server, service.database)
        site.install()
        site.define(
            MAILQUEUE_URL=service.url, MAILQUEUE_SECRET=service.secret, TEST_SMTP_PORT=sink.port
        )
        service.run("testmail", "obchod@example.cz", "majitel@example.cz")
        sink.received.clear()
        service.serve()
        assert site.sync() is None
        with Web(site, Path(folder)) as web:
            yield RealShop(site, web, service, sink)
