"""Seeds a team task tracker with eight made-up people. Jördis Quellmüller is the subject."""

import json
import re
import unicodedata
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import django

# Models can be imported only after this.
django.setup()

from allauth.core.context import request_context
from allauth.mfa.totp.internal.auth import TOTP
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.models import SocialApp, SocialToken
from allauth.usersessions.models import UserSession
from billing.models import Customer, Event, Invoice, Order, PaymentMethod
from core.models import NewsletterSubscriber, Notification, User
from core.tasks import send_sms, send_welcome
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management.color import no_style
from django.db import connection
from django.test import Client, RequestFactory
from django.utils import timezone
from organizations.models import Organization, OrganizationInvitation
from organizations.utils import create_organization
from rest_framework.authtoken.models import Token

ID_BASE = 7340

# expect.toml names these. All are the subject's, but for the last.
FORMER_EMAIL = "jq1987@oldmail.test"
NEW_PHONE = "+447700900777"
OFFICE_IP = "198.51.100.20"
API_TOKEN = "5f1c9e7a03b84d62a9c07e41d8b35f6092ce7a14"
TOTP_SECRET = "KRUW4ZDFOJRG66CTMVRXEZLUGQ3DOMRT"
HOME_SESSION = "h4k9w2mx7qzt5vbn8rcd3fjp6lys1gae"
OFFICE_SESSION = "o7d2nq5xv9kc4tzb1mwh8rfy3jsl6pgu"
UNFINISHED_SESSION = "u3b8tz6mk1wq9xcv5nhd2ryf7pjg4sle"
ANKES_UNFINISHED_SESSION = "a6r1yc8vn3zk7qxm2tbw9hdf5gpj4lsu"


@dataclass
class Person:
    """What a person types into forms, and the browser that they do it with."""

    number: int
    first: str
    last: str
    street: str
    born: str

    def __post_init__(self) -> None:
        self.name = f"{self.first} {self.last}"
        self.username = plain(self.first[0] + self.last)
        self.email = plain(f"{self.first}.{self.last}@example.test")
        self.password = f"correct-Horse-{self.number}"
        self.phone = f"+44770090010{self.number}"
        self.ip = f"203.0.113.10{self.number}"
        self.browser = browser_at(self.ip)

    @property
    def user(self) -> User:
        return User.objects.get(username=self.username)


def plain(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()


def browser_at(ip: str) -> Client:
    return Client(REMOTE_ADDR=ip, HTTP_USER_AGENT="Firefox")


def submit(browser: Client, url: str, **form: Any) -> str:
    """Returns where the form leads."""
    response = browser.post(url, form)
    assert response.status_code == 302, f"{url} answered {response.status_code}"
    return response["Location"]


def call(person: Person, path: str, ip: str | None = None, **form: Any) -> int:
    """Returns the id of the row that the API saved."""
    response = person.browser.post(f"/api/{path}", form, REMOTE_ADDR=ip or person.ip)
    assert response.status_code == 200, f"{path} answered {response.status_code}"
    return response.json()["id"]


def follow_mailed_link(browser: Client) -> None:
    link = re.search(r"/accounts/confirm-email/\S+", mail.outbox[-1].body)
    assert link, "no confirmation was mailed"
    submit(browser, link[0])


def sign_in(person: Person, browser: Client) -> str:
    return submit(browser, "/accounts/login/", login=person.username, password=person.password)


def rename_session(browser: Client, key: str) -> None:
    """Gives the browser's session a key that a query can ask for."""
    old = browser.cookies[settings.SESSION_COOKIE_NAME].value
    assert Session.objects.filter(session_key=old).update(session_key=key) == 1
    UserSession.objects.filter(session_key=old).update(session_key=key)
    browser.cookies[settings.SESSION_COOKIE_NAME] = key


def create_administrator(person: Person) -> None:
    """Those who sign up afterwards get the following ids."""
    user = User.objects.create_superuser(
        person.username,
        person.email,
        person.password,
        id=ID_BASE + person.number,
        first_name=person.first,
        last_name=person.last,
    )
    submit(
        person.browser,
        "/admin/login/",
        username=user.username,
        password=person.password,
    )
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [User]):
            cursor.execute(statement)


def sign_up(person: Person, email: str) -> None:
    submit(
        person.browser,
        "/accounts/signup/",
        username=person.username,
        email=email,
        password1=person.password,
    )
    follow_mailed_link(person.browser)
    sign_in(person, person.browser)
    call(
        person,
        "profile",
        first_name=person.first,
        last_name=person.last,
        phone=person.phone,
        date_of_birth=person.born,
        avatar=SimpleUploadedFile(f"{person.username}.png", b"png"),
    )
    NewsletterSubscriber.objects.create(email=email, signup_ip=person.ip)
    send_welcome.delay(person.user.pk, email)
    send_sms.delay(person.phone, f"Hello {person.name}")


def leave_former_address(person: Person) -> None:
    """Afterwards only the histories and the logs tie that address to the account."""
    submit(person.browser, "/accounts/email/", email=person.email, action_add="")
    follow_mailed_link(person.browser)
    submit(person.browser, "/accounts/email/", email=person.email, action_primary="")
    submit(person.browser, "/accounts/email/", email=FORMER_EMAIL, action_remove="")
    assert person.user.email == person.email


def connect_google(person: Person, app: SocialApp, uid: str, token: str) -> None:
    request = RequestFactory().get("/")
    request.session = person.browser.session
    profile = {
        "sub": uid,
        "email": person.email,
        "email_verified": True,
        "name": person.name,
        "given_name": person.first,
        "family_name": person.last,
    }
    with request_context(request):
        provider = get_adapter().get_provider(request, "google")
        login = provider.sociallogin_from_response(request, profile)
        login.token = SocialToken(app=app, token=f"access.{token}", token_secret=f"refresh.{token}")
        login.connect(request, person.user)


def mistype_password(person: Person) -> None:
    form = {"login": person.username, "password": "wrong"}
    assert browser_at(person.ip).post("/accounts/login/", form).status_code == 200


def stop_at_second_factor(person: Person, secret: str, session_key: str) -> None:
    """Leaves a session that names the person, and that no row points at."""
    TOTP.activate(person.user, secret)
    browser = browser_at(person.ip)
    assert sign_in(person, browser) == "/accounts/2fa/authenticate/"
    rename_session(browser, session_key)


def add_credentials(subject: Person, bob: Person, anke: Person) -> None:
    google = SocialApp.objects.create(provider="google", name="Google", client_id="test-bed")
    connect_google(subject, google, uid="108877665544332211009", token="Vx7mQ2rLk9TzW4")
    connect_google(bob, google, uid="101122334455667788990", token="Hn3cB8sYp5DfJ6")
    Token.objects.create(user=subject.user, key=API_TOKEN)
    Token.objects.create(user=bob.user)
    mistype_password(subject)
    mistype_password(bob)

    office = browser_at(OFFICE_IP)
    sign_in(subject, office)
    rename_session(office, OFFICE_SESSION)
    rename_session(subject.browser, HOME_SESSION)
    stop_at_second_factor(subject, TOTP_SECRET, UNFINISHED_SESSION)
    stop_at_second_factor(anke, "MFXGWZLTN52GQZLSONSWG4TFOQ2DKNRX", ANKES_UNFINISHED_SESSION)


def bill(person: Person) -> None:
    address = {"line1": person.street, "city": "Köln"}
    contact = {"name": person.name, "email": person.email, "phone": person.phone}
    customer = Customer.objects.create(
        id=f"cus_Q{person.number}aBcDeFgHiJk",
        subscriber=person.user,
        address=address,
        **contact,
    )
    PaymentMethod.objects.create(
        id=f"pm_{person.number}",
        customer=customer,
        billing_details={"address": address, **contact},
        card={"last4": "4242"},
    )
    Event.objects.create(
        id=f"evt_{person.number}",
        type="customer.created",
        data={"object": {"id": customer.id, "address": address, **contact}},
    )
    for serial, days_ago in enumerate((230, 30), start=1):
        Invoice.objects.create(
            id=f"in_{person.number}_{serial}",
            number=f"INV-{person.number:04}-{serial:02}",
            customer=customer,
            customer_email=person.email,
            customer_name=person.name,
            customer_address=address,
            total=1900,
            created=timezone.now() - timedelta(days=days_ago),
        )


def place_order(person: Person, ip: str, as_guest: bool = False) -> None:
    Order.objects.create(
        user=None if as_guest else person.user,
        email=person.email,
        shipping_name=person.name,
        shipping_address=f"{person.street}, Köln",
        ip_address=ip,
        total=500,
    )


def found_team(name: str, owner: Person, *members: Person) -> Organization:
    team = create_organization(owner.user, name, org_user_defaults={"is_admin": True})
    for member in members:
        OrganizationInvitation.objects.create(
            organization=team,
            invited_by=owner.user,
            invitee=member.user,
            invitee_identifier=member.email,
        )
        team.add_user(member.user)
        Notification.objects.create(recipient=owner.user, text=f"{member.name} joined {name}")
    OrganizationInvitation.objects.create(
        organization=team,
        invited_by=owner.user,
        invitee_identifier=f"friend{team.pk}@else.test",
    )
    return team


def start_project(team: Organization, title: str, creator: Person, assignee: Person) -> int:
    """Returns the id of the project's one task, which has an attachment."""
    project = call(creator, "projects", organization=team.pk, name=title)
    task = call(
        creator,
        "tasks",
        project=project,
        title=f"Plan the {title}",
        assignee=assignee.user.pk,
    )
    call(
        creator,
        "attachments",
        task=task,
        file=SimpleUploadedFile(f"spec{task}.pdf", b"pdf"),
    )
    return task


def work_in_own_team(subject: Person, bob: Person, namesake: Person, theo: Person) -> None:
    """The subject is the only owner and the only administrator of this team."""
    team = found_team("Rheinwerk", subject, bob, namesake, theo)

    task = start_project(team, "launch", subject, assignee=bob)
    question = call(subject, "comments", task=task, body="Shall we move the launch to March?")
    call(
        bob,
        "comments",
        task=task,
        parent=question,
        body="March clashes with the trade fair",
    )
    call(namesake, "comments", task=task, body="Jördis Haas here, either month suits me")

    # The first version of this comment lives on in both histories.
    slip = call(subject, "comments", task=task, body=f"Ring me on {subject.phone}")
    call(subject, f"comments/{slip}", body="Ring me about the caterer")

    task = start_project(team, "audit", namesake, assignee=theo)
    call(bob, "comments", ip=OFFICE_IP, task=task, body="Sent from the shared desk")
    call(bob, "comments", task=task, body=f"Ask @{subject.username} for the receipts")

    # The subject corrects Théo's comment, and so appears in its history.
    typo = call(theo, "comments", task=task, body="The leger is balanced")
    call(subject, f"comments/{typo}", body="The ledger is balanced")


def work_in_ankes_team(subject: Person, anke: Person, luc: Person) -> None:
    team = found_team("Atelier", anke, subject, luc)
    task = start_project(team, "catalogue", anke, assignee=subject)
    question = call(anke, "comments", task=task, body="Which paper shall we print on?")
    call(subject, "comments", task=task, parent=question, body="Matte, and not too heavy")
    call(luc, "comments", task=task, body="The printer needs two weeks")


def work_alone(person: Person, title: str, note: str) -> None:
    team = found_team(f"{person.name}'s workspace", person)
    task = start_project(team, title, person, assignee=person)
    call(person, "comments", task=task, body=note)


def change_phone(administrator: Person, person: Person, phone: str) -> None:
    submit(
        administrator.browser,
        f"/admin/core/user/{person.user.pk}/change/",
        first_name=person.first,
        last_name=person.last,
        phone=phone,
    )


def main() -> None:
    carol = Person(1, "Carol", "Moss", "Amselweg 1", "1975-01-21")
    subject = Person(2, "Jördis", "Quellmüller", "Zaunkönigweg 27", "1987-03-14")
    bob = Person(3, "Bob", "Stone", "Birkenallee 3", "1990-05-02")
    namesake = Person(4, "Jördis", "Haas", "Dohlenweg 4", "1982-07-30")
    theo = Person(5, "Théo", "Marchand", "Erlenring 5", "1995-09-09")
    anke = Person(6, "Anke", "Vogel", "Finkenplatz 6", "1969-11-17")
    luc = Person(7, "Luc", "Garnier", "Ginsterpfad 7", "1999-02-25")
    eva = Person(8, "Eva", "Blanc", "Heideweg 8", "1978-12-06")
    guests = [
        Person(9, "Gustav", "Schmidt", "Kranichufer 9", born=""),
        Person(0, "Inès", "Dupont", "Lerchenhof 10", born=""),
    ]

    create_administrator(carol)
    sign_up(subject, FORMER_EMAIL)
    leave_former_address(subject)
    bill(subject)
    for person in (bob, namesake, theo, anke, luc, eva):
        sign_up(person, person.email)
        bill(person)
    add_credentials(subject, bob, anke)

    work_in_own_team(subject, bob, namesake, theo)
    work_in_ankes_team(subject, anke, luc)
    work_alone(subject, "move", note="Give notice on the flat by June")
    work_alone(eva, "garden", note="Order the tulip bulbs")
    change_phone(carol, subject, NEW_PHONE)
    change_phone(carol, bob, "+447700900888")

    place_order(subject, OFFICE_IP)
    place_order(bob, bob.ip)
    for guest in guests:
        place_order(guest, guest.ip, as_guest=True)
        NewsletterSubscriber.objects.create(email=guest.email, signup_ip=guest.ip)

    print(json.dumps({"id": subject.user.pk, "table": "core_user", "email": subject.email}))


if __name__ == "__main__":
    main()
