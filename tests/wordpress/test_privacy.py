"""WordPress's tools that erase and export a person's data."""

import pytest

from mailqueue.models import Mail, Shop
from mailqueue.queue import privacy
from tests.wordpress import MARKS

pytestmark = MARKS

ERASE = """$eraser = apply_filters( 'wp_privacy_personal_data_erasers', [] )['mailqueue'];
    return $eraser['callback']( $args[0], 1 );"""
EXPORT = """$exporter = apply_filters( 'wp_privacy_personal_data_exporters', [] )['mailqueue'];
    $result = $exporter['callback']( $args[0], 1 );
    return is_wp_error( $result ) ? $result->get_error_message() : array_map(
        fn( $item ) => array_column( $item['data'], 'value', 'name' ), $result['data'] );"""
TELL_THE_OWNER = """
    add_action( 'phpmailer_init', fn( $mailer ) => $mailer->Encoding = $args[0] );
    $text = str_repeat( 'ř', 33 ) . " ($args[1])";
    WC()->mailer()->get_emails()['WC_Email_Failed_Order']
        ->send( 'majitel@example.cz', $args[1][0], $text, '', [] );"""


def test_wordpresss_eraser_reaches_the_outbox_and_the_service(shop, gateway, deliver):
    erased, kept = shop.orders(2)
    shop.complete(erased, kept)
    gateway.go_down()
    shop.php("resend( $args[0] );", erased)

    result = shop.php(ERASE, "Zakaznik0@example.cz")
    gateway.recover()
    shop.sync()

    assert result["items_removed"]
    assert [mail.recipients for mail in deliver()] == [["zakaznik1@example.cz"]]
    assert [mail.order_id for mail in Mail.objects.all()] == [kept]
    assert "zakaznik0" not in str(shop.sql("SELECT * FROM wp_mailqueue_outbox")).lower()
    assert shop.value("SELECT COUNT(*) FROM wp_mailqueue_reports") == 0
    assert all("personal data was erased" in note for note in shop.notes(erased))
    assert len(shop.notes(erased)) == 2


@pytest.mark.parametrize("encoding", ["8bit", "quoted-printable", "base64"])
def test_waiting_mail_to_others_that_names_her_is_erased(encoding, shop, gateway, deliver):
    gateway.go_down()
    shop.php(TELL_THE_OWNER, encoding, "jana@example.cz")
    shop.php(TELL_THE_OWNER, encoding, "marijana@example.cz")
    shop.php(TELL_THE_OWNER, encoding, "o'jana@example.cz")
    shop.php(ERASE, "jana@example.cz")

    assert shop.outbox() == ["waiting"] * 2
    gateway.recover()
    shop.sync()
    assert [mail.subject for mail in deliver()] == ["m", "o"]


@pytest.mark.parametrize("erased_in", ["WordPress", "the service"])
@pytest.mark.parametrize("header", ["Cc", "Bcc"])
def test_waiting_mail_of_which_she_gets_a_copy_goes_to_the_others(
    header, erased_in, shop, gateway, deliver
):
    gateway.go_down()
    shop.php(
        """WC()->mailer()->get_emails()['WC_Email_Failed_Order']
            ->send( 'eva@example.cz', 'News', 'Text', $args[0], [] );""",
        f"{header}: Jana Nová <jana@example.cz>, petr@example.cz",
    )
    if erased_in == "WordPress":
        shop.php(ERASE, "jana@example.cz")
        assert "jana" not in str(shop.sql("SELECT recipients FROM wp_mailqueue_outbox"))
    else:
        privacy.erase("jana@example.cz")
    gateway.recover()
    shop.sync()

    [mail] = deliver()
    assert mail.recipients == ["eva@example.cz", "petr@example.cz"]
    assert b"jana" not in mail.content.lower()
    assert (b"petr@example.cz" in mail.content) == (header == "Cc")


def test_erasing_the_shops_own_address_loses_no_customers_mail(shop, gateway):
    gateway.go_down()
    shop.complete(*shop.orders(1))
    shop.php(ERASE, "obchod@example.cz")
    assert shop.outbox() == ["waiting"]

    Shop.note_erasure("obchod@example.cz")
    gateway.recover()
    shop.sync()
    assert shop.outbox() == ["posted"]


@pytest.mark.parametrize("erased_in", ["WordPress", "the service"])
def test_an_erased_mail_does_not_come_back_when_the_service_loses_it(erased_in, shop, deliver):
    shop.complete(*shop.orders(1))
    if erased_in == "WordPress":
        Mail.objects.all().delete()
        shop.php(ERASE, "zakaznik0@example.cz")
    else:
        privacy.erase("zakaznik0@example.cz")
    shop.sync()

    assert deliver() == []
    assert shop.value("SELECT COUNT(payload) + COUNT(recipients) FROM wp_mailqueue_outbox") == 0


def test_erasing_in_the_service_reaches_mail_that_it_has_not_been_given(shop, gateway, deliver):
    gateway.go_down()
    shop.complete(*shop.orders(2))
    shop.php(TELL_THE_OWNER, "base64", "Zakaznik0@example.cz")
    privacy.erase("zakaznik0@example.cz")
    assert "zakaznik0" not in str(Shop.objects.values())

    gateway.recover()
    shop.sync()

    assert [mail.recipients for mail in deliver()] == [["zakaznik1@example.cz"]]
    assert Shop.load().erasures == {}


def test_erasing_in_the_service_reaches_a_backlog_posted_before_any_sync(shop, gateway, deliver):
    erased, kept = shop.orders(2)
    gateway.go_down()
    shop.complete(erased)
    shop.sql("UPDATE wp_mailqueue_outbox SET created_at = created_at - 60")
    shop.sql("DELETE FROM wp_options WHERE option_name LIKE 'mailqueue_failure%'")
    privacy.erase("zakaznik0@example.cz")
    gateway.recover()
    shop.complete(kept)

    assert [mail.recipients for mail in deliver()] == [["zakaznik1@example.cz"]]


def test_the_export_has_her_mail_from_the_service_and_the_outbox(shop, gateway, deliver):
    hers, other = shop.orders(2)
    shop.complete(hers, other)
    deliver()
    gateway.go_down()
    shop.php("resend( $args[0] );", hers)
    assert "did not answer (HTTP 502" in shop.php(EXPORT, "zakaznik0@example.cz")

    gateway.recover()
    sent, waiting = shop.php(EXPORT, "Zakaznik0@example.cz")

    assert (sent["State"], waiting["State"]) == ("Sent", "Waiting")
    for name in ("Mail", "Subject", "Order", "Customer"):
        assert sent[name] == waiting[name]
    assert (sent["Order"], sent["Customer"]) == (str(hers), "Růžena")
    assert "Růžena" in sent["Content"]
