"""One call in progress, and the two ways to wait for it.

What is done with a call is written once, as coroutines. With a `BlockingExchange` and a blocking
driver they never suspend, so `run_now` can run them with no event loop.
"""

import asyncio
import contextlib
import queue
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import Any, Self, TypeVar

from ._child import Child, Message
from .errors import Error, TimedOutError, _from_json

T = TypeVar("T")

# On Windows, Ctrl-C does not end a wait that has no limit.
_SLICE_SECONDS = 0.5


def run_now(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as end:
        value: T = end.value
        return value
    coroutine.close()
    raise RuntimeError("a blocking call tried to suspend")


class Exchange(ABC):
    def __init__(self, child: Child, name: str, args: Message) -> None:
        self._child = child
        self._question: int | None = None
        self._id = child.begin(name, args, self._deliver)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.forget(self._id)
        if self._question is not None:
            self._child.refuse(self._question)

    def _deliver(self, message: Message | Error) -> None:
        # Noted as it arrives, so that it is refused even if the caller never takes it.
        if not isinstance(message, Error):
            self._question = message.get("ask")
        self.put(message)

    @abstractmethod
    def put(self, message: Message | Error) -> None:
        """May be called from any thread."""

    @abstractmethod
    async def _get(self, timeout: float | None) -> Message | Error | None: ...

    async def next(self, timeout: float | None = None) -> Message:
        """A statement to run, or the line that has the result."""
        message = await self._get(timeout)
        if message is None:
            raise TimedOutError(f"the call gave no result within {timeout:g} seconds")
        if isinstance(message, Error):
            raise message
        if "error" in message:
            raise _from_json(message["error"])
        return message

    def answer(self, answer: Message) -> None:
        question, self._question = self._question, None
        if question is not None:
            self._child.answer(question, answer)

    def stop(self) -> None:
        self._child.stop(self._id)


class BlockingExchange(Exchange):
    def __init__(self, child: Child, name: str, args: Message) -> None:
        # The one queue that a signal handler may use.
        self._inbox: queue.SimpleQueue[Message | Error] = queue.SimpleQueue()
        super().__init__(child, name, args)

    def put(self, message: Message | Error) -> None:
        self._inbox.put(message)

    async def _get(self, timeout: float | None) -> Message | Error | None:
        while True:
            try:
                return self._inbox.get(timeout=_SLICE_SECONDS if timeout is None else timeout)
            except queue.Empty:
                if timeout is not None:
                    return None


class AsyncExchange(Exchange):
    def __init__(self, child: Child, name: str, args: Message) -> None:
        self._loop = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[Message | Error] = asyncio.Queue()
        super().__init__(child, name, args)

    def put(self, message: Message | Error) -> None:
        # The loop may have closed.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, message)

    async def _get(self, timeout: float | None) -> Message | Error | None:
        try:
            async with asyncio.timeout(timeout):
                return await self._inbox.get()
        except TimeoutError:
            return None
