"""The first release's outbox, under today's plugin."""

import json

import pytest

from tests.upgrade.dumps import RELEASED, load

pytestmark = pytest.mark.only_on("mariadb")


def test_the_released_outbox_survives(shop, gateway, mariadb, deliver):
    recorded = json.loads((RELEASED / "plugin.json").read_text())
    shop.sql("ALTER TABLE wp_posts AUTO_INCREMENT = 1")
    assert shop.orders(2) == recorded["orders"]
    gateway.go_down()
    shop.complete(*recorded["orders"])
    gateway.recover()
    shop.sql("DELETE FROM wp_options WHERE option_name LIKE 'mailqueue%'")
    for name, value in recorded["options"].items():
        shop.sql("INSERT INTO wp_options (option_name, option_value) VALUES (%s, %s)", name, value)
    load("plugin.sql", mariadb, shop.base_constants["DB_NAME"])
    assert shop.outbox() == ["posted", "waiting"]
    # As if it had been captured just now, so that it is not too old to send.
    shop.sql("UPDATE wp_mailqueue_outbox SET payload = JSON_REMOVE(payload, '$.created_at')")

    assert shop.sync() is None
    assert [mail.recipients for mail in deliver()] == [["zakaznik1@example.cz"]]
    assert shop.sync() is None
    assert "was sent" in shop.notes(recorded["orders"][1])[0]
