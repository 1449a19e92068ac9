"""The handle for asyncio."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Self, TypeVar

from ._calls.call import Awaiting, Call
from ._exchange import AsyncExchange
from ._handle import Handle
from ._whom import AccountId
from ._within.frameworks import in_this_task
from ._within.interruption import Interruption
from ._within.relay import erase_within
from .results import Report, Worked
from .results._reading import read

T = TypeVar("T")


async def _to_the_end(work: Coroutine[Any, Any, T], on_cancel: Callable[[], None]) -> T:
    """A cancellation is passed on to `on_cancel`, and raised only once the work has ended."""
    task = asyncio.create_task(work)
    cancelled = None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            if cancelled is None:
                on_cancel()
            cancelled = error
    if cancelled is None:
        return task.result()
    raise cancelled from (None if task.cancelled() else task.exception())


class AsyncOblivio(Handle, Awaiting):
    """As `Oblivio`, with coroutines. A call that is cancelled may still take effect."""

    async def erase_within(self, connection: object, id: AccountId) -> Report:
        """Erases an account in the connection's transaction, which you then commit or roll back.

        It takes a connection of psycopg, asyncpg, aiosqlite or aiomysql, or an `AsyncConnection` or
        `AsyncSession` of SQLAlchemy. If it raises or is cancelled, the transaction is as it was,
        unless the error is `TransactionLostError`.
        """
        self._hook_loop.loop = asyncio.get_running_loop()
        # Some drivers close a connection whose statement is cancelled, so each runs to its end.
        interruption, connection = Interruption(asyncio.CancelledError), in_this_task(connection)
        work = erase_within(self._supervisor, AsyncExchange, connection, id, interruption)
        return await _to_the_end(work, interruption.ask)

    async def work(self, stop: asyncio.Event | None = None) -> Worked:
        """Runs the worker until `stop` is set. Cancelling too ends it after the batch in hand."""
        self._hook_loop.loop = asyncio.get_running_loop()
        with AsyncExchange(self._supervisor.child(), "work", {}) as exchange:
            waiting = asyncio.create_task((stop or asyncio.Event()).wait())
            # Also when it is cancelled, so that the worker ends however this call does.
            waiting.add_done_callback(lambda _: exchange.stop())
            try:
                return read(Worked, (await _to_the_end(exchange.next(), exchange.stop))["result"])
            finally:
                waiting.cancel()

    async def close(self) -> None:
        """Ends the binary. That also happens when the handle is collected, and at exit."""
        await asyncio.to_thread(self._supervisor.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _make(self, call: Call[T]) -> T:
        self._hook_loop.loop = asyncio.get_running_loop()
        return await self._ask(call, AsyncExchange)
