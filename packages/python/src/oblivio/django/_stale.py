"""Keeps a copy of a user that was read before their erasure from being saved back.

The guard is a condition in the UPDATE that `save` sends anyway. So it costs no query, and holds for
a save that waits for the erasure's lock. A `pre_save` receiver would look before that wait.
"""

import functools
import os
from dataclasses import dataclass
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ImproperlyConfigured
from django.db import connections, models
from django.db.models import Q

from .._within.unseen import has_erased
from ..errors import ErasedUserError, Error, NotFoundError
from ._database import IN_MEMORY, database_url
from ._handle import account_id, get_handle
from ._policy import read_section
from ._settings import Settings, read_settings


@dataclass(frozen=True)
class _Signs:
    """What the policy says of the row of an erased user. Fields are by `attname`."""

    overwritten: tuple[str, ...] = ()
    tombstone: Q | None = None
    """Every tombstone meets it, and so may a live user's row."""
    created: str | None = None


def guard_saves() -> None:
    """Proxies and subclasses inherit the guard. The models of migrations do not."""
    model: Any = get_user_model()._meta.concrete_model
    update, save_base = model._do_update, model.save_base
    if hasattr(update, "is_guarded"):
        return

    @functools.wraps(update)
    def guarded_update(
        user: Any, rows: Any, using: str, pk: object, *args: Any, **more: Any
    ) -> Any:
        def run(rows: Any) -> Any:
            return update(user, rows, using, pk, *args, **more)

        # An object that was never read, as from a fixture, is no copy of anyone.
        if user._state.adding or rows.model is not model:
            return run(rows)
        settings = read_settings()
        if using != settings.database or (signs := _signs(settings, model)) is None:
            return run(rows)
        if updated := run(_unsuspicious(rows, user, signs)):
            return updated
        if _would_bring_back(user, rows.filter(pk=pk), signs):
            _refuse_if_erased(user, settings)
        return run(rows)

    @functools.wraps(save_base)
    def guarded_save_base(user: Any, *args: Any, **more: Any) -> Any:
        try:
            return save_base(user, *args, **more)
        except ErasedUserError as error:
            # Django takes it for a failed statement. A caller that caught it would then lose the
            # transaction, and the erasure with it.
            connection: Any = connections[read_settings().database]
            if connection.rollback_exc is error:
                connection.needs_rollback, connection.rollback_exc = False, None
            raise

    vars(guarded_update)["is_guarded"] = True
    model._do_update, model.save_base = guarded_update, guarded_save_base


def _signs(settings: Settings, model: Any) -> _Signs | None:
    """None if there is no policy, and so no erasure."""
    try:
        file = os.stat(settings.policy)
    except OSError:
        return None
    return _read_signs(os.fspath(settings.policy), (file.st_mtime_ns, file.st_size), model)


@functools.lru_cache(maxsize=1)
def _read_signs(policy: str, _version: object, model: Any) -> _Signs:
    try:
        subject = read_section(Settings(policy=policy), "subject")
    except ImproperlyConfigured:
        return _Signs()
    fields = {field.column.lower(): field for field in model._meta.local_concrete_fields}
    written = {**dict.fromkeys(subject.get("clear", ())), **subject.get("set", {})}
    overwritten, tombstone = [], Q(pk__isnull=False)
    for name, value in written.items():
        column, has_path, _ = name.lower().partition("$")
        if field := fields.get(column):
            overwritten.append(field.attname)
            tombstone &= Q() if has_path else _holding(field, value)
    created = fields.get(str(subject.get("created")).lower())
    return _Signs(
        tuple(overwritten), tombstone if overwritten else None, created and created.attname
    )


def _holding(field: Any, value: object) -> Q:
    """The rows to which the policy may have written this value. In doubt, all of them."""
    name = field.attname
    if value is None:
        return Q(**{f"{name}__isnull": True})
    # Another package's field may change a value on its way, as by encrypting it.
    if not type(field).__module__.startswith("django."):
        return Q()
    if isinstance(value, str) and isinstance(field, models.CharField | models.TextField):
        if "{unique}" not in value:
            return Q(**{name: value})
        start, *_, end = value.split("{unique}")
        return Q(**{f"{name}__startswith": start, f"{name}__endswith": end})
    if isinstance(field, models.BooleanField) and value in (False, True):
        return Q(**{name: bool(value)})
    if isinstance(field, models.IntegerField) and isinstance(value, int):
        return Q(**{name: value})
    return Q()


def _unsuspicious(rows: Any, user: Any, signs: _Signs) -> Any:
    if signs.tombstone is not None:
        rows = rows.exclude(signs.tombstone)
    if signs.created and signs.created in vars(user):
        rows = rows.filter(**{signs.created: vars(user)[signs.created]})
    return rows


def _would_bring_back(user: Any, row: Any, signs: _Signs) -> bool:
    """Whether the row is gone, would lose a tombstone's value, or is another person's."""
    if connections[row.db].in_atomic_block:
        # As the UPDATE saw it, and not as a snapshot has it.
        row = row.select_for_update()
    if (now := row.values().order_by("pk").first()) is None:
        return True

    def differs(*names: str | None) -> bool:
        return any(name in now and vars(user).get(name, now[name]) != now[name] for name in names)

    if differs(signs.created) and differs("password", user.USERNAME_FIELD):
        return True
    return differs(*signs.overwritten) and row.filter(signs.tombstone).exists()


def _refuse_if_erased(user: Any, settings: Settings) -> None:
    try:
        is_erased = _was_erased(account_id(user), settings)
    except Error as error:
        why = f"this user's row is as an erasure leaves it, and Oblivio cannot tell more: {error}"
        raise ErasedUserError(why) from error
    if is_erased:
        raise ErasedUserError(
            "this user was erased after this object was read, and saving it would bring them back"
        )


def _was_erased(id: str, settings: Settings) -> bool:
    """Whether an account with this id was, even if another has the id now."""
    if has_erased(connections[settings.database], id):
        return True
    if database_url(settings) == IN_MEMORY:
        return False
    handle, timeout = get_handle(), settings.gate_timeout
    if handle.gate(id, None, timeout=timeout).refusal == "erased":
        return True
    try:
        # A request stays pending until the worker has seen the commit of `erase_within`.
        return handle.standing(id, timeout=timeout).account in ("leaving", "erased")
    except NotFoundError:
        return False
