"""Asks Oblivio's gate about each request, and answers for any view that cannot reach Oblivio."""

import time
from collections.abc import Callable

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from . import oblivio

SIGNED_IN_AT = "signed_in_at"


def note_sign_in(request: HttpRequest, **_: object) -> None:
    # Not `last_login`, which a sign-in on another device would move for this session too.
    request.session[SIGNED_IN_AT] = time.time()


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
                return _unavailable(request)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _unavailable(request) if isinstance(error, oblivio.UnavailableError) else None


def _unavailable(request: HttpRequest) -> HttpResponse:
    return render(request, "503.html", status=503)
