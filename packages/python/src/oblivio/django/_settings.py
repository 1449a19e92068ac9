"""The setting `OBLIVIO`, and whether Django's tests are running."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS

from .._calls.call import FilePath


@dataclass(frozen=True)
class Settings:
    """Each field is a key of `OBLIVIO`, in capitals. Hooks and connectors may be dotted paths."""

    policy: FilePath = field(
        default_factory=lambda: Path(getattr(settings, "BASE_DIR", "")) / "oblivio.toml"
    )
    database: str = DEFAULT_DB_ALIAS
    database_url: str | None = field(default=None, repr=False)
    gate_timeout: float = 5
    on_event: object = None
    before_erase: object = None
    stores: Mapping[str, object] = field(default_factory=dict)
    providers: Mapping[str, object] = field(default_factory=dict)
    real_in_tests: Sequence[str] = ()


_FORMS: dict[str, tuple[tuple[type, ...], str]] = {
    "POLICY": ((str, os.PathLike), "a path"),
    "DATABASE": ((str,), "an alias"),
    "DATABASE_URL": ((str, type(None)), "a URL"),
    "GATE_TIMEOUT": ((int, float), "a number of seconds"),
    "STORES": ((Mapping,), "a dict by name"),
    "PROVIDERS": ((Mapping,), "a dict by name"),
    "REAL_IN_TESTS": ((list, tuple), "a list of names"),
}


def read_settings() -> Settings:
    given = getattr(settings, "OBLIVIO", {})
    known = [one.name.upper() for one in fields(Settings)]
    if unknown := sorted(set(given) - set(known)):
        raise ImproperlyConfigured(f"OBLIVIO has no key {unknown[0]!r}; it has {', '.join(known)}")
    for key, (kinds, form) in _FORMS.items():
        if key in given and not isinstance(given[key], kinds):
            raise ImproperlyConfigured(f"OBLIVIO's {key} must be {form}")
    read = Settings(**{key.lower(): value for key, value in given.items()})
    if read.database not in settings.DATABASES:
        raise ImproperlyConfigured(f"OBLIVIO's DATABASE, {read.database!r}, is not in DATABASES")
    return read


def is_before_setup(own: Settings) -> bool:
    """Whether the policy is yet to be drafted. On a live site, a missing one is a fault instead."""
    return (settings.DEBUG or is_testing()) and not os.path.exists(own.policy)


def is_testing() -> bool:
    """Whether `setup_test_environment` has run, as under `manage.py test` and pytest-django."""
    # Not `mail.outbox` or a database's name, which a live site may have too. Its gate would then
    # ask an empty state, and let everyone in.
    state = getattr(sys.modules.get("django.test.utils"), "_TestState", None)
    return hasattr(state, "saved_data")
