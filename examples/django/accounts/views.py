"""The "Delete my account" button and its undo. Each page asks Oblivio where the account stands."""

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from . import oblivio
from .sign_in import SignIn, proven_user_id, show_standing, standing_of


@never_cache
@login_required
def account(request: HttpRequest, error: str = "", status: int = 200) -> HttpResponse:
    standing = oblivio.standing(str(request.user.pk))
    context = {"user": request.user, "standing": standing, "error": error}
    return render(request, "accounts/account.html", context, status=status)


def delete(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return redirect("account")
    if not request.user.is_authenticated:
        # A second tap, after the first has ended the session. The form also serves to sign in.
        return SignIn.as_view()(request)
    if not request.user.check_password(request.POST.get("password", "")):
        return account(request, "That is not your password.", status=403)
    if not oblivio.request_deletion(str(request.user.pk)):
        return account(request, "Your account cannot be deleted yet. Please contact us.", 409)
    return show_standing(request, str(request.user.pk))


@never_cache
def standing(request: HttpRequest) -> HttpResponse:
    """Where the account of a user without a session stands. A POST cancels its deletion."""
    user_id = proven_user_id(request)
    if user_id is None:
        return redirect("account")
    current = standing_of(User.objects.filter(pk=user_id).first())
    if request.method != "POST":
        return render(request, "accounts/standing.html", {"standing": current})
    if current.case:
        oblivio.cancel_deletion(current.case)
    return redirect("standing")
