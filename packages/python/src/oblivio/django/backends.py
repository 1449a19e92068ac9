"""Lets a user whose account is switched off prove who they are."""

from typing import Any

from django.contrib.auth.backends import AllowAllUsersModelBackend, ModelBackend


class PasswordBackend(AllowAllUsersModelBackend):
    """Checks an inactive user's password too, but takes no session of theirs.

    Other code that calls `authenticate` must check `is_active`, as Django's own forms do.
    """

    def get_user(self, user_id: Any) -> Any:
        return ModelBackend().get_user(user_id)

    async def aget_user(self, user_id: Any) -> Any:
        return await ModelBackend().aget_user(user_id)
