"""The cap, in real time, at a real server. Each of these runs for a little over a minute.

How much of the cap is used depends on the machine, so the benchmark measures that.
"""

import asyncio
import contextlib
import random

from tests.support.mail_server import MailServer
from tests.support.webhook import MailJson


def test_serve_never_exceeds_the_cap(make_service):
    """The three caps run side by side, and past the end of the sender's first task."""
    with contextlib.ExitStack() as stack:
        servers = {cap: stack.enter_context(MailServer()) for cap in (5, 45, 600)}
        services = {cap: make_service(server) for cap, server in servers.items()}
        for cap, service in services.items():
            service.serve()
            service.run("configure", "--per-minute", cap)
        for cap, service in services.items():
            for _ in range(cap // 100 + 2):
                service.enqueue(MailJson.build_batch(100))

        for cap, server in servers.items():
            server.wait_for(1.05 * cap, 180)
            recipients = server.recipients
            assert len(set(recipients)) == len(recipients)
            assert server.busiest(60) <= cap


def test_four_drains_and_an_uneven_server_stay_under_one_cap(service, mail_server):
    cap = 120
    chance = random.Random(1)

    async def dawdle(address):
        await asyncio.sleep(chance.choice([0, 0, 0.1, 0.5, 2]))

    mail_server.on_rcpt = dawdle
    service.serve("--no-workers")
    service.run("configure", "--per-minute", cap)
    service.enqueue(MailJson.build_batch(cap + 15))
    drains = [service.start("drain") for _ in range(4)]

    assert [drain.wait(150) for drain in drains] == [0] * 4
    assert len(set(mail_server.recipients)) == len(mail_server.recipients) == cap + 15
    assert mail_server.busiest(60) <= cap
