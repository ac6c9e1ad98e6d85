"""Fills an installation with six days of history and a backlog, far faster than intake could."""

from benchmarks.bench import Contestant
from tests.support.webhook import MailJson

HISTORY_SECONDS = 6 * 86400
BUILD_INDEX = "from mailqueue.queue import body_index; body_index.refresh(3600)"
CUSTOMER = "CONCAT(LEFT(MD5(seq DIV 3), 12), '@example.cz')"
FIRST_NAMES = "Jana Marie Eva Hana Anna Lenka Kateřina Lucie Věra Alena Petra Martina Šárka Zuzana"
STEMS = "Nov Přik Svob Dvoř Čer Proch Kuč Ves Hor Něm Mar Pos Pok Háj Král Jel Růž Ben Fial Sedl"
MIDDLES = "ák ryl od ek íč ář an il ot ouš ín al ař ešk ul ast on ič ec át"
STREETS = "Dlouhá Krátká Školní Polní Zahradní Nádražní Luční Lesní Husova Palackého Sportovní"


def one_of(words: str) -> str:
    """SQL that picks a word, the same for the three mails of an order."""
    pick = f"CONV(LEFT(MD5(CONCAT(seq DIV 3, '{words[:2]}')), 6), 16, 10) MOD {len(words.split())}"
    return f"ELT(1 + {pick}, {', '.join(map(repr, words.split()))})"


NAME = f"CONCAT({one_of(FIRST_NAMES)}, ' ', {one_of(STEMS)}, {one_of(MIDDLES)}, 'ová')"
STREET = f"CONCAT({one_of(STREETS)}, ' ', 1 + seq DIV 3 MOD 997)"
# After its first four bytes, what COMPRESS returns is a zlib stream.
BODY = f"""SUBSTRING(COMPRESS(CONCAT(
    'Message-ID: <', MD5(-seq), '@example.cz>\\r\\n',
    'Content-Type: text/html; charset=UTF-8\\r\\n\\r\\n<p>Objednávka ', seq DIV 3, '</p><p>',
    {NAME}, '<br>', {STREET}, '<br>110 00 Praha<br>', {CUSTOMER}, '</p>\\r\\n'
)), 5)"""


def multiply(ours: Contestant, table: str, count: int, **values: str) -> None:
    """Add copies of the table's first row. The values are SQL, in which `seq` counts from 2."""
    names = [name for name, *_ in ours.sql(f"SHOW COLUMNS FROM mailqueue_{table}")]
    values = {name: f"first.`{name}`" for name in names} | {"id": "seq"} | values
    ours.sql(
        f"INSERT INTO mailqueue_{table} ({', '.join(f'`{name}`' for name in values)})"
        f" SELECT {', '.join(values.values())}"
        f" FROM (SELECT * FROM mailqueue_{table} ORDER BY id LIMIT 1) first, seq_2_to_{count}"
        " ORDER BY seq"
    )


def multiply_mails(ours: Contestant, ended: int, count: int, **more: str) -> None:
    """With their recipients and bodies, in the columns that every release has."""
    when = f"UTC_TIMESTAMP(6) - INTERVAL ({count} - seq) * {HISTORY_SECONDS / count} SECOND"
    multiply(
        ours,
        "mail",
        count,
        uuid="INSERT(INSERT(INSERT(INSERT(MD5(seq), 9, 0, '-'), 14, 0, '-'), 19, 0, '-'),"
        " 24, 0, '-')",
        kind="CASE WHEN seq MOD 5000 = 1 THEN 'customer_note' WHEN seq MOD 3 = 0"
        " THEN 'new_order' ELSE 'customer_completed_order' END",
        subject="CONCAT(first.subject, ' ', seq DIV 3)",
        order_id="seq DIV 3",
        state=f"IF(seq > {ended}, 'pending', IF(seq MOD 50, 'sent', 'failed'))",
        unsent=f"seq > {ended} OR seq MOD 50 = 0",
        finished_at=f"IF(seq > {ended}, NULL, {when})",
        **dict.fromkeys(["created_at", "queued_at", "waiting_since", "not_before"], when),
        **more,
    )
    multiply(
        ours,
        "recipient",
        count,
        mail_id="seq",
        address=f"IF(seq MOD 3, {CUSTOMER}, 'owner@example.cz')",
        state=f"IF(seq > {ended}, 'pending', IF(seq MOD 50, 'sent', 'failed'))",
    )
    multiply(ours, "bodychunk", count, mail_id="seq", data=BODY)


def fill(ours: Contestant, ended: int, waiting: int) -> None:
    """Of the ended mail, one in fifty failed. These rows have short bodies.

    The installation must be serving, with no workers, and have a mail server.
    """
    ours.enqueue([MailJson(subject="Objednávka je vyřízená", customer={"name": "Eva"})])
    ours.run("drain")
    count = ended + waiting
    multiply_mails(ours, ended, count, message_id="CONCAT(MD5(-seq), '@example.cz')")
    multiply(ours, "customer", count, mail_id="seq", name=NAME, email=CUSTOMER)
    queue_id = "CONCAT('250 OK id=1', LEFT(MD5(seq + 0.5), 15))"
    multiply(ours, "timelineentry", ended, mail_id="seq", reply=queue_id)
    ours.sql("DELETE FROM mailqueue_logentry WHERE id > 1")
    multiply(ours, "logentry", count // 10, mail_id="seq * 10", level="20 + 10 * (seq MOD 3)")

    attempts = ended // 6
    ours.sql("UPDATE mailqueue_ledgerentry SET ended_at = UTC_TIMESTAMP() - INTERVAL 1 DAY")
    spread = f"UTC_TIMESTAMP(6) - INTERVAL ({attempts} - seq) * {86400 / attempts} SECOND"
    multiply(ours, "ledgerentry", attempts, ended_at=spread, own_total="seq", total="seq")
    ours.sql("UPDATE mailqueue_account SET own_total = %s, total = %s", [attempts, attempts])
    ours.sql("UPDATE mailqueue_tally SET sent = %s", [ended - ended // 50])
    ours.run("shell", "-c", BUILD_INDEX, timeout=3600)
    for (table,) in ours.sql("SHOW TABLES"):
        ours.sql(f"ANALYZE TABLE {table}")
