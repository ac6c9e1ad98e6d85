"""What became of the mails that the shop asks about, for its order notes."""

from datetime import datetime
from typing import Any

from mailqueue.models import Mail, Recipient, State, Tombstone

UNKNOWN = "unknown"
REPLY_LENGTH = 300
UNSENT = {State.FAILED, State.CANCELLED}


def of(uuids: list[str]) -> list[dict[str, Any]]:
    """An outcome for each of these mails but those that still wait, in the order asked."""
    mails = Mail.objects.filter(uuid__in=uuids).values_list(
        "uuid", "state", "reason", "reply", "finished_at", "doubts"
    )
    # However it ends, a mail that somebody has must not be noted as unsent.
    reached = Recipient.objects.filter(
        mail__uuid__in=[uuid for uuid, state, *_ in mails if state in UNSENT], state=State.SENT
    )
    in_part = set(reached.values_list("mail__uuid", flat=True))
    waiting, found = set(), {}
    for uuid, state, reason, reply, finished_at, doubts in mails:
        if finished_at is None:
            waiting.add(uuid)
            continue
        found[uuid] = outcome(uuid, state, reason, finished_at) | {
            # Staff can still retry a mail that failed or was cancelled.
            "final": state == State.SENT,
            "reply": reply[:REPLY_LENGTH] if state == State.FAILED else "",
            "in_doubt": doubts > 0,
            "in_part": uuid in in_part,
        }

    # Read second, so that a mail deleted in between is found here.
    deleted = Tombstone.objects.filter(uuid__in=set(uuids) - waiting - found.keys())
    for uuid, state, reason in deleted.values_list("uuid", "state", "reason"):
        found[uuid] = outcome(uuid, state, reason)
    return [found.get(uuid) or outcome(uuid, UNKNOWN) for uuid in uuids if uuid not in waiting]


def outcome(
    uuid: str, state: str, reason: str = "", finished_at: datetime | None = None
) -> dict[str, Any]:
    return {
        "id": uuid,
        "state": state,
        "reason": reason,
        "finished_at": finished_at and finished_at.isoformat(timespec="seconds"),
        "final": True,
        "reply": "",
        "in_doubt": False,
        "in_part": reason == "partly_refused",
    }
