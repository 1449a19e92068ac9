"""What `erase_within` needs of a database driver."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal

from .._child import Message

# The integers that the binary reads from a JSON number.
_INT64 = range(-(2**63), 2**63)
# A savepoint lasts only as long as its transaction, so releasing it shows that this is the same.
MARK = "SAVEPOINT oblivio_mark"


async def settled(value: Any) -> Any:
    """Lets the same lines serve a blocking driver and its twin for asyncio."""
    return await value if inspect.isawaitable(value) else value


def lineage(connection: object) -> set[str]:
    """Its classes by package and name, so that no driver has to be imported to be recognised."""
    kinds = connection.__class__.__mro__
    return {f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in kinds}


class Driver(ABC):
    """It uses the driver's plain cursor: no row factory or query log of the application applies.

    Under asyncio, another task can end the transaction during the call, as after a `gather` that
    failed. So those drivers fail rather than write outside the transaction that they entered.
    """

    database: ClassVar[Literal["sqlite", "postgres", "mysql"]]
    errors: tuple[type[Exception], ...]
    """What the driver raises. Anything else is the application's, and is passed on."""

    @abstractmethod
    async def rows(self, sql: str) -> Iterable[Sequence[object]]: ...

    @abstractmethod
    async def change(self, sql: str) -> int:
        """Gives the number of rows that the statement matched."""

    @abstractmethod
    def refusal(self, error: Any) -> Message | None:
        """The error as the protocol has it, if it is the database's own answer."""

    async def enter(self) -> None:
        """Runs before the first statement."""
        return None

    async def leave(self, has_erased: bool) -> None:
        """Runs after the last."""
        return None

    def cell(self, value: object) -> object:
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, int):
            return value if value in _INT64 else {"int": str(value)}
        if isinstance(value, bytes | bytearray | memoryview):
            return {"bytes": value.hex()}
        if isinstance(value, float) and self.database == "sqlite":
            return {"real": repr(value)}
        return str(value)
