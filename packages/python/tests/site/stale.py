"""Saving a user around an erasure. `test_django.py` runs it with and without tombstones."""

import os
import threading
import time
from datetime import timedelta
from pathlib import Path
from unittest import mock

from django.contrib.auth.models import update_last_login
from django.core import serializers
from django.db import connection, transaction
from django.test import TestCase, TransactionTestCase
from django.utils import timezone
from people.models import Person

import oblivio.django
from oblivio import ErasedUserError
from oblivio.django import account_id, erase_within, get_handle

EMAIL = "ann@example.test"
HAS_TOMBSTONES = "erased.invalid" in Path("oblivio.toml").read_text()


class Member(Person):
    class Meta:
        app_label, proxy = "people", True


class Saving:
    databases = "__all__"

    def setUp(self):
        self.addCleanup(oblivio.django.reset)
        self.ann = Person.objects.create(email=EMAIL, password="hers", last_login=timezone.now())
        Person.objects.update(joined=timezone.now() - timedelta(days=9))
        self.ann.refresh_from_db()
        self.copy = Person.objects.get()

    def assert_refused(self, copy, **options):
        before = list(Person.objects.values())
        with self.assertRaisesRegex(ErasedUserError, "bring them back"):
            copy.save(**options)
        self.assertEqual(list(Person.objects.values()), before)

    def test_no_copy_is_saved_and_the_transaction_goes_on(self):
        copies = self.ann, self.copy, Member.objects.get(), Person.objects.only("email").get()
        with transaction.atomic():
            erase_within(self.ann)
            for copy in copies:
                self.assert_refused(copy)
            self.assert_refused(self.copy, update_fields=["last_login"])
        self.assert_refused(self.copy)
        self.assertFalse(Person.objects.filter(email=EMAIL).exists())

    def test_every_copy_is_saved_after_a_rollback(self):
        with transaction.atomic():
            erase_within(self.ann)
            transaction.set_rollback(True)
        for copy, email in (self.ann, "a@example.test"), (self.copy, "b@example.test"):
            copy.email = email
            copy.save()
            update_last_login(None, copy)
            self.assertEqual(Person.objects.get().email, email)

    def test_a_new_user_with_the_id_is_saved_and_is_not_overwritten(self):
        erase_within(self.ann)
        Person.objects.all().delete()
        new = Person.objects.create(pk=self.ann.pk, email="new@example.test")
        new.email = "newer@example.test"
        new.save()
        new.joined -= timedelta(days=1)
        new.save()
        self.assert_refused(self.copy)

    def test_a_tombstone_that_is_read_afresh_is_saved(self):
        erase_within(self.ann)
        for tombstone in Person.objects.all():
            tombstone.save()
        self.assertEqual(Person.objects.exists(), HAS_TOMBSTONES)

    def test_a_fixture_and_another_database_take_the_user(self):
        fixture = serializers.serialize("json", [self.ann])
        erase_within(self.ann)
        self.copy.save(using="other")
        for loaded in serializers.deserialize("json", fixture):
            loaded.save()
        for alias in "default", "other":
            self.assertEqual(Person.objects.using(alias).get().email, EMAIL)

    def test_a_user_whom_django_deleted_is_inserted_as_ever(self):
        erase_within(Person.objects.create(email="bob@example.test"))
        self.ann.delete()
        self.copy.save()
        self.assertTrue(Person.objects.filter(email=EMAIL).exists())

    def test_an_ordinary_save_is_one_query_and_needs_no_binary(self):
        with mock.patch.dict(os.environ, OBLIVIO_BINARY="missing"):
            with self.assertNumQueries(1):
                self.ann.save()
            self.ann.joined = timezone.now()
            self.ann.save()


class InTheTestsTransaction(Saving, TestCase):
    pass


class WithCommits(Saving, TransactionTestCase):
    def need_the_gate(self):
        if connection.vendor == "sqlite" and connection.is_in_memory_db():
            self.skipTest("the binary cannot reach a database in memory")

    def test_a_missing_row_is_not_inserted_while_oblivio_cannot_be_asked(self):
        self.need_the_gate()
        self.ann.delete()
        with mock.patch.dict(os.environ, OBLIVIO_BINARY="missing"):
            self.assertRaisesRegex(ErasedUserError, "cannot tell", self.copy.save)

    def test_a_copy_is_refused_after_the_worker_has_erased(self):
        self.need_the_gate()
        get_handle().request(account_id(self.ann), window="0s")
        self.copy.refresh_from_db()
        self.copy.save()
        self.assertEqual(get_handle().work_once().erased, 1)
        self.assert_refused(self.copy)

    def test_a_copy_is_refused_if_a_request_was_pending(self):
        self.need_the_gate()
        get_handle().request(account_id(self.ann))
        with transaction.atomic():
            erase_within(self.ann)
            self.assert_refused(self.copy)
        self.assert_refused(self.copy)

    def test_a_save_that_has_waited_for_the_erasure_is_refused(self):
        self.need_the_gate()
        raised = []

        def save():
            try:
                self.copy.save()
            except ErasedUserError as error:
                raised.append(error)
            finally:
                connection.close()

        with transaction.atomic():
            erase_within(self.ann)
            (other_request := threading.Thread(target=save)).start()
            time.sleep(0.3)
        other_request.join()
        self.assertEqual(len(raised), 1)
        self.assertFalse(Person.objects.filter(email=EMAIL).exists())
