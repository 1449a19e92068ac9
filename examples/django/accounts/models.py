from django.db import models


class HandledEvent(models.Model):
    """The id of an event. It says nothing of the user, so it needs no rule."""

    id = models.CharField(primary_key=True, max_length=64)

    def __str__(self) -> str:
        return self.id
