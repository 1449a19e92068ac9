"""Writes an entry of `DATABASES` as a URL."""

import json
import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.db import connections

from ._settings import Settings, is_testing

IN_MEMORY = ":memory:"

_real_names: dict[str, str] = {}

# What decides neither where to connect nor how securely. The binary judges every other option, and
# refuses one that it cannot honour.
_DRIVERS_OWN = {
    "application_name", "assume_role", "autocommit", "charset", "client_encoding", "client_flag",
    "collation", "compress", "context", "conv", "cursor_factory", "cursorclass",
    "fallback_application_name", "init_command", "isolation_level", "keepalives",
    "keepalives_count", "keepalives_idle", "keepalives_interval", "local_infile",
    "multi_statements", "pool", "prepare_threshold", "read_timeout", "server_side_binding",
    "sql_mode", "tcp_user_timeout", "use_unicode", "write_timeout",
}  # fmt: skip


def database_url(settings: Settings) -> str:
    connection = connections[settings.database]
    if not is_testing():
        return settings.database_url or url_of(connection.vendor, connection.settings_dict)
    # Django makes no test database if no test needs one, and the settings then name the real one.
    name = str(connection.settings_dict["NAME"])
    if name == _real_names.get(settings.database, name):
        return IN_MEMORY
    return url_of(connection.vendor, connection.settings_dict)


def note_real_names() -> None:
    """For when the apps load, before a test run has put its own names in the settings."""
    for alias, database in connections.settings.items():
        _real_names.setdefault(alias, str(database["NAME"]))


def is_out_of_reach(settings: Settings) -> bool:
    """Whether this is a test whose rows only `erase_within` sees, so no deletion is pending."""
    if not is_testing():
        return False
    blocks = connections[settings.database].atomic_blocks
    is_in_test_case = any(getattr(block, "_from_testcase", False) for block in blocks)
    return is_in_test_case or database_url(settings) == IN_MEMORY


def url_of(vendor: str, database: Mapping[str, Any]) -> str:
    if vendor == "sqlite":
        return _sqlite(str(database["NAME"]))
    options = {
        name: value
        for name, value in database.get("OPTIONS", {}).items()
        if name not in _DRIVERS_OWN and value is not None
    }
    if vendor == "postgresql":
        return _server("postgres", database, options, socket="host")
    if vendor == "mysql":
        return _mysql(database, options)
    raise ImproperlyConfigured(f"Oblivio works on SQLite, Postgres and MySQL, and not on {vendor}")


def _sqlite(name: str) -> str:
    if name in (IN_MEMORY, f"file:{IN_MEMORY}") or "mode=memory" in name:
        return IN_MEMORY
    return os.path.abspath(unquote(urlsplit(name).path) if name.startswith("file:") else name)


def _mysql(database: Mapping[str, Any], options: dict[str, Any]) -> str:
    if "read_default_file" in options:
        raise ImproperlyConfigured(
            "Oblivio reads no MySQL option file; set OBLIVIO's DATABASE_URL to the database's URL"
        )
    # For MySQL, Django lets an option replace the setting.
    names = {"host": "HOST", "unix_socket": "HOST", "port": "PORT", "user": "USER"}
    names |= {"password": "PASSWORD", "passwd": "PASSWORD", "database": "NAME", "db": "NAME"}
    replaced = {key: options.pop(name) for name, key in names.items() if name in options}
    if isinstance(options.get("ssl"), Mapping):
        tls = options.pop("ssl")
        files = {f"ssl-{name}": tls[name] for name in ("ca", "cert", "key") if tls.get(name)}
        options |= files or ({"ssl": True} if tls and "ssl_mode" not in options else {})
        if tls.get("check_hostname"):
            options.setdefault("ssl_mode", "verify_identity")
    return _server("mysql", {**database, **replaced}, options, socket="socket")


def _server(scheme: str, database: Mapping[str, Any], options: dict[str, Any], socket: str) -> str:
    user, password, host, port, name = (
        str(database.get(key) or "") for key in ("USER", "PASSWORD", "HOST", "PORT", "NAME")
    )
    if host.startswith("/") or "," in host + port:
        options = {**options, socket: host, **({"port": port} if port else {})}
        host = port = ""
    elif ":" in host:
        host = f"[{host}]"
    if scheme == "mysql":
        host = host or "localhost"
    elif port and not host:
        options, port = {**options, "port": port}, ""
    login = quote(user, safe="") + (f":{quote(password, safe='')}" if password else "")
    address = (f"{login}@" if login else "") + host + (f":{port}" if port else "")
    plain = {key: json.dumps(it) if isinstance(it, bool) else it for key, it in options.items()}
    query = f"?{urlencode(plain, quote_via=quote)}" if options else ""
    return f"{scheme}://{address}/{quote(name, safe='')}{query}"
