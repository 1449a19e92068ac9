from django.urls import include, path
from oblivio.django.views import DeleteView, SignInView

from accounts import views

urlpatterns = [
    path("", DeleteView.as_view(), name="account"),
    path("login/", SignInView.as_view(), name="login"),
    path("logout/", views.sign_out, name="logout"),
    path("", include("oblivio.django.urls")),
]
