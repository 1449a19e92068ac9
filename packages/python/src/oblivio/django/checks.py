"""System checks: the settings, and the policy against the schema."""

import contextlib
import os
from collections.abc import Iterator

from django.apps import apps
from django.conf import settings as project
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connections, router
from django.urls import NoReverseMatch, reverse
from django.utils.module_loading import import_string

from .. import errors
from ..results import Checked
from ._database import IN_MEMORY, database_url
from ._handle import open_handle
from ._policy import disagreements
from ._settings import Settings, is_before_setup, read_settings

_GATE = "oblivio.django.middleware.GateMiddleware"
_AUTHENTICATION = "django.contrib.auth.middleware.AuthenticationMiddleware"
_BACKEND = "django.contrib.auth.backends.AllowAllUsersModelBackend"


def check_settings(**_: object) -> list[checks.CheckMessage]:
    return list(_mistakes())


def _mistakes() -> Iterator[checks.CheckMessage]:
    try:
        database_url(read_settings())
    except ImproperlyConfigured as error:
        yield checks.Error(str(error), id="oblivio.E001")
    gate, users = (_position(kind, project.MIDDLEWARE) for kind in (_GATE, _AUTHENTICATION))
    if gate is not None and (users is None or gate < users):
        yield checks.Error(f"{_GATE} must come after {_AUTHENTICATION}", id="oblivio.E002")
    if _has_views() and _position(_BACKEND, project.AUTHENTICATION_BACKENDS) is None:
        yield checks.Warning(
            "A user whose deletion is pending cannot give their password to undo it",
            hint="Use oblivio.django.backends.PasswordBackend in the place of ModelBackend.",
            id="oblivio.W001",
        )


def _position(base: str, paths: list[str]) -> int | None:
    """Where the list has that class, or one that extends it."""
    for position, path in enumerate(paths):
        try:
            kind = import_string(path)
        except ImportError:
            continue
        if isinstance(kind, type) and issubclass(kind, import_string(base)):
            return position
    return None


def _has_views() -> bool:
    try:
        return hasattr(project, "ROOT_URLCONF") and bool(reverse("oblivio:standing"))
    except NoReverseMatch:
        return False


def check_policy(databases: object = None, **_: object) -> list[checks.CheckMessage]:
    """What keeps it from looking must not stop `migrate`, or a build with no database."""
    try:
        settings = read_settings()
        if database_url(settings) == IN_MEMORY:
            return []
    except ImproperlyConfigured:
        return []
    if not os.path.exists(settings.policy):
        # `migrate` names its database, and `check` does so only with `--database`.
        return [_no_policy(settings, may_be_migrating=bool(databases))]
    try:
        if not _is_migrated(settings.database):
            why = "The policy is not checked until the database is migrated"
            return [checks.Info(why, id="oblivio.I001")]
        with open_handle(settings) as handle:
            found = _messages(settings, handle.check(offline=True))
        return [*found, *(checks.Error(why, id="oblivio.E004") for why in disagreements(settings))]
    except ImproperlyConfigured as error:
        return [checks.Error(str(error), id="oblivio.E001")]
    except errors.PolicyError as error:
        if error.checked:
            return _messages(settings, error.checked)
        return [checks.Error(str(error), id="oblivio.E003")]
    except (errors.Error, DatabaseError) as error:
        return [checks.Warning(f"The policy could not be checked: {error}", id="oblivio.W003")]


def _no_policy(settings: Settings, may_be_migrating: bool) -> checks.CheckMessage:
    """An error where it keeps users out, once nothing else stands in the way of a draft."""
    hint = "Draft it with `manage.py oblivio init`, or set OBLIVIO's POLICY."
    missing = f"{settings.policy} does not exist"
    if is_before_setup(settings):
        why = f"{missing}, so the gate is off. Without DEBUG, it would answer 503"
        return checks.Warning(why, hint, id="oblivio.W002")
    why = f"{missing}, so the gate and the pages answer 503"
    with contextlib.suppress(DatabaseError):
        if not may_be_migrating and _is_migrated(settings.database):
            return checks.Error(why, hint, id="oblivio.E005")
    return checks.Warning(why, hint, id="oblivio.W002")


def _is_migrated(alias: str) -> bool:
    # This module is imported while the apps load, and the executor needs them all.
    from django.db.migrations.executor import MigrationExecutor

    connection = connections[alias]
    # Connecting would create the file.
    name = str(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and not (name.startswith("file:") or os.path.exists(name)):
        return False
    was_open = connection.connection is not None
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return False
        # Those of apps without migrations, which `migrate --run-syncdb` is yet to make.
        tables = set(connection.introspection.table_names())
        return all(
            model._meta.db_table in tables
            for model in apps.get_models()
            if model._meta.app_label in executor.loader.unmigrated_apps
            and model._meta.can_migrate(connection)
            and router.allow_migrate_model(alias, model)
        ) and bool(tables)
    finally:
        if not was_open:
            connection.close()


def _messages(settings: Settings, checked: Checked) -> list[checks.CheckMessage]:
    return [
        checks.CheckMessage(
            checks.WARNING if finding.severity == "warning" else checks.ERROR,
            finding.message,
            hint=finding.help or None,
            obj=f"{settings.policy}:{finding.line}",
            id=f"oblivio.{finding.code}",
        )
        for finding in checked.findings
    ]
