from django.http import HttpResponse
from django.urls import include, path

from oblivio.django.views import SignInView

urlpatterns = [
    path("", lambda request: HttpResponse(request.user.email)),
    path("sign-in/", SignInView.as_view()),
    path("account/", include("oblivio.django.urls")),
]
