"""Makes results from JSON, by their annotations."""

from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from datetime import datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, dataclass_transform, get_args, get_origin, get_type_hints

T = TypeVar("T")


@dataclass_transform(kw_only_default=True, frozen_default=True)
def result(kind: type[T]) -> type[T]:
    return dataclass(frozen=True, kw_only=True)(kind)


def read(kind: type[T], value: Any) -> T:
    made: T = reader(kind)(value)  # type: ignore[arg-type]
    return made


@cache
def reader(kind: Any) -> Callable[[Any], Any]:
    """The binary leaves out a member that is empty, false or null, so None stands for all those."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (UnionType, Union):
        present = reader(next(one for one in arguments if one is not NoneType))
        return lambda value: None if value is None else present(value)
    if origin is list:
        item = reader(arguments[0])
        return lambda value: [item(one) for one in value or ()]
    if origin is tuple:
        items = [reader(one) for one in arguments]
        return lambda value: tuple(item(one) for item, one in zip(items, value, strict=True))
    if origin is dict:
        member = reader(arguments[1])
        return lambda value: {name: member(one) for name, one in (value or {}).items()}
    if kind is datetime:
        return datetime.fromisoformat
    if kind is bool:
        return bool
    if isinstance(kind, type) and is_dataclass(kind):
        fields = [(name, reader(hint)) for name, hint in get_type_hints(kind).items()]
        return lambda value: kind(**{name: field(value.get(name)) for name, field in fields})
    return lambda value: value
