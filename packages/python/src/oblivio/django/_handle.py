"""The project's one handle."""

import functools
import inspect
import logging
from collections.abc import Callable
from typing import Any

from asgiref.sync import async_to_sync
from django.contrib.auth import get_user_model
from django.core.exceptions import ImproperlyConfigured
from django.db import connections, models, transaction
from django.utils.module_loading import import_string

from .._blocking import Oblivio
from .._whom import AccountId, account
from ..errors import InputError
from ..results import Notice, Report
from ._database import database_url
from ._settings import Settings, is_testing, read_settings

logger = logging.getLogger("oblivio")

# By the database's URL, and by whether it is for tests.
_handles: dict[tuple[str, bool], Oblivio] = {}


def get_handle() -> Oblivio:
    """The handle on the project's database. Under tests, its state is in memory."""
    settings = read_settings()
    key = database_url(settings), is_testing()
    # Of two threads' handles one is dropped, before it has started anything.
    return _handles.get(key) or _handles.setdefault(key, open_handle(settings))


def reset() -> None:
    """Closes the handle. Under tests, the next one has an empty state and the system's clock."""
    for key in list(_handles):
        if handle := _handles.pop(key, None):
            handle.close()


def account_id(user: models.Model | AccountId) -> str:
    """A user's id as the database has it. In SQLite and MySQL, a UUID has no hyphens."""
    model = get_user_model()
    if not isinstance(user, models.Model):
        return account(user)
    if not isinstance(user, model):
        raise InputError(f"a {user._meta.label} is not a {model._meta.label}")
    return account(model._meta.pk.get_db_prep_value(user.pk, connections[read_settings().database]))


def erase_within(user: models.Model | AccountId) -> Report:
    """Erases a user now, in the current transaction if there is one. No model sends a signal."""
    alias = read_settings().database
    with transaction.atomic(using=alias):
        return get_handle().erase_within(connections[alias], account_id(user))


def open_handle(settings: Settings, on_notice: Callable[[Notice], object] | None = None) -> Oblivio:
    if is_testing():
        _reset_before_the_test_database_goes(settings.database)
    return Oblivio(
        settings.policy,
        database_url=database_url(settings),
        state="memory" if is_testing() else None,
        real_in_tests=settings.real_in_tests,
        on_event=_hook(settings.on_event),
        before_erase=_hook(settings.before_erase),
        on_notice=on_notice or _log,
        stores={name: _connector(store) for name, store in settings.stores.items()},
        providers={name: _connector(one) for name, one in settings.providers.items()},
    )


def _log(notice: Notice) -> None:
    logger.info("%s", describe(notice))


def describe(notice: Notice) -> str:
    return " ".join(part for part in (notice.case, notice.what, notice.detail) if part)


def _load(setting: object) -> Any:
    try:
        return import_string(setting) if isinstance(setting, str) else setting
    except ImportError as error:
        raise ImproperlyConfigured(
            f"OBLIVIO names {setting!r}, which cannot be imported"
        ) from error


def _connector(setting: object) -> Any:
    loaded = _load(setting)
    return loaded() if isinstance(loaded, type) else loaded


def _hook(setting: object) -> Callable[[Any], object] | None:
    if (function := _load(setting)) is None:
        return None
    blocking = async_to_sync(function) if inspect.iscoroutinefunction(function) else function

    def run(argument: object) -> object:
        try:
            return blocking(argument)
        finally:
            # The thread ends here, and no request's end closes its connections.
            connections.close_all()

    return run


def _reset_before_the_test_database_goes(alias: str) -> None:
    """Postgres drops no database that the gate is connected to, and Django has no signal for it."""
    creation: Any = type(connections[alias].creation)
    destroy = creation.destroy_test_db
    if hasattr(destroy, "resets_oblivio"):
        return

    @functools.wraps(destroy)
    def reset_and_destroy(*args: Any, **kwargs: Any) -> Any:
        reset()
        return destroy(*args, **kwargs)

    vars(reset_and_destroy)["resets_oblivio"] = True
    creation.destroy_test_db = reset_and_destroy
