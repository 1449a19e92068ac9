"""The "Delete my account" button and its undo. Each page asks Oblivio where the account stands."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render, resolve_url
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views import View
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.debug import sensitive_post_parameters

from .._whom import Case
from ..errors import Error, RefusedError
from ._handle import account_id, get_handle
from .middleware import SIGNED_IN_AT, unavailable
from .standing import (
    PROOF_AGE,
    drop_proof,
    find_user,
    proven_id,
    show_standing,
    standing_context,
    standing_of,
)

logger = logging.getLogger("oblivio")

_BY = "the user"


@method_decorator([sensitive_post_parameters(), never_cache, csrf_protect], name="dispatch")
class _Page(View):
    @classmethod
    def as_view(cls, **options: Any) -> Callable[..., HttpResponseBase]:
        view: Any = super().as_view(**options)
        # For `LoginRequiredMiddleware`: the request ends the session, so each page decides itself.
        view.login_required = False
        # Oblivio writes on a connection of its own, and would wait for the request's transaction.
        for alias in settings.DATABASES:
            view = transaction.non_atomic_requests(alias)(view)
        page: Callable[..., HttpResponseBase] = view
        return page

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        except Error as error:
            return unavailable(request, error)


class PasswordForm(AuthenticationForm):
    def confirm_login_allowed(self, user: object) -> None:
        """The view decides."""


class SignInView(_Page, LoginView):
    """Django's `LoginView`. A user who is switched off gets no session, but their standing."""

    form_class = PasswordForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        if standing_of(form.get_user()).account != "active":
            return show_standing(self.request, form.get_user())
        response = self.admit(form)
        drop_proof(response)
        return response

    def admit(self, form: AuthenticationForm) -> HttpResponse:
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        response = super().render_to_response(context, **options)
        drop_proof(response)
        return response


class UndoView(SignInView):
    """Asks for the password, and shows the standing. For a project with its own way to sign in."""

    template_name = "oblivio/undo.html"

    def admit(self, form: AuthenticationForm) -> HttpResponse:
        # Never a session, which would be a way round the project's second factor.
        return redirect(settings.LOGIN_URL)


def _out_of_date(request: HttpRequest) -> HttpResponse:
    return render(request, "oblivio/out_of_date.html", status=409)


class _LateDelete(UndoView):
    """The delete form, sent after its session has ended."""

    def admit(self, form: AuthenticationForm) -> HttpResponse:
        return _out_of_date(self.request)


class DeleteView(_Page):
    """Says what deleting means. A POST with the password opens the case."""

    template_name = "oblivio/delete.html"

    def get(self, request: HttpRequest) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        return self._page(request)

    def post(self, request: HttpRequest) -> HttpResponseBase:
        user: Any = request.user
        if not user.is_authenticated:
            # A second tap, after the first has ended the session.
            if "password" in request.POST:
                return _LateDelete.as_view()(request)
            return redirect("oblivio:standing") if proven_id(request) else _out_of_date(request)
        if error := self.why_unconfirmed(request):
            return self._page(request, error, status=403)
        try:
            get_handle().request_own(account_id(user), by=_BY)
        except RefusedError as refusal:
            logger.info("A user's own request was refused")
            why = _("Your account cannot be deleted yet. Please contact us.")
            return self._page(request, why, status=409, detail=refusal.for_the_person)
        return show_standing(request, user)

    def why_unconfirmed(self, request: HttpRequest) -> str | None:
        """None if the user has shown that it is they. Override it to ask for a second factor."""
        user: Any = request.user
        if user.has_usable_password():
            is_right = user.check_password(request.POST.get("password", ""))
            return None if is_right else _("That is not your password.")
        age = time.time() - request.session.get(SIGNED_IN_AT, 0)
        is_fresh = age <= PROOF_AGE.total_seconds()
        return None if is_fresh else _("Sign out and in again, to show that it is you.")

    def _page(
        self, request: HttpRequest, error: str = "", status: int = 200, detail: str | None = None
    ) -> HttpResponse:
        context = standing_context(standing_of(request.user))
        context |= {"user": request.user, "error": error, "detail": detail}
        return render(request, self.template_name, context, status=status)


class StandingView(_Page):
    """Where the account of a user without a session stands. A POST cancels its deletion."""

    template_name = "oblivio/standing.html"

    def get(self, request: HttpRequest) -> HttpResponseBase:
        if (id := self._proven_id(request)) is None:
            return self._leave(request)
        user = find_user(id)
        context = standing_context(standing_of(user))
        context |= {"account": id, "name": user and user.get_username()}
        context["sign_in_url"] = resolve_url(settings.LOGIN_URL)
        return render(request, self.template_name, context)

    def post(self, request: HttpRequest) -> HttpResponseBase:
        if "leave" in request.POST:
            return self._leave(request)
        # Another tab may have proved another account since the page was drawn.
        if (id := self._proven_id(request)) is None or id != request.POST.get("account"):
            return _out_of_date(request)
        if case := standing_of(find_user(id)).case:
            try:
                get_handle().cancel(Case(case), by=_BY)
            except RefusedError:
                # It is too late, or a newer request has followed. The page says which.
                logger.info("A user's own cancel of the case %s was refused", case)
            except Error as error:
                # With a case, the cancel is accepted, and the worker does the rest.
                if error.case is None:
                    raise
        return redirect("oblivio:standing")

    def _proven_id(self, request: HttpRequest) -> str | None:
        # Someone who has signed in since, by whatever way, is the browser's next user.
        return None if request.user.is_authenticated else proven_id(request)

    def _leave(self, request: HttpRequest) -> HttpResponse:
        is_signed_in = request.user.is_authenticated
        response = redirect(settings.LOGIN_REDIRECT_URL if is_signed_in else settings.LOGIN_URL)
        drop_proof(response)
        return response
