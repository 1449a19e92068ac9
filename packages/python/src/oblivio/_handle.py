"""What the blocking handle and the one for asyncio share."""

import asyncio
import weakref
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from ._calls import Calls
from ._calls.call import Call, FilePath, absolute
from ._child import Child
from ._exchange import Exchange
from ._hooks import Hooks
from ._supervisor import Supervisor
from .connectors import Provider, Store
from .errors import InputError
from .results import Event, Notice, Progress
from .results._reading import read

T = TypeVar("T")


class HookLoop:
    """Where hooks that are coroutines run: on the loop of the latest call, or else on their own."""

    loop: asyncio.AbstractEventLoop | None = None

    def wait_for(self, awaitable: Awaitable[T]) -> T:
        async def wait() -> T:
            return await awaitable

        if self.loop and self.loop.is_running():
            return asyncio.run_coroutine_threadsafe(wait(), self.loop).result()
        return asyncio.run(wait())


class Handle(Calls):
    def __init__(
        self,
        policy: FilePath = "oblivio.toml",
        *,
        database_url: str | None = None,
        state: Literal["memory"] | None = None,
        real_in_tests: Sequence[str] = (),
        on_event: Callable[[Event], object] | None = None,
        before_erase: Callable[[Event], object] | None = None,
        on_notice: Callable[[Notice], object] | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        stores: Mapping[str, Store] | None = None,
        providers: Mapping[str, Provider] | None = None,
        hang_timeout: float = 10,
    ) -> None:
        """Starts nothing and reads nothing until the first call.

        `database_url` replaces the policy's. With `state="memory"`, the handle begins with an empty
        state that goes when it is closed, for tests. It then reaches only those of the policy's
        stores and providers that `real_in_tests` names, and its webhook if that has "webhook".
        Hooks run in threads of their own, and may be coroutines. A binary that is silent for
        `hang_timeout` seconds during a call is killed.
        """
        if state not in (None, "memory"):
            raise InputError('`state` is "memory" or None; set any other in the policy\'s [state]')
        if not hang_timeout >= 1:
            raise InputError("`hang_timeout` is at least 1, as signs of life come twice a second")
        self.policy = absolute(policy)
        self._database_url = database_url
        self._hook_loop = HookLoop()
        functions: dict[str, Callable[[Any], object] | None] = {
            "on_event": on_event,
            "before_erase": before_erase,
            "on_notice": on_notice,
            "on_progress": on_progress,
        }
        hooks = Hooks(
            {name: function for name, function in functions.items() if function is not None},
            dict(stores or {}),
            dict(providers or {}),
            self._hook_loop.wait_for,
        )
        opening = {
            "policy": self.policy,
            "database_url": database_url,
            "state_in_memory": state == "memory",
            "real_in_tests": real_in_tests,
            **hooks.declared(),
        }
        self._supervisor = Supervisor(self.policy, opening, hooks, hang_timeout)
        weakref.finalize(self, self._supervisor.close)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.policy!r})"

    async def _ask(self, call: Call[T], kind: Callable[[Child, str, Any], Exchange]) -> T:
        supervisor = self._supervisor
        child = supervisor.child() if call.needs_policy else supervisor.child_without_policy()
        try:
            with kind(child, call.name, call.args) as exchange:
                answer: T = read(call.gives, (await exchange.next(call.timeout))["result"])
                return answer
        finally:
            if not call.needs_policy:
                child.close()
