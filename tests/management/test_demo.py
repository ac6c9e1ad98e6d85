"""The demo's pretend shop and host speak as the service expects."""

import pytest

from mailqueue.bounces import matching
from mailqueue.demo import host, shop
from mailqueue.models import Mail
from tests.support.commands import run


@pytest.mark.only_on("sqlite")
def test_mail_to_the_mistyped_domain_bounces_and_no_other(post, uncapped, settings):
    mails = [shop.order_mail(1, "completed"), shop.order_mail(2, "completed", host.MISTYPED_DOMAIN)]
    post("mail.enqueue", mails=mails)
    with host.running(per_minute=60) as server:
        settings.MAIL_SERVER = settings.MAIL_SERVER | {"port": int(server.url.rpartition(":")[2])}
        run("drain")
    assert len(server.accepted) == 2
    for bounce in server.bounces:
        matching.take_notice(bounce)
    assert dict(Mail.objects.values_list("order_id", "reason")) == {1: "", 2: "bounced"}
