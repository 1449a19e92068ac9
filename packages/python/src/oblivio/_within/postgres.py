"""psycopg, psycopg2 and asyncpg."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any
from uuid import uuid4

from .._child import Message
from ..errors import UnsupportedConnectionError
from .driver import Driver, settled

_UNDOES = re.compile(r"(/\* oblivio \*/)?\s*ROLLBACK TO ")


class _Mark:
    """A setting that lasts as long as the transaction. A savepoint would use up subtransactions."""

    def __init__(self) -> None:
        token = uuid4().hex
        self.set = f"SET LOCAL oblivio.call = '{token}'"
        self._check = (
            f"SELECT CAST(CASE current_setting('oblivio.call', true) WHEN '{token}' THEN '1' "
            "ELSE 'the transaction ended during the call' END AS integer)"
        )
        self.is_set = False

    def check_before(self, sql: str) -> str | None:
        """A statement that fails in any other transaction. One that has failed takes none."""
        return self._check if self.is_set and not _UNDOES.match(sql) else None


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
    _kind = "Cursor"

    def __init__(self, connection: Any) -> None:
        self._module, self._connection = import_module("psycopg"), connection
        self.errors = (self._module.Error,)

    async def enter(self) -> None:
        module, connection = self._module, self._connection
        _ensure_text_is_decoded(connection.info.encoding)
        if connection.pgconn.pipeline_status:
            raise UnsupportedConnectionError("the connection is in pipeline mode; leave that first")
        self._cursor = getattr(module, self._kind)(connection, row_factory=module.rows.tuple_row)


class AsyncPsycopg(Psycopg):
    _kind = "AsyncCursor"

    async def enter(self) -> None:
        await super().enter()
        self._mark, status = _Mark(), self._connection.info.transaction_status.name
        if status != "INERROR" and not (status == "IDLE" and self._connection.autocommit):
            await super().change(self._mark.set)
            self._mark.is_set = True

    async def change(self, sql: str) -> int:
        if not (check := self._mark.check_before(sql)):
            return await super().change(sql)
        # As one message, since psycopg would let a waiting task's statement come between two.
        await super().change(f"{check}; {sql}")
        self._cursor.nextset()
        return max(int(self._cursor.rowcount), 0)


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
        self._has_failed, self._mark = module.InFailedSQLTransactionError, _Mark()

    async def enter(self) -> None:
        # The first statement says so, if the transaction has failed.
        with suppress(self._has_failed):
            if self._connection.is_in_transaction():
                await self._connection.execute(self._mark.set)
                self._mark.is_set = True

    async def _check(self, sql: str) -> None:
        """asyncpg has no queue, so no other task's statement can end before `sql` is sent."""
        if check := self._mark.check_before(sql):
            await self._connection.execute(check)

    async def rows(self, sql: str) -> Iterable[Sequence[object]]:
        await self._check(sql)
        # Unnamed, or it would outlast the call, with the person's values in its text.
        statement = await self._connection.prepare(sql, name="")
        rows: Iterable[Sequence[object]] = await statement.fetch()
        return rows

    async def change(self, sql: str) -> int:
        await self._check(sql)
        count = (await self._connection.execute(sql)).rpartition(" ")[2]
        return int(count) if count.isdigit() else 0

    def refusal(self, error: Any) -> Message | None:
        if not getattr(error, "severity", None):
            return None
        routine = error.server_source_function
        return {"code": error.sqlstate, "message": error.message, "routine": routine}
