"""sqlite3 and aiosqlite."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from .._child import Message
from .driver import Driver, settled


def _text(stored: bytes) -> str | bytes:
    """SQLite stores any bytes as text."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


class Sqlite(Driver):
    database = "sqlite"
    errors = (sqlite3.Error,)

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._has_begun = False

    async def enter(self) -> None:
        connection = self._connection
        self._cursor = await settled(connection.cursor())
        self._cursor.row_factory = None
        # By default the module begins a transaction at the first write, and a savepoint is none.
        is_implicit = connection.isolation_level is not None
        is_implicit &= getattr(connection, "autocommit", None) is not True
        if is_implicit and not connection.in_transaction:
            await settled(self._cursor.execute(f"BEGIN {connection.isolation_level}"))
            self._has_begun = True

    async def leave(self, has_erased: bool) -> None:
        # Or a refusal would leave the database locked by a transaction that the caller never began.
        if self._has_begun and not has_erased and self._connection.in_transaction:
            await settled(self._cursor.execute("ROLLBACK"))
        await settled(self._cursor.close())

    async def rows(self, sql: str) -> Iterable[Sequence[object]]:
        connection = self._connection
        own_factory, connection.text_factory = connection.text_factory, _text
        try:
            await settled(self._cursor.execute(sql))
            rows: Iterable[Sequence[object]] = await settled(self._cursor.fetchall())
            return rows
        finally:
            connection.text_factory = own_factory

    async def change(self, sql: str) -> int:
        before = self._connection.total_changes
        await settled(self._cursor.execute(sql))
        if self._connection.total_changes == before:
            return 0
        # The total includes cascades, and `rowcount` misses a statement that begins with `WITH`.
        await settled(self._cursor.execute("SELECT changes()"))
        return int((await settled(self._cursor.fetchall()))[0][0])

    def refusal(self, error: Any) -> Message | None:
        code = getattr(error, "sqlite_errorcode", None)
        return None if code is None else {"code": str(code), "message": str(error)}
