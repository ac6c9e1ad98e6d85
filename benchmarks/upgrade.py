"""`migrate` on a database that the first release made, multiplied to the size of a busy shop's."""

from benchmarks import filling
from benchmarks.bench import Contestant, installed, median_ms, report
from tests.support.database_server import DatabaseServer
from tests.support.mail_server import MailServer
from tests.upgrade.dumps import load


class Released(Contestant):
    def install(self) -> None:
        load("mariadb.sql", self.server, self.database)
        for table in ["recipient", "bodychunk", "event", "logentry"]:
            [(first,)] = self.sql(f"SELECT MIN(id) FROM mailqueue_{table}")
            self.sql(f"DELETE FROM mailqueue_{table} WHERE id > %s", [first])
            self.sql(f"UPDATE mailqueue_{table} SET id = 1, mail_id = 1")
        self.sql("DELETE FROM mailqueue_mail WHERE id > 1")


def upgrade(server: DatabaseServer) -> None:
    for count in (1000, 1_000_000):
        with MailServer() as sink, installed(server, Released, sink.port) as ours:
            ended = count - count // 10
            filling.multiply_mails(ours, ended, count)
            filling.multiply(ours, "event", ended, mail_id="seq")
            filling.multiply(ours, "logentry", count // 10, mail_id="seq * 10")
            taken = median_ms(lambda: ours.run("migrate", timeout=3600), 1)
            filled_in = "SELECT COUNT(*) FROM mailqueue_mail WHERE message_id != ''"
            assert ours.sql(filled_in) == [(count,)]
            report(f"migrate, {count:,} mails", f"{taken / 1000:,.1f} s")
