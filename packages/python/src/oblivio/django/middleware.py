"""Asks the gate about each request of a signed-in user."""

import logging
import time
from typing import Any

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from ..errors import Error
from ._database import IN_MEMORY, database_url
from ._handle import account_id, get_handle
from ._settings import is_before_setup, is_testing, read_settings

SIGNED_IN_AT = "oblivio_signed_in_at"

logger = logging.getLogger("oblivio")


def note_sign_in(request: HttpRequest | None, **_: object) -> None:
    # Not `last_login`, which a sign-in on another device would move for this session too.
    # Libraries for tokens send the signal too, with no session.
    if (session := getattr(request, "session", None)) is not None:
        session[SIGNED_IN_AT] = time.time()


def unavailable(request: HttpRequest, error: Error) -> HttpResponse:
    logger.error("Oblivio is unavailable: %s", error)
    response = render(request, "oblivio/unavailable.html", status=503)
    add_never_cache_headers(response)
    return response


class GateMiddleware(MiddlewareMixin):
    """Goes after `AuthenticationMiddleware`.

    A refused user is signed out, and the request goes on as an anonymous one. If the gate cannot
    decide, the answer is 503, and the session stays.
    """

    _has_warned = False

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        user: Any = request.user
        if not user.is_authenticated:
            return None
        settings = read_settings()
        if is_before_setup(settings):
            if not (self._has_warned or is_testing()):
                logger.warning("The gate is off, since %s does not exist", settings.policy)
            self._has_warned = True
            return None
        # The gate cannot reach such a database, and neither can a request to delete an account.
        if is_testing() and database_url(settings) == IN_MEMORY:
            return None
        signed_in_at, timeout = request.session.get(SIGNED_IN_AT), settings.gate_timeout
        try:
            admission = get_handle().gate(account_id(user), signed_in_at, timeout=timeout)
        except Error as error:
            return unavailable(request, error)
        if not admission:
            logout(request)
            _forget_for_async_views(request)
        return None


def _forget_for_async_views(request: Any) -> None:
    """`logout` leaves the user that an earlier middleware's `auser` has cached."""
    vars(request).pop("_acached_user", None)
