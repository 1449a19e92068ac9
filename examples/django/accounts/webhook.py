"""Receives Oblivio's events, and tells the user of them by mail."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from standardwebhooks import Webhook, WebhookVerificationError

from .models import HandledEvent

MAILS = {
    "profile_suspended": "Your account is switched off",
    "deletion_cancelled": "Your account will not be deleted",
}


@csrf_exempt
@require_POST
def receive(request: HttpRequest) -> HttpResponse:
    try:
        # The signature is over the bytes as they were sent.
        event = Webhook(settings.OBLIVIO_WEBHOOK_SECRET).verify(request.body, dict(request.headers))
    except WebhookVerificationError:
        return HttpResponseBadRequest()

    # A repeat has the same id. If handling fails, the id is rolled back and Oblivio tries again.
    with transaction.atomic():
        _, is_new = HandledEvent.objects.get_or_create(id=request.headers["webhook-id"])
        if is_new:
            handle(event["type"], event["data"]["subject"])
    return HttpResponse(status=204)


def handle(kind: str, user_id: str) -> None:
    # The row may be gone by the time that an event arrives.
    if kind in MAILS and (user := User.objects.filter(pk=user_id).first()):
        user.email_user(MAILS[kind], "If you did not expect this, please contact us.")
