"""Reads providers' events with django-anymail, and turns them into reports."""

import re
from typing import Any

import requests
from anymail.exceptions import AnymailError
from anymail.signals import AnymailTrackingEvent, EventType
from anymail.webhooks.amazon_ses import AmazonSESTrackingWebhookView
from anymail.webhooks.brevo import BrevoTrackingWebhookView
from anymail.webhooks.mailgun import MailgunTrackingWebhookView
from django.http import HttpRequest

from mailqueue.bounces import matching, providers
from mailqueue.bounces.reports import Event, Report, Result

AMAZON_SNS = re.compile(r"https://sns\.[a-z]{2}(-[a-z]+)+-\d\.amazonaws\.com/")
TIMEOUT_SECONDS = 10
# What anymail raises for JSON of another shape than the provider's.
MALFORMED = (
    AnymailError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    OverflowError,
    RecursionError,
)
EVENTS = {
    EventType.BOUNCED: Event.FAILED,
    EventType.REJECTED: Event.FAILED,
    EventType.FAILED: Event.FAILED,
    EventType.DEFERRED: Event.DELAYED,
    EventType.DELIVERED: Event.DELIVERED,
    EventType.COMPLAINED: Event.COMPLAINED,
}


class AmazonSES(AmazonSESTrackingWebhookView):
    def __init__(self) -> None:
        """anymail would want boto3 and AWS keys, only to confirm the subscription."""

    def auto_confirm_sns_subscription(self, sns_message: dict[str, Any]) -> None:
        if not AMAZON_SNS.match(url := sns_message["SubscribeURL"]):
            raise ValueError("The address to confirm at is not Amazon's")
        requests.get(url, timeout=TIMEOUT_SECONDS, allow_redirects=False).raise_for_status()


READERS = {
    "ses": AmazonSES,
    "mailgun": lambda: MailgunTrackingWebhookView(webhook_signing_key=""),
    "brevo": lambda: BrevoTrackingWebhookView(webhook_secret=providers.login()),
}


def read(request: HttpRequest, provider: str) -> list[AnymailTrackingEvent]:
    """Raises one of MALFORMED, or OSError if Amazon cannot be reached."""
    return list(READERS[provider]().parse_events(request))


def take(event: AnymailTrackingEvent) -> Result:
    """Raises StillSending."""
    if not (event.event_type in EVENTS and event.message_id and event.recipient):
        return Result.NOT_A_BOUNCE
    if is_auto_reply(event):
        return Result.NOT_A_BOUNCE
    said = event.mta_response or event.description or ""
    # Brevo's events have no id, and Mailgun's change theirs with each try at posting.
    identity = f"{event.timestamp or event.event_id} {said}"
    report = Report(EVENTS[event.event_type], str(event.recipient), str(said), identity)
    return matching.take_event(report, str(event.message_id))


def is_auto_reply(event: AnymailTrackingEvent) -> bool:
    """SES reports "out of the office" as a bounce of this type, with no server's words."""
    return bool(event.description == "Transient: General" and not event.mta_response)
