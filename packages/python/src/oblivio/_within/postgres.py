"""psycopg, psycopg2 and asyncpg."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from .._child import Message
from ..errors import UnsupportedConnectionError
from .driver import Driver, settled


def _ensure_text_is_decoded(encoding: str) -> None:
    if encoding.replace("_", "").upper() in ("ASCII", "SQLASCII"):
        raise UnsupportedConnectionError(
            "the connection's encoding is SQL_ASCII; connect with client_encoding=utf8"
        )


class _Libpq(Driver):
    database = "postgres"
    _cursor: Any
    _options: dict[str, object] = {}

    async def leave(self, has_erased: bool) -> None:
        await settled(self._cursor.close())

    async def rows(self, sql: str) -> Iterable[Sequence[object]]:
        await self.change(sql)
        rows: Iterable[Sequence[object]] = await settled(self._cursor.fetchall())
        return rows

    async def change(self, sql: str) -> int:
        # With no parameters, `%` means nothing.
        await settled(self._cursor.execute(sql, **self._options))
        return max(int(self._cursor.rowcount), 0)

    def refusal(self, error: Any) -> Message | None:
        found = error.diag
        if not found.sqlstate:
            return None
        message = found.message_primary or ""
        return {"code": found.sqlstate, "message": message, "routine": found.source_function}


class Psycopg(_Libpq):
    # A prepared statement would outlast the call, with the person's values in its text.
    _options = {"prepare": False}

    def __init__(self, connection: Any) -> None:
        self._module, self._connection = import_module("psycopg"), connection
        self.errors = (self._module.Error,)

    async def enter(self) -> None:
        module, connection = self._module, self._connection
        _ensure_text_is_decoded(connection.info.encoding)
        if connection.pgconn.pipeline_status:
            raise UnsupportedConnectionError("the connection is in pipeline mode; leave that first")
        kind = (
            module.AsyncCursor if isinstance(connection, module.AsyncConnection) else module.Cursor
        )
        self._cursor = kind(connection, row_factory=module.rows.tuple_row)


class Psycopg2(_Libpq):
    def __init__(self, connection: Any) -> None:
        self._module, self._connection = import_module("psycopg2"), connection
        self.errors = (self._module.Error,)

    async def enter(self) -> None:
        _ensure_text_is_decoded(self._connection.encoding)
        self._cursor = self._connection.cursor(cursor_factory=self._module.extensions.cursor)


class Asyncpg(Driver):
    database = "postgres"

    def __init__(self, connection: Any) -> None:
        module, self._connection = import_module("asyncpg"), connection
        self.errors = (module.PostgresError, module.InterfaceError, ConnectionError)

    async def rows(self, sql: str) -> Iterable[Sequence[object]]:
        # Unnamed, or it would outlast the call, with the person's values in its text.
        statement = await self._connection.prepare(sql, name="")
        rows: Iterable[Sequence[object]] = await statement.fetch()
        return rows

    async def change(self, sql: str) -> int:
        count = (await self._connection.execute(sql)).rpartition(" ")[2]
        return int(count) if count.isdigit() else 0

    def refusal(self, error: Any) -> Message | None:
        if not getattr(error, "severity", None):
            return None
        routine = error.server_source_function
        return {"code": error.sqlstate, "message": error.message, "routine": routine}
