"""The log's page."""

from mailqueue import log
from mailqueue.intake import kinds
from mailqueue.models import Level, LogEntry, Priority
from mailqueue.queue import controls
from tests.admin.pages import CZECH, LOG, confirm, headline, listed, page_of, words
from tests.support.factories import MailFactory


def codes(client, headers=None, **query):
    return [entry.code for entry in listed(client.get(LOG, query, headers=headers))]


def test_lines_are_found_by_level_wording_reply_person_and_mail(viewer):
    mail = MailFactory(order_id=77, to="jana@example.cz")
    controls.pause("petra")
    log.error("rejected", mail_id=mail.pk, reply="550 Mailbox unknown")
    assert codes(viewer, level=Level.ERROR) == ["rejected"]
    assert codes(viewer, q="was paused") == codes(viewer, q="Petra") == ["paused"]
    assert codes(viewer, CZECH, q="pozastaveno") == ["paused"]
    for typed in ["mailbox 550", "#77", "jana@example.cz"]:
        assert codes(viewer, q=typed) == ["rejected"]
    assert page_of(mail) in viewer.get(LOG).text
    assert viewer.get(LOG, {"level": "x"}, follow=True).status_code == 200


def test_debug_lines_show_only_while_the_switch_is_on(viewer, drain):
    controls.change_settings({"debug": True})
    MailFactory()
    drain()
    assert "sent" in codes(viewer)
    assert "děkujeme" not in words(viewer.get(LOG))
    controls.change_settings({"debug": False})
    assert "sent" not in codes(viewer) + codes(viewer, level=Level.DEBUG)


def test_clearing_asks_and_leaves_who_did_it(operator):
    controls.pause()
    controls.resume()
    question = operator.post("/admin/clear-log/")
    assert headline(question) == "Delete 2 lines from the log?"
    confirm(operator, question)
    assert list(LogEntry.objects.values_list("code", "actor")) == [("log_cleared", "staff0")]


def test_a_line_is_found_by_any_words_that_it_shows(viewer):
    kinds.register({"customer_note": "Poznámka zákazníkovi"})
    controls.change_settings({"per_minute": 7})
    log.info("kind_changed", kind="customer_note", setting="priority", new=Priority.LOW)
    log.warning("delayed", recipient="jiri@xn--hky-ela4t.cz")
    for headers in [{}, CZECH]:
        for entry in listed(viewer.get(LOG, headers=headers)):
            assert codes(viewer, headers, q=entry.text) == [entry.code]
    assert codes(viewer, q='"mails a minute"') == ["setting_changed"]
    assert codes(viewer, q="POZNAMKA low") == ["kind_changed"]
    assert codes(viewer, q="háčky.cz") == codes(viewer, q="warning") == ["delayed"]
    assert codes(viewer, q="per_minute") == []


def test_clearing_counts_what_the_page_counts_and_names_the_rest(operator):
    controls.pause()
    controls.resume()
    log.write(Level.DEBUG, "sent")
    assert "Found: 2" in words(operator.get(LOG))
    question = operator.post("/admin/clear-log/", {"back": f"{LOG}?q=paused"})
    assert headline(question) == "Delete 2 lines from the log?"
    assert "That is the whole log" in words(question)
    assert "which are hidden now, are deleted too: 1." in words(question)


def test_a_cap_that_is_off_is_not_shown_as_zero(viewer):
    controls.change_settings({"per_day": 100})
    controls.change_settings({"per_day": 0})
    texts = [line.text for line in listed(viewer.get(LOG))]
    assert "from 100 to no cap" in texts[0]
    assert "from no cap to 100" in texts[1]


def test_a_further_accounts_hold_is_logged_with_its_name(viewer):
    for account in ("main", "spare"):
        log.info("hold_lifted", account=account)
    log.info("account_removed", account="spare")
    assert [line.text for line in listed(viewer.get(LOG))] == [
        "The account “spare” was removed.",
        "Account “spare”: The mail server accepts mail again.",
        "The mail server accepts mail again.",
    ]
