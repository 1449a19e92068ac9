"""Seeds an Oscar shop with three people: Zelda (the subject), Bob and Carol."""

import json
import os
from datetime import timedelta
from decimal import Decimal

import django

# ruff: noqa: E402
# Models can be imported only after this.
django.setup()

from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.contrib.sites.models import Site
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from oscar.apps.address.models import Country
from oscar.apps.catalogue.models import Option, Product, ProductClass
from oscar.apps.communication.models import Notification
from oscar.apps.offer.models import (
    Benefit,
    Condition,
    ConditionalOffer,
    Range,
    RangeProductFileUpload,
)
from oscar.apps.order.models import BillingAddress, Order
from oscar.apps.partner.models import Partner
from oscar.apps.payment.models import Bankcard, SourceType
from oscar.apps.search.signals import user_search
from oscar.apps.voucher.models import Voucher

PASSWORD = "correct-Horse-9"
ID_BASE = 7340
# Nothing readable ties a session to its account, so the checks need the same keys in every build.
SESSION_KEYS = {
    "carolmoss": "c5n8r2wq7xk4vb9mzt3hd6fyj1plg0se",
    "zquillfeather": "m3v7k1xq9bt5wz2nrc8hf4dyj6pls0ga",
    "bobstone": "t9d4h7zn2qw6xk1vmb5rc8fyj3plg0su",
}

Form = dict[str, object]


def submit(browser: Client, url: str, form: Form) -> None:
    response = browser.post(url, form)
    assert response.status_code == 302, f"{url} answered {response.status_code}"


def create_person(number: int, username: str, first: str, last: str, email: str) -> User:
    """Returns a new customer, with a signed-in client as `browser`."""
    user = User.objects.create_user(
        username, email, PASSWORD, id=ID_BASE + number, first_name=first, last_name=last
    )
    user.browser = Client()
    form: Form = {"login-username": email, "login-password": PASSWORD, "login_submit": "1"}
    submit(user.browser, reverse("customer:login"), form)
    key = SESSION_KEYS[username]
    Session.objects.filter(pk=user.browser.session.session_key).update(session_key=key)
    user.browser.cookies["sessionid"] = key
    return user


def change_email(user: User) -> None:
    """Oscar tells the former address, and keeps a copy of the message."""
    email = f"{user.first_name}.{user.last_name}@example.test".lower()
    form: Form = {"first_name": user.first_name, "last_name": user.last_name, "email": email}
    submit(user.browser, reverse("customer:profile-update"), form)
    user.refresh_from_db()


def stock_shop(partner: Partner) -> list[Product]:
    """Returns a rope, a bell that can be engraved, and a lantern that is sold out."""
    Site.objects.update(domain="shop.example.test", name="Chandlery")
    Country.objects.create(
        iso_3166_1_a2="US", printable_name="United States", is_shipping_country=True
    )
    gear = ProductClass.objects.create(name="Gear")
    products = []
    for title, price, stock in (("Rope", 20, 50), ("Bell", 80, 50), ("Lantern", 35, 0)):
        product = Product.objects.create(title=title, product_class=gear)
        product.stockrecords.create(
            partner=partner, partner_sku=title.upper(), price=price, num_in_stock=stock
        )
        products.append(product)
    products[1].product_options.add(Option.objects.create(name="Engraving", code="engraving"))
    return products


def create_voucher() -> Range:
    everything = Range.objects.create(name="Everything", includes_all_products=True)
    offer = ConditionalOffer.objects.create(
        name="Welcome",
        offer_type=ConditionalOffer.VOUCHER,
        condition=Condition.objects.create(range=everything, type=Condition.COUNT, value=1),
        benefit=Benefit.objects.create(range=everything, type=Benefit.PERCENTAGE, value=10),
    )
    Voucher.objects.create(
        name="Welcome",
        code="WELCOME",
        start_datetime=timezone.now() - timedelta(days=1),
        end_datetime=timezone.now() + timedelta(days=30),
    ).offers.add(offer)
    return everything


def address(user: User, street: str, phone: str, notes: str) -> Form:
    return {
        "first_name": user.first_name,
        "last_name": user.last_name,
        "line1": street,
        "line4": "Washington",
        "postcode": "20001",
        "country": "US",
        "phone_number": phone,
        "notes": notes,
    }


def add_to_basket(browser: Client, product: Product, engraving: str = "") -> None:
    submit(
        browser, reverse("basket:add", args=[product.pk]), {"quantity": 1, "engraving": engraving}
    )


def check_out(browser: Client, destination: Form) -> Order:
    before = Order.objects.count()
    submit(browser, reverse("checkout:shipping-address"), destination)
    browser.get(reverse("checkout:shipping-method"))
    submit(browser, reverse("checkout:preview"), {"action": "place_order"})
    assert Order.objects.count() == before + 1, "the checkout placed no order"
    return Order.objects.latest("pk")


def order_as_guest(email: str, product: Product, destination: Form) -> None:
    browser = Client()
    add_to_basket(browser, product)
    submit(browser, reverse("checkout:index"), {"username": email, "options": "anonymous"})
    check_out(browser, destination)


def pay(order: Order, user: User, card_number: str) -> None:
    """Stores what a payment integration would."""
    card = Bankcard.objects.create(
        user=user,
        name=user.get_full_name(),
        number=card_number,
        expiry_date=timezone.now().date() + timedelta(days=700),
        partner_reference=f"card_{user.pk * 7919:x}",
    )
    order.billing_address = BillingAddress(country_id="US")
    order.shipping_address.populate_alternative_model(order.billing_address)
    order.billing_address.save()
    order.save()
    source = order.sources.create(
        source_type=SourceType.objects.get_or_create(name="Card")[0],
        amount_allocated=Decimal(order.total_incl_tax),
        label=card.number,
    )
    source.debit(reference=f"charge_{order.number}")


def shop(user: User, products: list[Product], home: Form, card_number: str, query: str) -> Order:
    rope, bell, lantern = products
    user_search.send(sender=None, session=user.browser.session, user=user, query=query)
    user.browser.get(bell.get_absolute_url())
    add_to_basket(user.browser, bell, engraving=user.get_full_name())
    submit(user.browser, reverse("basket:vouchers-add"), {"code": "WELCOME"})
    order = check_out(user.browser, home)
    pay(order, user, card_number)
    add_to_basket(user.browser, rope)
    submit(user.browser, reverse("customer:alert-create", args=[lantern.pk]), {})
    return order


def share_wish_list(owner: User, friend: User, product: Product) -> None:
    wishes = owner.wishlists.create(name=f"{owner.first_name}'s birthday", visibility="Shared")
    wishes.add(product)
    wishes.shared_emails.create(email=friend.email)


def review(author: User, product: Product, score: int, text: str, voters: list[User]) -> None:
    url = reverse("catalogue:reviews-add", args=[product.slug, product.pk])
    form: Form = {"title": text, "body": f"{text}, after a season at sea.", "score": score}
    submit(author.browser, url, form | {"name": author.get_full_name(), "email": author.email})
    for voter in voters:
        product.reviews.get(user=author).vote_up(voter)


def add_note(clerk: User, order: Order, message: str) -> None:
    url = reverse("dashboard:order-detail", args=[order.number])
    submit(clerk.browser, url, {"order_action": "save_note", "message": message})


def edit_account(administrator: User, user: User, groups: list[Group]) -> None:
    """Makes the user staff, and leaves an entry in the admin's log."""
    form: Form = {
        "username": user.username,
        "email": user.email,
        "first_name": user.first_name,
        "last_name": user.last_name,
        "is_active": "on",
        "is_staff": "on",
        "is_superuser": "on" if user.is_superuser else "",
        "last_login_0": "2026-06-01",
        "last_login_1": "09:00",
        "date_joined_0": "2026-01-01",
        "date_joined_1": "10:00",
        "groups": [group.pk for group in groups],
    }
    submit(administrator.browser, reverse("admin:auth_user_change", args=[user.pk]), form)


def main() -> None:
    carol = create_person(1, "carolmoss", "Carol", "Moss", "carol.moss@example.test")
    subject = create_person(2, "zquillfeather", "Zelda", "Quillfeather", "zq.old@example.test")
    bob = create_person(3, "bobstone", "Bob", "Stone", "bob.old@example.test")
    partner = Partner.objects.create(name="Harbour Supplies")
    products = rope, bell, lantern = stock_shop(partner)
    everything = create_voucher()
    home = address(subject, "14 Larkspur Wynd", "+1 202 555 0142", "The key is under the heron")
    bobs_home = address(bob, "3 Quarry Road", "+1 202 555 0143", "Ring twice")

    # Both order as guests, under addresses that they then give their accounts.
    order_as_guest("zelda.quillfeather@example.test", rope, home)
    order_as_guest("bob.stone@example.test", rope, bobs_home)
    change_email(subject)
    change_email(bob)
    User.objects.filter(pk__in=[carol.pk, subject.pk]).update(is_staff=True, is_superuser=True)
    subject.refresh_from_db()
    clerks = Group.objects.create(name="Clerks")
    edit_account(carol, subject, [clerks])
    edit_account(subject, bob, [clerks])
    partner.users.add(subject, bob)

    subjects_order = shop(subject, products, home, "4111111111111111", "seasickness pills")
    bobs_order = shop(bob, products, bobs_home, "5555555555554444", "deck paint")
    share_wish_list(subject, bob, lantern)
    share_wish_list(bob, subject, bell)

    review(subject, bell, 5, "Rings true", voters=[bob, carol])
    review(bob, bell, 3, "Tarnishes fast", voters=[subject, carol])

    # The subject also works in the shop.
    add_note(subject, bobs_order, "Packed in two boxes")
    add_note(carol, bobs_order, "Left with the courier")
    add_note(carol, subjects_order, "Zelda Quillfeather rang from +1 202 555 0142 about the date")
    for clerk in (subject, bob):
        RangeProductFileUpload.objects.create(
            range=everything, filepath=f"skus-{clerk.pk % 10}.csv", size=24, uploaded_by=clerk
        )
    for sender, recipient, text in (
        (carol, subject, "Your bell is engraved"),
        (carol, bob, "Your bell is polished"),
        (subject, bob, "Your order is on its way"),
    ):
        Notification.objects.create(
            sender=sender,
            recipient=recipient,
            subject=text,
            body=f"Dear {recipient.get_full_name()}",
        )

    if os.environ.get("DELETE_SUBJECT"):
        submit(subject.browser, reverse("customer:profile-delete"), {"password": PASSWORD})
    print(json.dumps({"id": subject.pk, "table": "auth_user", "email": subject.email}))


if __name__ == "__main__":
    main()
