from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in

from .gate import note_sign_in


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        user_logged_in.connect(note_sign_in)
