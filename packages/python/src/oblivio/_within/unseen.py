"""The erasures on a connection of Django's that the binary cannot see from its own."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class _Uncommitted:
    """Waits among the `on_commit` functions, which Django drops at a rollback of any depth."""

    connection: Any
    id: str = field(repr=False)

    def __call__(self) -> None:
        connection = self.connection
        if connection.vendor == "sqlite" and connection.is_in_memory_db():
            connection.oblivio_erased = {self.id, *getattr(connection, "oblivio_erased", ())}


def note_erasure(connection: Any, id: str) -> None:
    if connection.in_atomic_block:
        connection.on_commit(_Uncommitted(connection, id))


def has_erased(connection: Any, id: str) -> bool:
    """Whether it has in its open transaction, or ever if its database is in memory."""
    waiting = (function for _, function, _ in connection.run_on_commit)
    return id in getattr(connection, "oblivio_erased", ()) or any(
        isinstance(one, _Uncommitted) and one.id == id for one in waiting
    )
