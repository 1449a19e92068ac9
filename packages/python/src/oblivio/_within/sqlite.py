"""sqlite3 and aiosqlite."""

import sqlite3
from collections.abc import Coroutine, Iterable, Sequence
from contextlib import closing
from typing import Any, TypeVar

from .._child import Message
from .._exchange import run_now
from .driver import MARK, Driver

T = TypeVar("T")


def _text(stored: bytes) -> str | bytes:
    """SQLite stores any bytes as text."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


class Sqlite(Driver):
    database = "sqlite"
    errors: tuple[type[Exception], ...] = (sqlite3.Error,)

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._has_begun = False

    async def enter(self) -> None:
        connection = self._connection
        self._cursor = connection.cursor()
        self._cursor.row_factory = None
        # By default the module begins a transaction at the first write, and a savepoint is none.
        is_implicit = connection.isolation_level is not None
        is_implicit &= getattr(connection, "autocommit", None) is not True
        if is_implicit and not connection.in_transaction:
            self._cursor.execute(f"BEGIN {connection.isolation_level}")
            self._has_begun = True

    async def leave(self, has_erased: bool) -> None:
        # Or a refusal would leave the database locked by a transaction that the caller never began.
        if self._has_begun and not has_erased and self._connection.in_transaction:
            self._cursor.execute("ROLLBACK")
        self._cursor.close()

    async def rows(self, sql: str) -> Iterable[Sequence[object]]:
        connection = self._connection
        own_factory, connection.text_factory = connection.text_factory, _text
        try:
            self._cursor.execute(sql)
            rows: Iterable[Sequence[object]] = self._cursor.fetchall()
            return rows
        finally:
            connection.text_factory = own_factory

    async def change(self, sql: str) -> int:
        before = self._connection.total_changes
        self._cursor.execute(sql)
        if self._connection.total_changes == before:
            return 0
        # The total includes cascades, and `rowcount` misses a statement that begins with `WITH`.
        self._cursor.execute("SELECT changes()")
        return int(self._cursor.fetchall()[0][0])

    def refusal(self, error: Any) -> Message | None:
        code = getattr(error, "sqlite_errorcode", None)
        return None if code is None else {"code": str(code), "message": str(error)}


class Aiosqlite(Sqlite):
    """Takes each step on aiosqlite's thread as one job, so that nothing comes after its check."""

    # The second is its error for a closed connection.
    errors = (sqlite3.Error, ValueError)

    def __init__(self, connection: Any) -> None:
        super().__init__(None)
        self._outer, self._is_marked = connection, False

    async def enter(self) -> None:
        async def enter() -> None:
            self._connection = self._outer._conn
            await Sqlite.enter(self)
            self._is_marked = self._connection.in_transaction

        await self._marked(enter())

    async def leave(self, has_erased: bool) -> None:
        await self._marked(super().leave(has_erased))

    async def rows(self, sql: str) -> Iterable[Sequence[object]]:
        return await self._marked(super().rows(sql))

    async def change(self, sql: str) -> int:
        return await self._marked(super().change(sql))

    async def _marked(self, step: Coroutine[Any, Any, T]) -> T:
        def job() -> T:
            if self._is_marked:
                self._connection.execute(f"RELEASE {MARK}")
            try:
                return run_now(step)
            finally:
                if self._is_marked and self._connection.in_transaction:
                    self._connection.execute(MARK)

        with closing(step):
            result: T = await self._outer._execute(job)
            return result
