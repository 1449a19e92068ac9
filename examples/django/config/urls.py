from django.contrib.auth.views import LoginView
from django.urls import path

from accounts import views, webhook

urlpatterns = [
    path("", views.account, name="account"),
    path("login/", LoginView.as_view(), name="login"),
    path("delete/", views.delete, name="delete"),
    path("leaving/", views.leaving, name="leaving"),
    path("hooks/oblivio", webhook.receive),
]
