import os

from django.http import HttpRequest, JsonResponse
from django.urls import path
from post_office import mail
from standardwebhooks import Webhook


def webhook(request: HttpRequest) -> JsonResponse:
    verifier = Webhook(os.environ["MAILQUEUE_WEBHOOK_SECRET"])
    event = verifier.verify(request.read(), dict(request.headers))
    queued = mail.send_many(event["data"]["mails"])
    return JsonResponse({"results": [{"result": "queued"} for _ in queued]})


urlpatterns = [path("webhook/", webhook)]
