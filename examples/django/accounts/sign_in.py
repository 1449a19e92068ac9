"""Signing in. A user whose account is switched off gets no session, but learns where it stands."""

from datetime import timedelta
from typing import Any

from django.contrib.auth import logout
from django.contrib.auth.backends import AllowAllUsersModelBackend, ModelBackend
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import AbstractBaseUser, User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from . import oblivio

# Says who has just given their password. It opens the page of their standing, and no other.
PROOF = "proof"
PROOF_AGE = timedelta(minutes=10)


class PasswordBackend(AllowAllUsersModelBackend):
    """Checks an inactive user's password too, but takes no session of theirs."""

    def get_user(self, user_id: Any) -> User | None:
        return ModelBackend().get_user(user_id)


class SignInForm(AuthenticationForm):
    def confirm_login_allowed(self, user: AbstractBaseUser) -> None:
        """The view decides."""


class SignIn(LoginView):
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        user = form.get_user()
        if standing_of(user).account == "active":
            return self._without_proof(super().form_valid(form))
        return show_standing(self.request, str(user.pk))

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return self._without_proof(super().render_to_response(context, **options))

    def _without_proof(self, response: HttpResponse) -> HttpResponse:
        # Whoever is here now may be the browser's next user.
        response.delete_cookie(PROOF)
        return response


def standing_of(user: User | None) -> oblivio.Standing:
    """Oblivio's answer, with what only Django knows: that it has banned or deleted the user."""
    if user is None:
        return oblivio.Standing("erased")
    standing = oblivio.standing(str(user.pk))
    # The row is read again, since a cancel may have switched it back on meanwhile.
    if standing.account == "active" and User.objects.filter(pk=user.pk, is_active=False).exists():
        return oblivio.Standing("suspended")
    return standing


def show_standing(request: HttpRequest, user_id: str) -> HttpResponse:
    """Ends the session, and leads a user who has just given their password to their standing."""
    logout(request)
    response = redirect("standing")
    response.set_signed_cookie(
        PROOF, user_id, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


def proven_user_id(request: HttpRequest) -> str | None:
    return request.get_signed_cookie(PROOF, default=None, max_age=PROOF_AGE)


def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        logout(request)
    return redirect("account")
