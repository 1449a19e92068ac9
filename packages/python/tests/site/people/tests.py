"""What a project's own suite would do. `test_django.py` runs it on each database."""

import os
import time
from datetime import timedelta
from io import StringIO
from unittest import mock

from django.contrib.auth.hashers import make_password
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test import Client, TestCase, TransactionTestCase
from django.utils.functional import SimpleLazyObject

import oblivio.django
from oblivio.django import account_id, erase_within, get_handle

from .models import Note, Person, events

ANN = {"username": "ann@example.test", "password": "hers"}


class People:
    def setUp(self):
        self.addCleanup(oblivio.django.reset)
        self.ann = Person.objects.create(email=ANN["username"], password=make_password("hers"))
        self.bob = Person.objects.create(email="bob@example.test", password=make_password(None))
        for person in self.ann, self.bob:
            Note.objects.create(author=person)
        self.client.force_login(self.ann)

    def assert_left(self, *people):
        self.assertCountEqual(Person.objects.all(), people)
        self.assertCountEqual([note.author for note in Note.objects.all()], people)


class InTheTestsTransaction(People, TestCase):
    def test_the_gate_lets_a_user_in(self):
        self.assertContains(self.client.get("/"), "ann@")

    async def test_the_gate_serves_asgi(self):
        await self.async_client.aforce_login(self.bob)
        self.assertContains(await self.async_client.get("/"), "bob@")

    def test_an_erasure_takes_only_her_rows_and_can_be_rolled_back(self):
        with self.assertRaises(ZeroDivisionError), transaction.atomic():
            get_handle().erase_within(connection, self.ann.pk)
            self.assert_left(self.bob)
            raise ZeroDivisionError
        self.assert_left(self.ann, self.bob)
        oblivio.django.reset()
        self.assertContains(self.client.get("/"), "ann@")

        self.assertEqual(erase_within(self.ann).tables["people_note"].deleted, 1)
        self.assert_left(self.bob)

    def test_an_erased_user_cannot_be_saved_back(self):
        erase_within(SimpleLazyObject(lambda: self.ann))
        with self.assertRaisesRegex(oblivio.InputError, "bring them back"):
            self.ann.save()
        self.assert_left(self.bob)

    def test_a_user_can_sign_in(self):
        self.assertEqual(Client().post("/sign-in/", ANN).status_code, 302)

    def test_a_row_is_not_taken_for_a_user_nor_a_user_for_an_id(self):
        with self.assertRaises(oblivio.InputError):
            erase_within(Note.objects.first())
        for user in self.ann, SimpleLazyObject(lambda: self.ann):
            for call in get_handle().request, get_handle().suspend, get_handle().erase:
                with self.assertRaisesRegex(oblivio.InputError, r"account_id\(user\)"):
                    call(user)
        self.assert_left(self.ann, self.bob)

    def test_the_command_is_kept_from_the_real_state(self):
        with self.assertRaisesRegex(CommandError, "real state"):
            call_command("oblivio", "status")


class WithCommits(People, TransactionTestCase):
    def setUp(self):
        if connection.vendor == "sqlite" and connection.is_in_memory_db():
            self.skipTest("the binary cannot reach a database in memory")
        super().setUp()
        self.ann_id = str(self.ann.pk)
        events.clear()

    def keep(self, client):
        return client.post("/account/standing/", {"account": self.ann_id}, follow=True)

    def test_her_page_does_not_keep_the_account_that_another_tab_has_proved(self):
        self.assertContains(self.client.post("/account/delete/", ANN, follow=True), "of ann@")
        self.client.force_login(self.bob)
        self.assertContains(self.client.post("/account/delete/", follow=True), "of bob@")

        self.assertContains(self.keep(self.client), "did nothing", status_code=409)
        self.assertEqual([case.state for case in get_handle().cases()], ["pending"] * 2)

    def test_the_button_ends_every_session_and_is_undone_from_another_browser(self):
        phone, tablet = Client(), Client()
        phone.force_login(self.ann)
        self.assertContains(self.client.get("/account/delete/"), "Until <time")
        wrong = self.client.post("/account/delete/", {"password": "not hers"})
        self.assertContains(wrong, "not your password", status_code=403)

        for _tap in range(2):
            page = self.client.post("/account/delete/", ANN, follow=True)
            self.assertContains(page, "Keep my account")
        self.assertEqual(events, [("profile_suspended", True), ("sessions_revoked", True)])
        self.assertContains(tablet.post("/account/undo/", ANN, follow=True), "Keep my account")
        self.assertContains(self.keep(tablet), "is kept")

        self.assertEqual(phone.get("/").status_code, 302)
        self.assertEqual(tablet.post("/account/undo/", ANN).url, "/sign-in/")
        self.assertEqual(tablet.get("/").status_code, 302)
        tablet.force_login(self.ann)
        self.assertContains(tablet.get("/"), "ann@")
        self.assert_left(self.ann, self.bob)

    def test_a_gate_that_cannot_tell_lets_nobody_in_and_signs_nobody_out(self):
        with mock.patch.dict(os.environ, OBLIVIO_BINARY="missing"), self.assertLogs("oblivio"):
            self.assertContains(self.client.get("/"), "We cannot tell", status_code=503)
            self.assertEqual(Client().get("/").status_code, 302)
        self.assertContains(self.client.get("/"), "ann@")

    def test_the_worker_erases_once_the_window_has_ended(self):
        self.client.post("/account/delete/", ANN)
        get_handle().set_clock(get_handle().now() + timedelta(days=15))
        self.assertContains(self.client.get("/account/standing/"), "at any moment")

        call_command("oblivio_work", "--once", stdout=(output := StringIO()))

        self.assertIn("erased: 1", output.getvalue())
        self.assert_left(self.bob)
        self.assertContains(self.keep(self.client), "too late")

    def test_a_user_without_a_password_needs_a_recent_sign_in(self):
        with mock.patch("time.time", return_value=time.time() - 3600):
            self.client.force_login(self.bob)
        self.assertContains(self.client.post("/account/delete/"), "in again", status_code=403)
        self.client.force_login(self.bob)
        self.assertContains(self.client.post("/account/delete/", follow=True), "Keep my account")

    def test_a_legal_hold_is_not_revealed(self):
        get_handle().add_hold(account_id(self.ann), reason="a lawsuit")
        page = self.client.post("/account/delete/", ANN, follow=True).content.decode()
        self.assertIn("Keep my account", page)
        self.assertNotRegex(page, "lawsuit|hold")

    def test_a_form_from_another_site_or_a_forged_proof_does_nothing(self):
        strict = Client(enforce_csrf_checks=True)
        strict.force_login(self.ann)
        self.assertEqual(strict.post("/account/delete/", ANN).status_code, 403)
        self.assertEqual(get_handle().cases(), [])

        get_handle().request(account_id(self.ann))
        self.client.cookies["oblivio_proof"] = str(self.ann.pk)
        self.assertContains(self.keep(self.client), "did nothing", status_code=409)
        self.assertEqual(get_handle().status(account_id(self.ann)).state, "pending")
