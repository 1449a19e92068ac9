"""The "Delete my account" button, and its undo."""

from datetime import datetime, timedelta

from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from . import oblivio
from .gate import unavailable

# The user cannot sign in while their case is pending, so a signed cookie says which is theirs.
COOKIE = "deletion"
# The longest that browsers keep one, so that it outlasts the cancel window.
COOKIE_AGE = timedelta(days=400)

CANCEL_ANSWERS = {
    "kept": ("Your account is kept. Sign in again.", 200),
    "newer_request": (
        "A newer request to delete your account is pending. "
        "Cancel it where you made it, or contact us.",
        409,
    ),
    "too_late": ("It is too late to keep your account.", 409),
}


@login_required
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/account.html", {"user": request.user})


@require_POST
@login_required
def delete(request: HttpRequest) -> HttpResponse:
    if not request.user.check_password(request.POST.get("password", "")):
        return _say(request, "That is not your password.", status=403)
    try:
        deletion = oblivio.request_deletion(str(request.user.pk))
    except oblivio.UnavailableError:
        return unavailable()
    if deletion is None:
        return _say(request, "Your account cannot be deleted yet. Please contact us.", status=409)

    logout(request)
    response = redirect("leaving")
    response.set_cookie(
        COOKIE,
        signing.dumps(deletion, salt=COOKIE),
        max_age=COOKIE_AGE,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


@never_cache
def leaving(request: HttpRequest) -> HttpResponse:
    try:
        deletion: oblivio.Deletion = signing.loads(request.COOKIES.get(COOKIE, ""), salt=COOKIE)
    except signing.BadSignature:
        return redirect("login")
    if request.method != "POST":
        due_at = deletion["due_at"] and datetime.fromisoformat(deletion["due_at"])
        return render(request, "accounts/leaving.html", {"due_at": due_at})

    try:
        text, status = CANCEL_ANSWERS[oblivio.cancel_deletion(deletion["case"])]
    except oblivio.UnavailableError:
        return unavailable()
    response = _say(request, text, status)
    response.delete_cookie(COOKIE)
    return response


def _say(request: HttpRequest, text: str, status: int = 200) -> HttpResponse:
    return render(request, "accounts/message.html", {"text": text}, status=status)
