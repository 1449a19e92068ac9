"""The handle whose calls block."""

import threading
from typing import Self, TypeVar

from ._calls.call import Blocking, Call
from ._exchange import BlockingExchange, run_now
from ._handle import Handle
from ._whom import AccountId
from ._within.interruption import ctrl_c_put_off
from ._within.relay import erase_within
from .errors import TimedOutError
from .results import Report, Worked
from .results._reading import read

T = TypeVar("T")

_LOOK_SECONDS = 0.1


class Oblivio(Handle, Blocking):
    """Oblivio, with one policy. One serves a whole application, with its threads and forks."""

    def erase_within(self, connection: object, id: AccountId) -> Report:
        """Erases an account in the connection's transaction, which you then commit or roll back.

        It takes a connection of sqlite3, psycopg, psycopg2, PyMySQL, mysqlclient or Django, or a
        `Connection` or `Session` of SQLAlchemy. If it raises, the transaction is as it was, unless
        the error is `TransactionLostError`.
        """
        with ctrl_c_put_off() as interruption:
            return run_now(
                erase_within(self._supervisor, BlockingExchange, connection, id, interruption)
            )

    def work(self, stop: threading.Event | None = None) -> Worked:
        """Runs the worker until `stop` is set. Ctrl-C too ends it after the batch in hand."""
        with BlockingExchange(self._supervisor.child(), "work", {}) as exchange:
            try:
                while not (stop and stop.is_set()):
                    try:
                        return read(Worked, run_now(exchange.next(_LOOK_SECONDS))["result"])
                    except TimedOutError:
                        pass
            except KeyboardInterrupt:
                exchange.stop()
                run_now(exchange.next())
                raise
            finally:
                exchange.stop()
            return read(Worked, run_now(exchange.next())["result"])

    def close(self) -> None:
        """Ends the binary. That also happens when the handle is collected, and at exit."""
        self._supervisor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _make(self, call: Call[T]) -> T:
        return run_now(self._ask(call, BlockingExchange))
