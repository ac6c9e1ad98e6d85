"""The addresses at which providers report bounces, deliveries and complaints.

Each takes HTTP basic authentication, which all three providers send if it is in the address.
"""

from urllib.parse import unquote

from anymail.exceptions import AnymailError
from anymail.utils import get_request_basic_auth
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from requests import RequestException

from mailqueue import outages, tasks
from mailqueue.bounces import providers
from mailqueue.bounces.effects import StillSending
from mailqueue.bounces.reports import Result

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


@csrf_exempt
@require_POST
def receive(request: HttpRequest, provider: str) -> HttpResponse:
    given = get_request_basic_auth(request) or ""
    # A provider may send the secret as it stands in the address, with %2F for a slash.
    if not any(constant_time_compare(text, providers.login()) for text in (given, unquote(given))):
        # Amazon sends the login only after this challenge.
        return HttpResponse(status=401, headers={"WWW-Authenticate": 'Basic realm="events"'})
    try:
        events = providers.READERS[provider]().parse_events(request)
    except RequestException:
        return HttpResponse("Amazon did not confirm the subscription.", "text/plain", status=503)
    except MALFORMED:
        return HttpResponse(f"This is no event of {provider}.", "text/plain", status=400)
    try:
        results = [providers.take(event) for event in events]
    except (StillSending, *outages.Unavailable):
        # All three providers try again after a 429. Brevo drops the event after a 503.
        return HttpResponse(status=429, headers={"Retry-After": "60"})
    if Result.QUEUED_AGAIN in results:
        tasks.wake()
    return HttpResponse()


urlpatterns = [path(f"{name}/", receive, {"provider": name}) for name in providers.READERS]
