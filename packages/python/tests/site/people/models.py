import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models


class Person(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    joined = models.DateTimeField(auto_now_add=True)
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager()
    USERNAME_FIELD = "email"


class Note(models.Model):
    id = models.AutoField(primary_key=True)
    author = models.ForeignKey(Person, models.PROTECT)

    def __str__(self):
        return f"Note {self.pk}"


events = []


def note_event(event):
    events.append((event.kind, Person.objects.filter(pk=event.subject).exists()))
