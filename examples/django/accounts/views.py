from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect


def sign_out(request: HttpRequest) -> HttpResponse:
    """Unlike Django's `LogoutView`, it has a page to go to for a reload."""
    if request.method == "POST":
        logout(request)
    return redirect("account")
