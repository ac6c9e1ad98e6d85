"""The webhook: size, signature, shape, and then the handler for the request's type."""

import json
import logging
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse, UnreadablePostError
from django.views.decorators.csrf import csrf_exempt
from msgspec import Struct
from standardwebhooks import Webhook, WebhookVerificationError

from mailqueue import limits, marks, outages, schema
from mailqueue.intake.enqueue import TooMany
from mailqueue.queue.mentions import OutOfTime
from mailqueue.schema import Malformed
from mailqueue.shop import pairing
from mailqueue.views import bodies
from mailqueue.views.handlers import HANDLERS

logger = logging.getLogger(__name__)


class Request(Struct):
    type: str
    data: dict[str, Any]


@csrf_exempt
def receive(request: HttpRequest) -> JsonResponse:
    if request.method != "POST":
        response = refusal(405, "shape", "the webhook takes only POST")
        response["Allow"] = "POST"
        return response
    if (length := int(request.META.get("CONTENT_LENGTH") or 0)) > limits.MAX_REQUEST_BYTES:
        megabytes = limits.MAX_REQUEST_BYTES // limits.MB
        return refusal(413, "size", f"the request is over the limit of {megabytes} MB")
    try:
        with bodies.whole(request, length) as body:
            return respond(request, body)
    except UnreadablePostError:
        return refusal(408, "shape", "the request did not arrive whole")
    except OSError as error:
        logger.warning("The webhook cannot hold a request: %s", error)
        return refusal(503, "database", "the service has no room for the request; try again")


def respond(request: HttpRequest, body: bytes) -> JsonResponse:
    if problem := signature_problem(body, dict(request.headers)):
        code = "timestamp" if "timestamp" in problem else "signature"
        if "webhook-signature" in request.headers:
            pairing.note_refusal(code)
        return refusal(401, code, problem)
    try:
        response = JsonResponse(answer(body))
    except TooMany as error:
        return refusal(413, "size", str(error))
    except Malformed as error:
        return refusal(400, "shape", str(error))
    except OutOfTime:
        return refusal(503, "database", "the mail could not all be searched in time; try again")
    except DatabaseError as error:
        logger.warning("The webhook cannot use the database: %s", error)
        outages.note_failure(error)
        return refusal(503, "database", "the database is unavailable; try again")
    marks.WRITE_REFUSED.clear()
    return response


def signature_problem(body: bytes, headers: dict[str, str]) -> str | None:
    problem = None
    for secret in settings.WEBHOOK_SECRETS:
        try:
            Webhook(secret).verify(body, headers, json_parse=False)
        except WebhookVerificationError as error:
            problem = f"the signature was not accepted: {str(error).lower()}"
        else:
            return None
    return problem


def answer(body: bytes) -> dict[str, Any]:
    try:
        # msgspec's decoder would refuse the whole batch over half a surrogate pair in one mail.
        parsed = json.loads(body)
    except (RecursionError, ValueError) as error:
        raise Malformed(f"the body is not valid JSON: {error}") from None
    request = schema.read(parsed, Request, "the body")
    if request.type not in HANDLERS:
        raise Malformed(f"type must be {' or '.join(HANDLERS)}")
    return HANDLERS[request.type](request.data)


def refusal(status: int, code: str, cause: str) -> JsonResponse:
    return JsonResponse({"error": cause, "code": code}, status=status)
