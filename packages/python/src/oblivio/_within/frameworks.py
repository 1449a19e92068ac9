"""Finds the driver under a connection, and keeps the framework on top of it in step."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ..errors import InputError, UnsupportedConnectionError
from .driver import Driver, lineage, settled
from .mysql import Aiomysql, Mysql
from .postgres import Asyncpg, AsyncPsycopg, Psycopg, Psycopg2
from .unseen import note_erasure

_BROKEN = "the transaction has failed already; roll it back first"


@dataclass
class Joined:
    driver: Driver
    on_erased: Callable[[], object] = lambda: None
    on_lost: Callable[[], object] = lambda: None
    on_found: Callable[[str], object] = lambda id: None


def _sqlite(connection: object, is_async: bool = False) -> Driver:
    # Some builds of Python have no sqlite3.
    from .sqlite import Aiosqlite, Sqlite

    return (Aiosqlite if is_async else Sqlite)(connection)


_BLOCKING: dict[str, Callable[[Any], Driver]] = {
    "sqlite3.Connection": _sqlite,
    "psycopg.Connection": Psycopg,
    "psycopg2.connection": Psycopg2,
    "pymysql.Connection": lambda connection: Mysql(connection, "pymysql"),
    "MySQLdb.Connection": lambda connection: Mysql(connection, "MySQLdb"),
}
_AWAITING: dict[str, Callable[[Any], Driver]] = {
    "aiosqlite.Connection": lambda connection: _sqlite(connection, is_async=True),
    "psycopg.AsyncConnection": AsyncPsycopg,
    "asyncpg.Connection": Asyncpg,
    "asyncpg.PoolConnectionProxy": Asyncpg,
    "aiomysql.Connection": lambda connection: Aiomysql(connection, "aiomysql"),
}
_DJANGO = {"django.BaseDatabaseWrapper", "django.ConnectionProxy"}
_SESSIONS = {"sqlalchemy.Session", "sqlalchemy.AsyncSession"}
_ALL_BLOCKING = {*_BLOCKING, *_DJANGO, "sqlalchemy.Session", "sqlalchemy.Connection"}
_ALL_AWAITING = {*_AWAITING, "sqlalchemy.AsyncSession", "sqlalchemy.AsyncConnection"}


def in_this_task(connection: Any) -> object:
    """The session that a scoped one stands for, here and now."""
    is_scoped = lineage(connection) & {
        "sqlalchemy.scoped_session",
        "sqlalchemy.async_scoped_session",
    }
    return connection() if is_scoped else connection


async def join(connection: Any, is_async: bool) -> Joined:
    connection = in_this_task(connection)
    kinds = lineage(connection)
    if kinds & (_ALL_BLOCKING if is_async else _ALL_AWAITING):
        needed = "Oblivio, in a thread" if is_async else "AsyncOblivio"
        raise UnsupportedConnectionError(f"a {_name(connection)} needs oblivio.{needed}")
    if kinds & _DJANGO:
        return _django(connection)
    if kinds & _SESSIONS:
        return await _session(connection, is_async)
    if kinds & {"sqlalchemy.Connection", "sqlalchemy.AsyncConnection"}:
        return await _sqlalchemy(connection, is_async)
    return Joined(_driver(connection, is_async))


def _name(connection: object) -> str:
    return f"{type(connection).__module__}.{type(connection).__name__}"


def _driver(connection: object, is_async: bool) -> Driver:
    drivers = _AWAITING if is_async else _BLOCKING
    for kind in lineage(connection):
        if kind in drivers:
            return drivers[kind](connection)
    packages = ", ".join(dict.fromkeys(kind.partition(".")[0] for kind in drivers))
    raise UnsupportedConnectionError(
        f"erase_within cannot use a {_name(connection)}; pass the connection that has your "
        f"transaction, and not a pool, an engine or a cursor. Its driver must be one of {packages}"
    )


def _django(connection: Any) -> Joined:
    connection.validate_thread_sharing()
    if connection.needs_rollback:
        raise InputError(_BROKEN)
    connection.ensure_connection()
    if connection.get_autocommit():
        raise InputError("the connection has no transaction open; use `transaction.atomic()`")

    def on_lost() -> None:
        # Or Django would go on, and commit what follows without what came before.
        if connection.in_atomic_block:
            connection.set_rollback(True)

    driver = _driver(connection.connection, is_async=False)
    return Joined(driver, on_lost=on_lost, on_found=lambda id: note_erasure(connection, id))


async def _session(session: Any, is_async: bool) -> Joined:
    if not session.is_active:
        raise InputError(_BROKEN)
    try:
        connection = await settled(session.connection())
    except import_module("sqlalchemy.exc").UnboundExecutionError:
        raise UnsupportedConnectionError(
            "the session has no single database; flush it, and pass "
            '`session.connection(bind_arguments={"mapper": User})`'
        ) from None
    # A row that is only in the session would be missed now, and written after the erasure.
    await settled(session.flush())
    joined = await _sqlalchemy(connection, is_async)
    joined.on_erased = session.expire_all
    return joined


async def _sqlalchemy(connection: Any, is_async: bool) -> Joined:
    blocking = connection.sync_connection if is_async else connection
    if blocking is None or blocking.closed:
        raise InputError("the connection is not open")
    transaction = blocking.get_transaction()
    if blocking.invalidated or (transaction and not transaction.is_active):
        raise InputError(_BROKEN)
    # SQLAlchemy commits only a transaction that it knows of.
    if transaction is None:
        await settled(connection.begin())
    driver = _driver(blocking.connection.driver_connection, is_async)
    # For asyncpg, it sends BEGIN only with the first statement of its own.
    if isinstance(driver, Asyncpg):
        await connection.exec_driver_sql("SELECT 1")
    return Joined(driver)
