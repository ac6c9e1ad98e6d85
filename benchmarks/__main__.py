"""python -m benchmarks [PART…]"""

import argparse

from benchmarks import at_size, beside_peer, mailbox, memory, serving, upgrade
from tests.support.database_server import DatabaseServer

PARTS = {
    part.__name__: part
    for part in [
        beside_peer.intake,
        beside_peer.sending,
        beside_peer.storage,
        serving.caps,
        serving.latency,
        serving.urgency,
        serving.idle,
        serving.backlog,
        serving.trickle,
        at_size.size,
        memory.memory,
        mailbox.mailbox,
        upgrade.upgrade,
    ]
}

parser = argparse.ArgumentParser(description="Measure the service beside django-post_office.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
names = parser.parse_args().parts or PARTS
if unknown := set(names) - set(PARTS):
    parser.error(f"unknown part: {', '.join(unknown)}")
with DatabaseServer() as server:
    for name in names:
        PARTS[name](server)
