"""The export keeps formulas inert, and ordinary text as it is."""

import csv

import pytest

from mailqueue.models import Mail
from tests.admin.pages import MAILS
from tests.support.factories import MailFactory

ORDINARY = [
    *("Sleva, -20 %", "Jen 199,- Kč (do neděle)", "Volejte, +420 123 456 789", "Ahoj; @jana"),
    *("Sleva, -20 % na vše (jen dnes)!", "Novinky, - 20 % | Obchod", "a=b, c-d"),
]
FORMULAS = {
    "-20 %": "'-20 %",
    "a;-SUM(A1)": "a;'-SUM(A1)",
    'a;"+1+HYPERLINK(A1)': "a;\"'+1+HYPERLINK(A1)",
    "a; @cmd|' /C calc'!A0": "a; '@cmd|' /C calc'!A0",
    "a;=A1": "a;'=A1",
}


@pytest.mark.only_on("sqlite")
def test_only_what_could_be_a_formula_gets_an_apostrophe(viewer):
    for subject in [*ORDINARY, *FORMULAS]:
        Mail.objects.filter(pk=MailFactory().pk).update(subject=subject)
    rows = csv.DictReader(viewer.get(f"{MAILS}export/").getvalue().decode().splitlines())
    assert [row["Subject"] for row in rows] == [*ORDINARY, *FORMULAS.values()]


def test_a_bounced_mail_has_the_bounce_as_its_reply(viewer, drain):
    _, bounced = MailFactory.create_batch(2)
    drain()
    Mail.objects.filter(pk=bounced.pk).update(state="failed", reply="550 No such user")
    rows = csv.DictReader(viewer.get(f"{MAILS}export/").getvalue().decode().splitlines())
    assert [row["Server's reply"][:3] for row in rows] == ["250", "550"]
