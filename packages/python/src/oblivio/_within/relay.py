"""Runs one erasure's statements, and ends its savepoint whatever becomes of the binary."""

import contextlib
from uuid import UUID

from .._child import Message
from .._exchange import AsyncExchange, BlockingExchange, Exchange
from .._supervisor import Supervisor
from .._whom import AccountId, account
from ..errors import Error, FailedError, TransactionLostError
from ..results import Report
from ..results._reading import read
from .driver import Driver
from .frameworks import Joined, join
from .interruption import Interruption

_RELEASE = "RELEASE SAVEPOINT oblivio"
_UNDO = "ROLLBACK TO SAVEPOINT oblivio"


async def erase_within(
    supervisor: Supervisor,
    kind: type[BlockingExchange | AsyncExchange],
    connection: object,
    id: AccountId,
    interruption: Interruption,
) -> Report:
    # Where there is no UUID type, Django and SQLAlchemy store one without its hyphens.
    spellings = [account(id), id.hex] if isinstance(id, UUID) else [account(id)]
    joined = await join(connection, is_async=kind is AsyncExchange)
    driver, report = joined.driver, None
    try:
        await driver.enter()
    except driver.errors as error:
        why = type(error).__name__
        raise FailedError(f"the connection is closed, busy or another thread's ({why})") from None
    try:
        for spelling in spellings:
            args = {"id": spelling, "database": driver.database}
            with kind(supervisor.child(), "erase_within", args) as exchange:
                report = await _Relay(joined, exchange, interruption).run()
            if report.found:
                joined.on_found(spelling)
                break
    finally:
        with contextlib.suppress(*driver.errors):
            await driver.leave(has_erased=report is not None and report.found)
    assert report is not None
    joined.on_erased()
    return report


class _Relay:
    def __init__(self, joined: Joined, exchange: Exchange, interruption: Interruption) -> None:
        self._joined, self._exchange, self._interruption = joined, exchange, interruption
        self._has_savepoint = False
        interruption.wake = lambda: exchange.put({})

    async def run(self) -> Report:
        try:
            report = await self._serve()
        except BaseException as error:
            is_whole = await self._end(_UNDO, _RELEASE)
            if is_whole or not isinstance(error, Exception):
                raise
            raise _lost(str(error) if isinstance(error, Error) else type(error).__name__) from error
        if not await self._end(_RELEASE):
            raise _lost("the savepoint could not be released")
        return report

    async def _serve(self) -> Report:
        while True:
            self._interruption.check()
            message = await self._exchange.next()
            self._interruption.check()
            if "result" in message:
                return read(Report, message["result"])
            statement = message["args"]
            answer = await _run(self._joined.driver, statement["sql"], statement["returns_rows"])
            self._has_savepoint |= statement["joins"] and "result" in answer
            self._exchange.answer(answer)

    async def _end(self, *statements: str) -> bool:
        """False if the savepoint is gone, and the transaction with it."""
        for sql in statements if self._has_savepoint else ():
            if "error" in await _run(self._joined.driver, sql, returns_rows=False):
                self._joined.on_lost()
                return False
        return True


async def _run(driver: Driver, sql: str, returns_rows: bool) -> Message:
    """The driver's error goes no further than the binary, since it may quote the person's data."""
    try:
        if returns_rows:
            rows, cell = await driver.rows(sql), driver.cell
            return {"result": {"rows": [[cell(value) for value in row] for row in rows]}}
        return {"result": {"changed": await driver.change(sql)}}
    except driver.errors as error:
        return {"error": driver.refusal(error) or {"message": type(error).__name__}}
    except UnicodeError:
        return {"error": {"message": "the connection's encoding lacks a character"}}


def _lost(cause: str) -> TransactionLostError:
    return TransactionLostError(f"the whole transaction is lost, so roll it back: {cause}")
