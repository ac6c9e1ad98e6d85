"""What happens in the demo, and in which order. Only public commands and requests are used."""

import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack

from mailqueue.demo import host
from mailqueue.demo.service import Service
from mailqueue.demo.shop import SENDER, Shop, order_mail

ORDERS = range(1001, 1101)
MISTYPED_ORDER, REOPENED_ORDER, NEW_ORDER = 1005, 1090, 1101
HOST_LIMIT_PER_MINUTE = 60
CAP_PER_MINUTE = 50
SYNC_SECONDS = 60


class Demo(ExitStack):
    def __init__(self, address: str, say: Callable[[str], None]) -> None:
        super().__init__()
        self.address, self.say = address, say
        self.next_sync = 0.0

    def run(self) -> None:
        """Until it is interrupted."""
        self.set_up()
        self.say(f"Admin:    {self.address}/admin/\nLogin:    demo")
        self.say(f"Password: {self.service.password}\n")
        self.play()
        self.wait_until(lambda: False)

    def set_up(self) -> None:
        self.main = self.enter_context(host.running(HOST_LIMIT_PER_MINUTE))
        self.backup = self.enter_context(host.running(HOST_LIMIT_PER_MINUTE))
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="mailqueue-demo-"))
        self.service, cap = Service(folder, self.main.url), f"--per-minute {CAP_PER_MINUTE}"
        for command in [
            "migrate",
            "createsuperuser --noinput --username demo --email demo@example.com",
            f"configure {cap} --per-hour 500",
            f"account add backup {self.backup.url} --use backup {cap} --per-day 300",
            f"testmail {SENDER} demo@example.com",
            f"testmail {SENDER} demo@example.com --account backup",
        ]:
            self.service.run(command)
        self.serve = self.enter_context(self.service.serving(self.address))
        self.shop = Shop(self.address, self.service.secret)
        self.shop.sync()

    def play(self) -> None:
        mails = {order: order_mail(order, "completed") for order in ORDERS}
        mails[MISTYPED_ORDER] = order_mail(MISTYPED_ORDER, "completed", host.MISTYPED_DOMAIN)
        self.shop.post("mail.enqueue", mails=list(mails.values()))
        self.say(
            f"The shop has completed {len(ORDERS)} orders at once. Its host refuses more than"
            f" {HOST_LIMIT_PER_MINUTE} mails a minute, and the cap is {CAP_PER_MINUTE}."
        )

        self.wait_for_mails(15)
        # Staff may have cancelled it meanwhile.
        if self.main.bounces:
            self.service.run("bounces -", self.main.bounces[0])
            self.say(f"Order {MISTYPED_ORDER}'s mail has bounced. Open it to correct the address.")

        self.wait_for_mails(25)
        self.shop.post("mail.enqueue", mails=[order_mail(NEW_ORDER, "processing")])
        self.say(f"A customer has placed order {NEW_ORDER}. Its mail goes ahead of the rest.")
        self.shop.post("order.status", orders=[{"id": REOPENED_ORDER, "status": "processing"}])
        self.say(f"Order {REOPENED_ORDER} was set back, so its mail will be cancelled at its turn.")

        self.wait_for_mails(70)
        self.main.is_down = True
        self.say("The host is down. Its account is held, and after a minute the backup takes over.")
        self.wait_for_mails(85)
        self.main.is_down = False
        self.say("The host is back. The next probe ends the hold.")

        self.wait_for_mails(len(ORDERS))
        self.say(
            f"The hosts took {self.received()} of the shop's mails, and refused"
            f" {self.main.over_limit + self.backup.over_limit} for their limit."
            " Ctrl-C ends the demo."
        )

    def received(self) -> int:
        """Without each account's test mail."""
        return sum(len(server.accepted) - 1 for server in (self.main, self.backup))

    def wait_for_mails(self, count: int) -> None:
        self.wait_until(lambda: self.received() >= count)

    def wait_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            if self.serve.poll() is not None:
                raise ChildProcessError("The demo's service has ended.")
            if time.monotonic() >= self.next_sync:
                self.shop.sync()
                self.next_sync = time.monotonic() + SYNC_SECONDS
            time.sleep(0.2)
