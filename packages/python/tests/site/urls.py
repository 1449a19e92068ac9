from django.http import HttpResponse
from django.urls import include, path

urlpatterns = [
    path("", lambda request: HttpResponse(request.user.email)),
    path("account/", include("oblivio.django.urls")),
]
