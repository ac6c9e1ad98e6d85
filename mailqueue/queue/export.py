"""What the queue holds about one person, for WordPress's Export Personal Data."""

from collections.abc import Iterator
from typing import Any

from mailqueue.models.search import Customer
from mailqueue.queue import dead_addresses, mentions
from mailqueue.queue.bodies import in_batches, plain_text
from mailqueue.queue.person import Person
from mailqueue.queue.privacy import SECONDS_IN_A_REQUEST, log_lines


def export(address: str) -> dict[str, Any]:
    """What the queue holds about the person, fit for JSON. Raises ValueError or OutOfTime."""
    person = Person(address)
    keys = mentions.mails(person, SECONDS_IN_A_REQUEST) | person.carbon_copies
    dead = dead_addresses.rows_of(person.address)
    return {
        "mails": list(exported_mails(person, keys)),
        "log": [
            {"at": line.at.isoformat(timespec="seconds"), "text": str(line), "reply": line.reply}
            for line in log_lines(person, keys)
        ],
        "skipped_until": dead[0].until.isoformat(timespec="seconds") if dead else None,
    }


def exported_mails(person: Person, keys: set[int]) -> Iterator[dict[str, Any]]:
    """Other recipients are left out, as is the text of mail that did not go to the person.

    Of another customer's mail, such as of a gift to the person, so are the subject and the order.
    """
    for mails in in_batches(keys):
        customers = Customer.objects.filter(mail__in=mails).exclude(email="")
        of_others = {row.mail_id for row in customers if not person.is_(row.email)}
        for mail in mails.order_by("pk").prefetch_related("recipients"):
            own = next((to for to in mail.recipients.all() if person.is_(to.address)), None)
            is_private = mail.pk in of_others and not own
            yield {
                "id": mail.uuid,
                "subject": "" if is_private else mail.subject,
                "kind": mail.kind,
                "order_id": None if is_private else mail.order_id,
                "customer_name": person.as_customer.get(mail.pk, ""),
                "is_recipient": bool(own),
                "state": mail.state,
                "reason": mail.reason,
                "reply": own.reply if own else "",
                "queued_at": mail.queued_at.isoformat(timespec="seconds"),
                "finished_at": mail.finished_at and mail.finished_at.isoformat(timespec="seconds"),
                "text": plain_text(mail.message()) if own and not mail.has_login_link else "",
            }
