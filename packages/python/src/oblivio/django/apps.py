"""Connects the app to Django."""

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core import checks
from django.core.signals import setting_changed

from ._database import note_real_names
from ._handle import reset
from ._stale import guard_saves
from .checks import check_policy, check_settings
from .middleware import note_sign_in


def _on_setting_changed(setting: str, **_: object) -> None:
    if setting == "OBLIVIO":
        reset()


class OblivioConfig(AppConfig):
    name = "oblivio.django"
    label = "oblivio"

    def ready(self) -> None:
        note_real_names()
        guard_saves()
        user_logged_in.connect(note_sign_in)
        setting_changed.connect(_on_setting_changed)
        checks.register(check_settings, "oblivio")
        checks.register(check_policy, "oblivio")
