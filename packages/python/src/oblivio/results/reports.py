"""What an erasure, a plan or a scan found."""

from datetime import datetime
from typing import Any, Literal, TypeAlias

from ._reading import result

CaseState: TypeAlias = Literal[
    "unconfirmed", "pending", "erasing", "settling", "closed", "cancelled"
]


@result
class Counts:
    """Rows of one table. `others` are those among `deleted` that referred to another account."""

    deleted: int
    detached: int
    kept: int
    others: int


@result
class Step:
    """A line of a plan. `parent` is the index of the step that leads to it."""

    table: str
    rows: int
    action: str
    rule: str
    detail: str
    parent: int | None


@result
class Outside:
    """What was done in one store or provider."""

    kind: str
    erased: int
    accepted: int
    pending: int
    manual: int
    confirmed: int
    notified: int
    absent: int
    shared: int
    left: int
    read_only: bool


@result
class Retained:
    """Rows that stay until the end of a retention period."""

    table: str
    rows: int
    until: str
    reason: str


@result
class Place:
    """A column in which the scan found something."""

    table: str
    column: str
    rows: int
    kinds: list[str]
    fixes: list[str]
    reason: str | None


@result
class Omission:
    """A place that was left out, and why."""

    place: str
    reason: str


@result
class Coverage:
    """How much the scan searched for, and where."""

    references: int
    values: int
    shared_values: int
    traces: int
    shared_traces: int
    tables: int
    columns: int


@result
class _Verdict:
    residue: list[Place] | None
    """None if no scan ran."""
    possible: list[Place]
    retained: list[Place]
    kept: list[Place]
    unseen: list[Omission]
    skipped: list[Omission]
    covered: Coverage | None
    sought: list[str]
    left_out: list[str]


@result
class Scan(_Verdict):
    """A case's last scan."""

    at: datetime
    on_replica: bool


@result
class Report(_Verdict):
    """One account's erasure, plan or scan. In a list, look at `refused` and `error`."""

    position: int
    case: str | None
    state: CaseState | None
    is_guest: bool
    found: bool
    tables: dict[str, Counts]
    spaces: list[str]
    empty_spaces: list[str]
    steps: list[Step]
    recounts: list[str]
    outside: dict[str, Outside]
    clocks: list[Retained]
    shared_identifiers: list[str]
    refused: str | None
    error: str | None
    warnings: list[str]


@result
class Record:
    """The primary key of a deleted row."""

    table: str
    key: dict[str, Any]


@result
class Replayed:
    """What was done about a restored backup."""

    checked: int
    reused: int
    suspended: int
    reports: list[Report]


@result
class Rehearsal:
    """What the worker's next turn would do."""

    expiring: int
    undelivered: int
    reports: list[Report]
