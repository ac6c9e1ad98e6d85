"""The addresses at which providers report bounces, deliveries and complaints.

Each takes HTTP basic authentication, which all three providers send if it is in the address.
"""

from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from mailqueue import outages, tasks
from mailqueue.bounces import providers
from mailqueue.bounces.effects import StillSending
from mailqueue.bounces.reports import Result


@csrf_exempt
@require_POST
def receive(request: HttpRequest, provider: str) -> HttpResponse:
    if not is_authorised(request):
        # Amazon sends the login only after this challenge.
        return HttpResponse(status=401, headers={"WWW-Authenticate": 'Basic realm="events"'})
    # Few shops get events, and anymail would take 5 MB in all the others too.
    from mailqueue.bounces import events

    try:
        posted = events.read(request, provider)
    except OSError:
        return HttpResponse("Amazon did not confirm the subscription.", "text/plain", status=503)
    except events.MALFORMED:
        return HttpResponse(f"This is no event of {provider}.", "text/plain", status=400)
    try:
        results = [events.take(event) for event in posted]
    except (StillSending, *outages.Unavailable):
        # All three providers try again after a 429. Brevo drops the event after a 503.
        return HttpResponse(status=429, headers={"Retry-After": "60"})
    if Result.QUEUED_AGAIN in results:
        tasks.wake()
    return HttpResponse()


def is_authorised(request: HttpRequest) -> bool:
    given = ""
    with suppress(ValueError):
        given = b64decode(request.headers.get("Authorization", "").rpartition(" ")[2]).decode()
    # A provider may send the secret as it stands in the address, with %2F for a slash.
    return any(constant_time_compare(text, providers.login()) for text in (given, unquote(given)))


urlpatterns = [path(f"{name}/", receive, {"provider": name}) for name in providers.NAMES]
