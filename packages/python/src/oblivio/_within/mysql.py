"""PyMySQL, mysqlclient and aiomysql."""

import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from .._child import Message
from ..errors import UnsupportedConnectionError
from .driver import MARK, Driver, settled

# The numbers of the client library's own errors, such as a lost connection.
_CLIENT_ERRORS = range(2000, 3000)
_MATCHED = re.compile(r"Rows matched: (\d+)")


class Mysql(Driver):
    database = "mysql"

    def __init__(self, connection: Any, package: str) -> None:
        self._connection = connection
        self._kind = import_module(f"{package}.cursors").Cursor
        self.errors = (import_module(package).Error,)

    async def enter(self) -> None:
        # The server sends `?` for what the set lacks, and an edited cell would be stored so.
        if (found := self._connection.character_set_name()) != "utf8mb4":
            raise UnsupportedConnectionError(
                f"the connection's character set is {found}; connect with charset=utf8mb4"
            )
        self._cursor = await settled(self._connection.cursor(self._kind))

    async def leave(self, has_erased: bool) -> None:
        await settled(self._cursor.close())

    async def rows(self, sql: str) -> Iterable[Sequence[object]]:
        # With no parameters, `%` means nothing.
        await settled(self._cursor.execute(sql))
        rows: Iterable[Sequence[object]] = await settled(self._cursor.fetchall())
        return rows

    async def change(self, sql: str) -> int:
        await settled(self._cursor.execute(sql))
        # Without the flag FOUND_ROWS, `rowcount` leaves out a row that had its new values already.
        if hasattr(self._connection, "info"):
            said = self._connection.info()
        else:
            said = getattr(self._cursor._result, "message", None)
        matched = _MATCHED.search(str(said))
        return int(matched[1]) if matched else max(int(self._cursor.rowcount), 0)

    def refusal(self, error: Any) -> Message | None:
        match error.args:
            case (int(number), message, *_) if number > 0 and number not in _CLIENT_ERRORS:
                code = getattr(error, "sqlstate", None) or "HY000"
                return {"code": code, "number": number, "message": str(message)}
        return None


class Aiomysql(Mysql):
    """aiomysql has no queue, so no other task's statement can end between a check and its write."""

    async def enter(self) -> None:
        await super().enter()
        self._is_marked = self._connection.get_transaction_status()
        self._is_marked |= not self._connection.get_autocommit()
        if self._is_marked:
            await self._cursor.execute(MARK)

    async def change(self, sql: str) -> int:
        if not self._is_marked:
            return await super().change(sql)
        await self._cursor.execute(f"RELEASE {MARK}")
        try:
            return await super().change(sql)
        finally:
            await self._cursor.execute(MARK)
