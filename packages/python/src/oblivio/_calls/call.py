"""Turns a method that describes a call into one that blocks, or into a coroutine."""

import functools
import os
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from types import MethodType
from typing import (
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Self,
    TypeAlias,
    TypedDict,
    TypeVar,
    overload,
)

from .._whom import Recipient
from ..errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

FilePath: TypeAlias = str | os.PathLike[str]
Period: TypeAlias = str | timedelta
Day: TypeAlias = str | date


class Origin(TypedDict, total=False):
    """Who decides, and why. With `if_revision`, the call is refused if the facts have changed."""

    by: str | None
    reason: str | None
    if_revision: str | None


@dataclass
class Call(Generic[T]):
    name: str
    gives: Any
    args: dict[str, Any] = field(repr=False)
    timeout: float | None = None
    needs_policy: bool = True


def describe(name: str, gives: type[T] | Any, /, **args: object) -> Call[T]:
    return Call(name, gives, {name: _plain(value) for name, value in args.items()})


def absolute(path: FilePath) -> str:
    """The binary keeps the working folder that it started in."""
    return str(Path(path).absolute())


def _plain(value: object) -> object:
    if isinstance(value, datetime) and value.utcoffset() is None:
        raise InputError("a time needs a time zone")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value // timedelta(seconds=1)}s"
    if isinstance(value, Recipient):
        return {"address": value.address, "language": value.language}
    return value


class Blocking:
    """Marks the handle whose calls return their results."""


class Awaiting:
    """Marks the handle whose calls are coroutines."""


class call(Generic[P, T]):
    def __init__(self, method: Callable[Concatenate[Any, P], Call[T]]) -> None:
        @functools.wraps(method)
        def blocking(handle: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return handle._make(method(handle, *args, **kwargs))

        @functools.wraps(method)
        async def awaiting(handle: Any, /, *args: P.args, **kwargs: P.kwargs) -> Any:
            return await handle._make(method(handle, *args, **kwargs))

        self._blocking, self._awaiting = blocking, awaiting

    @overload
    def __get__(self, handle: None, owner: type) -> Self: ...
    @overload
    def __get__(self, handle: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, handle: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, handle: object, owner: type) -> object:
        function = self._awaiting if issubclass(owner, Awaiting) else self._blocking
        return function if handle is None else MethodType(function, handle)
