"""Stores and providers that the application implements, for a section with `kind = "custom"`.

Any method may be a coroutine. Each may be called twice for the same work, and from any thread.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Presence: TypeAlias = Literal["active", "blocked", "absent", "unknown"]


@dataclass(frozen=True)
class Target:
    """A key, or the start of several."""

    text: str = field(repr=False)
    is_prefix: bool

    def covers(self, key: str) -> bool:
        return key.startswith(self.text) if self.is_prefix else key == self.text


class Store(ABC):
    """A place that holds objects under keys. Oblivio decides which of them are shared and stay."""

    def check(self) -> object:
        """Raises if the store cannot be used."""
        return None

    @abstractmethod
    def find(self, targets: list[Target]) -> Iterable[str] | Awaitable[Iterable[str]]:
        """The keys that exist, and that one of the targets covers."""

    @abstractmethod
    def remove(self, keys: list[str], operation: str) -> object:
        """Removes them all, or raises. `operation` is the same when a step is tried again."""

    def download(self, key: str) -> bytes | None | Awaitable[bytes | None]:
        """The object's content, or None if it is gone. Override it to have objects exported."""
        raise NotImplementedError


class Provider(ABC):
    """A service that has its own record of each user. Steps that you leave out are not taken."""

    def check(self) -> object:
        """Raises if the provider cannot be used."""
        return None

    @abstractmethod
    def look_up(self, id: str) -> Presence | Awaitable[Presence]:
        """Says `blocked` of a user who is switched off, or a cancel would switch them on."""

    @abstractmethod
    def delete(self, id: str, operation: str) -> object:
        """Deletes the user. `operation` is the same when a step is tried again."""

    def suspend(self, id: str, operation: str) -> object:
        """Switches the user off. It needs `reinstate` too."""
        raise NotImplementedError

    def reinstate(self, id: str, operation: str) -> object:
        """Switches the user on again."""
        raise NotImplementedError

    def revoke_sessions(self, id: str, operation: str) -> object:
        """Ends the user's sessions."""
        raise NotImplementedError
