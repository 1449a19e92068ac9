"""Keeps one child for each handle in each process, from when it is first needed."""

import os
import threading
import weakref
from dataclasses import dataclass, field

from ._child import Child, Message
from ._hooks import Hooks
from .errors import ChildDiedError, InputError


@dataclass(eq=False)
class Supervisor:
    policy: str
    opening: Message = field(repr=False)
    hooks: Hooks
    patience: float

    def __post_init__(self) -> None:
        self._child: Child | None = None
        self._lock = threading.RLock()
        self._is_closed = False
        _all.add(self)

    def child(self) -> Child:
        # A server that forks from C, as uWSGI does, runs none of Python's handlers.
        if (child := self._child) and child.process.is_inherited:
            self.after_fork()
        with self._lock:
            if self._is_closed:
                raise InputError("the handle is closed")
            child = self._child
            if child and child.failure is None:
                return child
            if child and child.has_opened and self.opening["state_in_memory"]:
                raise ChildDiedError(f"the state in memory is lost: {child.failure}")
            self._child = Child(self.policy, self.opening, self.hooks, self.patience)
            return self._child

    def child_without_policy(self) -> Child:
        """The caller closes it."""
        return Child(self.policy, None, self.hooks, self.patience)

    def close(self) -> None:
        if (child := self._child) and child.process.is_inherited:
            self.after_fork()
        with self._lock:
            child, self._child, self._is_closed = self._child, None, True
        if child:
            child.close()

    def after_fork(self) -> None:
        """The threads are gone, and one of them may have held the lock."""
        child, self._child, self._lock = self._child, None, threading.RLock()
        if child:
            child.process.disown()


_all: weakref.WeakSet[Supervisor] = weakref.WeakSet()


def _after_fork() -> None:
    for supervisor in _all:
        supervisor.after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
