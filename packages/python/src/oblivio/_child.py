"""One run of `oblivio rpc`: greets it, and leads each of its lines to the call that waits for it.

No method waits for the binary's answer, so threads and event loops can share it.
"""

import copy
import itertools
import json
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, TypeAlias

from ._hooks import Hooks
from ._process import Process
from ._version import __version__
from .errors import (
    BinaryError,
    ChildDiedError,
    ChildHungError,
    Error,
    InputError,
    VersionMismatchError,
    _from_json,
)

Message: TypeAlias = dict[str, Any]
Deliver: TypeAlias = Callable[[Message | Error], object]

_OPEN = 0
_TICK_SECONDS = 0.25
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().decode


def _line(message: Message) -> bytes:
    try:
        return f"{_encode(message)}\n".encode()
    except (TypeError, ValueError):
        pass
    # Raised out here, so that it has no context that holds the value.
    raise InputError("an argument has the wrong type, or is not valid Unicode")


class Child:
    def __init__(self, policy: str, opening: Message | None, hooks: Hooks, patience: float) -> None:
        """`opening` has the arguments of `open`, unless the calls need no policy."""
        self._opening = _line({"id": _OPEN, "call": "open", "args": opening}) if opening else None
        self.process = Process(policy)
        self.has_opened = False
        self.failure: Error | None = None
        self._hooks = hooks
        self._lock = threading.RLock()
        self._ids = itertools.count(_OPEN + 1)
        self._calls: dict[int, Deliver] = {}
        self._backlog: list[bytes] = []
        self._silent_ticks = 0
        self._ended = threading.Event()
        self._reports: SimpleQueue[tuple[str, Message] | None] = SimpleQueue()
        self._reporter = _start(self._report) if hooks.functions else None
        _start(self._read)
        _start(self._watch, patience)

    def begin(self, name: str, args: Message, deliver: Deliver) -> int:
        """`deliver` gets the call's statements, and then its last line or the binary's failure."""
        id = next(self._ids)
        line = _line({"id": id, "call": name, "args": args})
        with self._lock:
            if self.failure is not None:
                raise copy.copy(self.failure)
            self._calls[id] = deliver
        self._write_in_turn(line)
        return id

    def answer(self, question: int, answer: Message) -> None:
        try:
            line = _line({"answer": question, **answer})
        except InputError:
            line = _line({"answer": question, "error": {"message": "not JSON"}})
        self.process.write(line)

    def stop(self, call: int) -> None:
        self._write_in_turn(_line({"stop": call}))

    def forget(self, call: int) -> None:
        """Once this returns, nothing more is delivered, and the call's statements are refused."""
        with self._lock:
            self._calls.pop(call, None)

    def refuse(self, question: int) -> None:
        self.answer(question, {"error": {"message": "the caller has stopped waiting"}})

    def close(self) -> None:
        self._fail(ChildDiedError("the handle was closed during the call"))
        self.process.end()
        if self._reporter and self._reporter is not threading.current_thread():
            self._reporter.join(timeout=1)

    def _write_in_turn(self, line: bytes) -> None:
        with self._lock:
            if not self.has_opened:
                self._backlog.append(line)
                return
        self.process.write(line)

    def _fail(self, failure: Error) -> None:
        """The first failure stands."""
        with self._lock:
            if self.failure is None:
                self.failure = failure
            calls, self._calls = self._calls, {}
            for deliver in calls.values():
                # Each thread adds its own traceback.
                deliver(copy.copy(self.failure))
        self._ended.set()

    def _read(self) -> None:
        lines, binary = self.process.lines(), self.process.binary
        try:
            for number, line in enumerate(lines):
                self._silent_ticks = 0
                if number == 0:
                    self._greet(line)
                else:
                    self._route(_decode(line.decode()))
        except Error as error:
            self._fail(error)
        except (ValueError, LookupError, TypeError, OSError):
            self._fail(BinaryError(f"{binary} gave a line that is not of the protocol"))
        finally:
            lines.close()
            how = self.process.end()
            self._fail(ChildDiedError(f"{binary} ended {how}; its standard error may say why"))
            self._reports.put(None)

    def _greet(self, line: bytes) -> None:
        try:
            found = f"version {json.loads(line)['version']}"
        except (ValueError, LookupError, TypeError):
            found = "not Oblivio"
        if found != f"version {__version__}":
            raise VersionMismatchError(
                f"{self.process.binary} is {found}, and this package needs version {__version__}; "
                "unset OBLIVIO_BINARY, or install the package again"
            )
        if self._opening:
            self.process.write(self._opening)
        else:
            self._send_backlog()

    def _send_backlog(self) -> None:
        # Under the lock, so that no `stop` overtakes its call.
        with self._lock:
            self.has_opened = True
            self.process.write(b"".join(self._backlog))
            self._backlog.clear()

    def _route(self, message: Message) -> None:
        id = message.get("id")
        if "ask" in message and message["what"] != "sql":
            # A thread of its own, since a hook may take minutes, and may make calls itself.
            _start(self._run_hook, message)
        elif id == _OPEN:
            if "error" in message:
                raise _from_json(message["error"])
            self._send_backlog()
        elif id is not None:
            with self._lock:
                deliver = self._calls.get(id) if "ask" in message else self._calls.pop(id, None)
                if deliver:
                    deliver(message)
            if not deliver and "ask" in message:
                self.refuse(message["ask"])
        elif kind := next((kind for kind in ("notice", "progress") if kind in message), None):
            self._reports.put((f"on_{kind}", message[kind]))

    def _run_hook(self, question: Message) -> None:
        self.answer(question["ask"], self._hooks.answer(question["what"], question["args"]))

    def _report(self) -> None:
        while report := self._reports.get():
            self._hooks.answer(*report)

    def _watch(self, patience: float) -> None:
        # It counts ticks and not the time, which also passes in a debugger or a frozen container.
        while not self._ended.wait(_TICK_SECONDS):
            self._silent_ticks = self._silent_ticks + 1 if self._calls else 0
            if self._silent_ticks * _TICK_SECONDS > patience:
                why = f"gave no sign of life for {patience:g} seconds, and was killed"
                self.failure = self.failure or ChildHungError(f"{self.process.binary} {why}")
                # First, since a writer that is stuck may hold the lock.
                self.process.kill()
                self._fail(self.failure)


def _start(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, name="oblivio", daemon=True)
    thread.start()
    return thread
