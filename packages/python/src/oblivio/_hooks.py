"""Answers the binary's questions with the application's hooks, stores and providers."""

import inspect
import logging
import traceback
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .connectors import Provider, Store, Target
from .errors import InputError
from .results import Event, Notice, Progress
from .results._reading import reader

logger = logging.getLogger("oblivio")

_ARGUMENTS = {
    "on_event": Event,
    "before_erase": Event,
    "on_notice": Notice,
    "on_progress": Progress,
}


def _overrides(connector: object, base: type, method: str) -> bool:
    return getattr(type(connector), method) is not getattr(base, method)


@dataclass(frozen=True)
class Hooks:
    functions: Mapping[str, Callable[[Any], object]]
    stores: Mapping[str, Store]
    providers: Mapping[str, Provider]
    wait_for: Callable[[Awaitable[Any]], Any]

    def declared(self) -> dict[str, Any]:
        """The arguments of `open` that say what there is."""
        for base, connectors in (Store, self.stores), (Provider, self.providers):
            for name, connector in connectors.items():
                if not isinstance(connector, base):
                    raise InputError(f"`{name}` is not an instance of oblivio.{base.__name__}")
        providers = []
        for name, provider in self.providers.items():
            suspends = _overrides(provider, Provider, "suspend")
            if suspends != _overrides(provider, Provider, "reinstate"):
                raise InputError(f"`{name}` must have both `suspend` and `reinstate`, or neither")
            revokes = _overrides(provider, Provider, "revoke_sessions")
            providers.append({"name": name, "suspends": suspends, "revokes": revokes})
        stores = [
            {"name": name, "has_files": _overrides(store, Store, "download")}
            for name, store in self.stores.items()
        ]
        return {"hooks": list(self.functions), "stores": stores, "providers": providers}

    def answer(self, what: str, args: dict[str, Any]) -> dict[str, Any]:
        try:
            return {"result": self._run(what, args)}
        # Whatever ends this thread, the binary must hear of it.
        except BaseException as error:
            # The error's own words could name the person.
            last = traceback.extract_tb(error.__traceback__)[-1]
            kind = type(error).__name__
            logger.error("%s raised %s at %s:%s", what, kind, last.filename, last.lineno)
            return {"error": {"message": kind}}

    def _run(self, what: str, args: dict[str, Any]) -> Any:
        if what in self.functions:
            return self._do(self.functions[what], reader(_ARGUMENTS[what])(args))
        kind, _, step = what.partition(".")
        connector = (self.stores if kind == "store" else self.providers)[args["name"]]
        method = getattr(connector, step)
        match step:
            case "check":
                return self._do(method)
            case "find":
                keys = self._get(method, [Target(**target) for target in args["targets"]])
                return list(keys)
            case "remove":
                return self._do(method, args["keys"], args["operation"])
            case "download":
                content = self._get(method, args["key"])
                return None if content is None else memoryview(content).hex()
            case "look_up":
                return self._get(method, args["id"])
            case _:
                return self._do(method, args["id"], args["operation"])

    def _get(self, function: Callable[..., object], *arguments: object) -> Any:
        value = function(*arguments)
        return self.wait_for(value) if inspect.isawaitable(value) else value

    def _do(self, function: Callable[..., object], *arguments: object) -> None:
        value = self._get(function, *arguments)
        if inspect.isgenerator(value) or inspect.isasyncgen(value):
            raise TypeError("a generator's body has not run, so its work is not done")
