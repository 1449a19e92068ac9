"""Ends the sessions that Oblivio has revoked. Django's table does not say whose each one is."""

import time
from collections.abc import Callable

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse

from . import oblivio

SIGNED_IN_AT = "signed_in_at"


def note_sign_in(request: HttpRequest, **_: object) -> None:
    # Not `last_login`, which a sign-in on another device would move for this session too.
    request.session[SIGNED_IN_AT] = time.time()


def unavailable() -> HttpResponse:
    return HttpResponse("Try again in a moment.", content_type="text/plain", status=503)


class GateMiddleware:
    """Goes after `AuthenticationMiddleware`. A refused request goes on as an anonymous one."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.user.is_authenticated:
            try:
                if not oblivio.admits(str(request.user.pk), request.session.get(SIGNED_IN_AT)):
                    logout(request)
            except oblivio.UnavailableError:
                return unavailable()
        return self.get_response(request)
