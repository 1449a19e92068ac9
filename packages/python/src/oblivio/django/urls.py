"""The app's pages: `path("account/", include("oblivio.django.urls"))`."""

from django.urls import path

from . import views

app_name = "oblivio"
urlpatterns = [
    path("delete/", views.DeleteView.as_view(), name="delete"),
    path("standing/", views.StandingView.as_view(), name="standing"),
    path("undo/", views.UndoView.as_view(), name="undo"),
]
