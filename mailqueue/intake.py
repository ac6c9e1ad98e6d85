"""The webhook's `mail.enqueue`: each mail is queued, a duplicate, or rejected with its cause."""

from typing import Any

from mailqueue import faults, limits, log, payload, policy, queue
from mailqueue.models import Settings
from mailqueue.payload import Malformed, NewMail


class TooMany(Malformed):
    pass


def enqueue(data: dict[str, Any]) -> dict[str, Any]:
    items = data.get("mails")
    if not isinstance(items, list):
        raise Malformed("data.mails must be a list")
    if len(items) > limits.MAX_MAILS_A_REQUEST:
        raise TooMany(f"a request may hold at most {limits.MAX_MAILS_A_REQUEST} mails")

    checked = [check(item) for item in items]
    # Read first: once the mails are committed, nothing may turn the answer into a 503.
    settings = Settings.load()
    current_policy = policy.current(settings)
    errors = [mail for mail in checked if isinstance(mail, str)]
    for error in dict.fromkeys(errors):
        log.error("mail_refused_at_intake", error=error)
    queued = queue.add([mail for mail in checked if isinstance(mail, NewMail)])
    faults.reach(faults.Point.INTAKE_COMMITTED)
    if queued:
        log.debug(settings, "mails_queued", count=len(queued))

    results = []
    for item, mail in zip(items, checked, strict=True):
        if isinstance(mail, str):
            results.append({"id": given_id(item), "result": "rejected", "error": mail})
        else:
            result = "queued" if queued.pop(mail.uuid, None) else "duplicate"
            results.append({"id": given_id(item), "result": result, "error": None})
    return {"results": results, "policy": current_policy}


def check(item: Any) -> NewMail | str:
    try:
        return payload.from_json(item)
    except Malformed as error:
        return str(error)


def given_id(item: Any) -> str | int | None:
    key = item.get("id") if isinstance(item, dict) else None
    return key if isinstance(key, str | int) else None
