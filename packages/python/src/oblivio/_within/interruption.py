"""Puts an interruption off until no statement is running, since drivers do not all survive one."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Interruption:
    def __init__(self, raises: type[BaseException]) -> None:
        self._raises = raises
        self.is_asked = False
        self.wake: Callable[[], None] | None = None

    def ask(self) -> None:
        self.is_asked = True
        if self.wake:
            self.wake()

    def check(self) -> None:
        if self.is_asked:
            raise self._raises


@contextmanager
def ctrl_c_put_off() -> Iterator[Interruption]:
    """A second Ctrl-C is not put off, for a statement that waits on a lock."""
    interruption = Interruption(KeyboardInterrupt)
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield interruption
        return

    def note(*_: object) -> None:
        interruption.check()
        interruption.ask()

    signal.signal(signal.SIGINT, note)
    try:
        yield interruption
    except Exception:
        interruption.check()
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    interruption.check()
