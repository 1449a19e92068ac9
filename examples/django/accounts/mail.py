"""Tells the user by mail of Oblivio's events."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from oblivio import Event
from oblivio.django.standing import find_user, standing_context, standing_of

from .models import HandledEvent

MAILED_EVENTS = {"profile_suspended", "deletion_cancelled"}
SUBJECTS = {
    "leaving": "Your account will be deleted",
    "suspended": "Your account is switched off",
    "returning": "Your account will not be deleted",
    "active": "Your account will not be deleted",
}


def on_event(event: Event) -> None:
    if event.kind not in MAILED_EVENTS:
        return
    # Written first, since Oblivio reads this database and must not wait for the transaction.
    mail = write_mail(event.subject)
    # A repeat has the same id. If sending fails, the id is rolled back and Oblivio tries again.
    with transaction.atomic():
        _, is_new = HandledEvent.objects.get_or_create(id=event.id)
        if is_new and mail:
            mail.send()


def write_mail(user_id: str) -> EmailMessage | None:
    """Says where the account stands now, since an event may arrive long after it happened."""
    user = find_user(user_id)
    standing = standing_of(user)
    if standing.account == "erased":
        return None
    context = {**standing_context(standing), "sign_in_url": settings.SITE_URL + reverse("login")}
    body = render_to_string("accounts/mail.txt", context)
    return EmailMessage(SUBJECTS[standing.account], body, to=[user.email])
