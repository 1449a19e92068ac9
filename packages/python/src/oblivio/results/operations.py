"""What the worker, the hooks and the operator's calls give."""

from datetime import datetime
from typing import Literal

from ._reading import result


@result
class Event:
    """What has happened to the account `subject`. A repeated delivery has the same `id`."""

    id: str
    kind: Literal[
        "profile_suspended",
        "sessions_revoked",
        "profile_reinstated",
        "deletion_cancelled",
        "before_erase",
        "profile_deleted",
    ]
    at: datetime
    case: str | None
    subject: str
    empty_spaces: list[str]

    def __repr__(self) -> str:
        """Leaves the account out, since error trackers record a hook's arguments."""
        return f"Event(id={self.id!r}, kind={self.kind!r}, case={self.case!r})"


@result
class Purge:
    """What a store of the kind `webhook` is to purge. A repeated delivery has the same `id`."""

    id: str
    keys: list[str]
    prefixes: list[str]

    def __repr__(self) -> str:
        """Leaves the keys out, since they may name the person."""
        return f"Purge(id={self.id!r})"


@result
class Notice:
    """A line of the worker's log. It names nobody."""

    at: datetime
    case: str | None
    what: str | None
    detail: str


@result
class Progress:
    """How far long work is."""

    stage: str
    table: str
    done: int
    total: int | None
    awaited: str | None


@result
class Worked:
    """The worker's totals."""

    erased: int
    restored: int
    erased_again: int
    closed: int
    expired: int
    exported: int
    orphans: int
    delivered: int
    waiting: int
    failed: int


@result
class Finding:
    """Something that is wrong with the policy, or missing from it."""

    severity: Literal["error", "gap", "warning"]
    code: str
    message: str
    help: str
    line: int


@result
class Checked:
    """The findings, and the `text` that the command would print. It is true if the check passes."""

    ok: bool
    findings: list[Finding]
    text: str

    def __bool__(self) -> bool:
        return self.ok


@result
class Draft:
    """A policy's text, with the numbers of its new rules and of its open questions."""

    text: str
    subject: str
    rules: int
    questions: int
    is_changed: bool


@result
class Orphans:
    """The objects of one store that no row refers to. Their keys can identify people."""

    store: str
    examined: int
    orphans: list[str]
    removed: int
    finished: bool
    refused: str | None
    error: str | None


@result
class DrillCheck:
    """One thing that a drill tried."""

    rehearsal: str
    check: str
    outcome: Literal["held", "broken", "unproven", "failed"]
    detail: str


@result
class ApiKey:
    """An API key of the HTTP service, without its secret."""

    name: str
    scopes: list[str]
    created_at: datetime
    revoked_at: datetime | None


@result
class Imported:
    """How many of a ledger's cases were new, and how many the state had."""

    added: int
    known: int
