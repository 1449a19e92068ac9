"""Deletes account 1 as a Django application would. The PG* variables say where the server is."""

import django
from django.conf import settings
from django.db import models

DATABASE = {"ENGINE": "django.db.backends.postgresql", "NAME": "copy", "USER": "eraser"}
settings.configure(DATABASES={"default": DATABASE}, INSTALLED_APPS=["__main__"])
django.setup()


def model(table: str, **fields: object) -> type[models.Model]:
    meta = type("Meta", (), {"app_label": "__main__", "db_table": table})
    members = {"__module__": __name__, "Meta": meta, "id": models.BigAutoField(primary_key=True)}
    return type(table, (models.Model,), members | fields)


def child_of(parent: type[models.Model]) -> object:
    return models.ForeignKey(parent, models.CASCADE)


users = model("users", email=models.TextField(), name=models.TextField())
posts = model("posts", user=child_of(users), body=models.TextField())
comments = model("comments", post=child_of(posts), user=child_of(users), body=models.TextField())
model("likes", comment=child_of(comments), user=child_of(users))
model("events", user=child_of(users), payload=models.TextField())
model("tasks", assignee=models.ForeignKey(users, models.SET_NULL, null=True))

users.objects.get(pk=1).delete()
