from django.urls import path

from accounts import sign_in, views, webhook

urlpatterns = [
    path("", views.account, name="account"),
    path("login/", sign_in.SignIn.as_view(), name="login"),
    path("logout/", sign_in.sign_out, name="logout"),
    path("delete/", views.delete, name="delete"),
    path("standing/", views.standing, name="standing"),
    path("hooks/oblivio", webhook.receive),
]
