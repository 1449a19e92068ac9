"""Where an account stands, and who may see that without a session."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model, logout
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from ..results import Standing
from ._database import is_out_of_reach
from ._handle import account_id, get_handle
from ._settings import is_before_setup, read_settings

# Says who has just proved who they are. It opens the page of their standing, and no other.
PROOF = "oblivio_proof"
PROOF_AGE = timedelta(minutes=10)


def find_user(id: object) -> Any:
    """The user with this id as the database has them now, or None."""
    return get_user_model()._base_manager.using(read_settings().database).filter(pk=id).first()


def standing_of(user: Any) -> Standing:
    """Oblivio's answer, with what only Django knows: that it has banned or deleted the user."""
    if user is None:
        return Standing(account="erased")
    own, standing = read_settings(), Standing(account="active")
    if not (is_out_of_reach(own) or is_before_setup(own)):
        standing = get_handle().standing(account_id(user), timeout=own.gate_timeout)
    if standing.account != "active":
        return standing
    # The row is read again, since a cancel may have switched it back on meanwhile.
    if (current := find_user(user.pk)) is None:
        return Standing(account="erased")
    return standing if current.is_active else Standing(account="suspended")


def standing_context(standing: Standing) -> dict[str, object]:
    """For a template: `standing`, and `is_due`, which is true once the cancel window has ended."""
    is_due = standing.due_at is not None and standing.due_at <= get_handle().now()
    return {"standing": standing, "is_due": is_due}


def show_standing(request: HttpRequest, user: Any) -> HttpResponse:
    """Ends the session, and leads a user who has just proved who they are to their standing."""
    id = str(user.pk)
    logout(request)
    response = redirect("oblivio:standing")
    is_secure = request.is_secure() or settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(PROOF, id, secure=is_secure, httponly=True, samesite="Lax")
    return response


def proven_id(request: HttpRequest) -> str | None:
    return request.get_signed_cookie(PROOF, default=None, max_age=PROOF_AGE)


def drop_proof(response: HttpResponseBase) -> None:
    """Whoever is here now may be the browser's next user."""
    response.delete_cookie(PROOF)
