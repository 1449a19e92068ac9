"""Receives Oblivio's events, and tells the user of them by mail."""

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from standardwebhooks import Webhook, WebhookVerificationError

from .models import HandledEvent
from .sign_in import standing_of

MAILED_EVENTS = {"profile_suspended", "deletion_cancelled"}
SUBJECTS = {
    "leaving": "Your account will be deleted",
    "suspended": "Your account is switched off",
    "returning": "Your account will not be deleted",
    "active": "Your account will not be deleted",
}


@csrf_exempt
@require_POST
def receive(request: HttpRequest) -> HttpResponse:
    try:
        # The signature is over the bytes as they were sent.
        event = Webhook(settings.OBLIVIO_WEBHOOK_SECRET).verify(request.body, dict(request.headers))
    except WebhookVerificationError:
        return HttpResponseBadRequest()

    # Written first, since Oblivio reads this database and must not wait for the transaction.
    mail = write_mail(event["type"], event["data"]["subject"])
    # A repeat has the same id. If sending fails, the id is rolled back and Oblivio tries again.
    with transaction.atomic():
        _, is_new = HandledEvent.objects.get_or_create(id=request.headers["webhook-id"])
        if is_new and mail:
            mail.send()
    return HttpResponse(status=204)


def write_mail(kind: str, user_id: str) -> EmailMessage | None:
    """Says where the account stands now, since an event may arrive long after it happened."""
    user = User.objects.filter(pk=user_id).first()
    if kind not in MAILED_EVENTS or user is None:
        return None
    standing = standing_of(user)
    if standing.account == "erased":
        return None
    context = {"standing": standing, "sign_in_url": settings.SITE_URL + reverse("login")}
    body = render_to_string("accounts/mail.txt", context)
    return EmailMessage(SUBJECTS[standing.account], body, to=[user.email])
