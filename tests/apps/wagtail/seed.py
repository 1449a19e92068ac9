"""Seeds a Wagtail site with three people: Zelda (the subject), Bob and Carol."""

import json
import os

import django

# ruff: noqa: E402
# Models can be imported only after this.
django.setup()

from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from allauth.socialaccount.models import SocialAccount, SocialToken
from demo.models import Article, Contact
from django.contrib.auth.models import Group, User
from django.core.files.base import ContentFile
from django.core.management.color import no_style
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from wagtail.contrib.forms.models import FormSubmission
from wagtail.documents.models import Document
from wagtail.models import Comment, CommentReply, Page, PageSubscription, Workflow
from wagtail.users.models import UserProfile

PASSWORD = "correct-Horse-9"
SECOND_EMAIL = "zq.alt@example.test"
ID_BASE = 7340


def submit(user: User, url: str, form: dict[str, object]) -> None:
    response = user.browser.post(url, form)
    assert response.status_code == 302, f"{url} answered {response.status_code}"


def create_person(number: int, username: str, first: str, last: str) -> User:
    """Returns a new editor, with a signed-in client as `browser`."""
    email = f"{first}.{last}@example.test".lower()
    user = User.objects.create_superuser(
        username, email, PASSWORD, id=ID_BASE + number, first_name=first, last_name=last
    )
    EmailAddress.objects.create(user=user, email=email, primary=True, verified=True)
    user.browser = Client(HTTP_USER_AGENT=f"{first}Browser")
    submit(user, "/accounts/login/", {"login": username, "password": PASSWORD})
    UserProfile.get_for_user(user)
    user.groups.add(Group.objects.get(name="Editors"))
    return user


def reset_user_sequence() -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [User]):
            cursor.execute(statement)


def add_credentials(subject: User, bob: User) -> None:
    submit(subject, "/accounts/email/", {"email": SECOND_EMAIL, "action_add": ""})
    for user in (subject, bob):
        account = SocialAccount.objects.create(
            user=user,
            provider="github",
            uid=f"gh{user.pk * 31}",
            extra_data={"email": user.email, "name": user.get_full_name()},
        )
        SocialToken.objects.create(account=account, token=f"tok{user.pk}")
    TOTP.activate(subject, generate_totp_secret())


def user_form(user: User) -> dict[str, object]:
    return {
        "username": user.username,
        "email": user.email,
        "first_name": user.first_name,
        "last_name": user.last_name,
        "is_active": "on",
        "is_staff": "on",
        "is_superuser": "on",
        "date_joined_0": "2026-01-01",
        "date_joined_1": "10:00",
        "groups": [group.pk for group in user.groups.all()],
    }


def edit_accounts(subject: User, bob: User, carol: User) -> None:
    """Leaves entries by and about the subject in both admin logs."""
    submit(carol, f"/admin/auth/user/{subject.pk}/change/", user_form(subject))
    submit(subject, f"/admin/auth/user/{bob.pk}/change/", user_form(bob))
    address = EmailAddress.objects.get(email=SECOND_EMAIL)
    submit(
        carol,
        f"/admin/account/emailaddress/{address.pk}/change/",
        {"user": subject.pk, "email": SECOND_EMAIL, "verified": "on"},
    )
    submit(carol, reverse("wagtailusers_users:edit", args=[subject.pk]), user_form(subject))


def reload(page: Page) -> Article:
    article: Article = Article.objects.get(pk=page.pk)
    return article


def publish_article(home: Page, owner: User, title: str) -> Article:
    page = home.add_child(instance=Article(title=title, owner=owner, body="text", live=False))
    page.save_revision(user=owner, log_action=True).publish(user=owner)
    return reload(page)


def write_articles(home: Page, subject: User, bob: User) -> None:
    gardening = publish_article(home, subject, "Gardening")
    sailing = publish_article(home, bob, "Sailing")
    workflow = Workflow.objects.first()

    # The subject comments on Bob's page, edits it, follows it and approves it.
    comment = Comment.objects.create(
        page=sailing, user=subject, text="the subject's comment", contentpath="title"
    )
    CommentReply.objects.create(comment=comment, user=bob, text="Bob's reply to the subject")
    revision = reload(sailing).save_revision(user=subject, log_action=True)
    comment.log_create(page_revision=revision, user=subject)
    Comment.objects.create(
        page=sailing,
        user=bob,
        text="Bob's comment on the subject's revision",
        contentpath="title",
        revision_created=revision,
    )
    PageSubscription.objects.create(user=subject, page=sailing, comment_notifications=True)
    review = workflow.start(reload(sailing), bob)
    review.current_task_state.specific.approve(user=subject, comment="fine")

    # The subject's own page waits for approval.
    gardening.save_revision(user=subject)
    workflow.start(gardening, subject)

    # Publishing drops resolved comments, so this one comes after the approval.
    resolved = Comment.objects.create(
        page=sailing,
        user=bob,
        text="Bob's resolved comment",
        contentpath="body",
        resolved_by=subject,
        resolved_at=timezone.now(),
    )
    CommentReply.objects.create(comment=resolved, user=subject, text="the subject's reply")

    # The subject locks Bob's page, and Bob's next revision records the lock.
    sailing = reload(sailing)
    sailing.locked = True
    sailing.locked_by = subject
    sailing.locked_at = timezone.now()
    sailing.save()
    sailing.save_revision(user=bob)


def send_contact_forms(home: Page, owner: User, senders: list[User]) -> None:
    page = home.add_child(instance=Contact(title="Contact", owner=owner))
    for user in senders:
        form = {"email": user.email, "name": user.get_full_name(), "message": "hello"}
        FormSubmission.objects.create(page=page, form_data=form)


def main() -> None:
    carol = create_person(1, "carolmoss", "Carol", "Moss")
    subject = create_person(2, "zquillfeather", "Zelda", "Quillfeather")
    bob = create_person(3, "bobstone", "Bob", "Stone")
    reset_user_sequence()
    add_credentials(subject, bob)
    edit_accounts(subject, bob, carol)

    home = Page.objects.get(depth=2)
    write_articles(home, subject, bob)
    Document.objects.create(
        title="CV of Zelda Quillfeather",
        file=ContentFile(b"cv", name="quillfeather-cv.txt"),
        uploaded_by_user=subject,
    )
    send_contact_forms(home, carol, senders=[subject, bob])

    if os.environ.get("DELETE_SUBJECT"):
        submit(carol, reverse("wagtailusers_users:delete", args=[subject.pk]), {})
    print(json.dumps({"id": subject.pk, "table": "auth_user", "email": subject.email}))


if __name__ == "__main__":
    main()
