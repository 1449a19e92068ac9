"""Where cases and accounts stand."""

from datetime import datetime
from typing import Literal

from ._reading import result
from .reports import CaseState, Counts, Omission, Outside, Retained, Scan


@result
class Attention:
    """Why a case is stuck."""

    kind: str
    detail: str
    since: datetime
    outlet: str | None


@result
class Hold:
    """A legal hold. The account's owner must not be shown it."""

    subject: str
    since: datetime
    count: int
    by: str | None
    reason: str | None


@result
class ManualStep:
    """A user whom staff are to delete by hand. It names the person."""

    case: str
    provider: str
    id: str
    instructions: str
    since: datetime
    revision: str


@result
class Happening:
    """A line of a case's history."""

    at: datetime
    what: str
    detail: str
    by: str | None
    reason: str | None
    api_key: str | None


@result
class Summary:
    """An account and its case. In a list, look at `refused` and `error`."""

    position: int
    case: str | None
    state: CaseState | None
    changed: bool
    is_guest: bool
    received_at: datetime | None
    deadline_at: datetime | None
    completed_at: datetime | None
    opened_at: datetime | None
    due_at: datetime | None
    can_be_cancelled: bool
    began_at: datetime | None
    erased_at: datetime | None
    closed_at: datetime | None
    next: str | None
    attention: Attention | None
    suspended: bool
    revoked_at: datetime | None
    hold: Hold | None
    revision: str
    undelivered: int
    tables: dict[str, Counts]
    outside: dict[str, Outside]
    scan: Scan | None
    history: list[Happening]
    refused: str | None
    error: str | None
    warnings: list[str]


@result
class Overview:
    """How many cases are in each state."""

    cases: dict[CaseState, int]
    undelivered: int
    wrong_clock: str | None


@result
class RequestLine:
    """A request and its deadline. `on_time` is None while there is still time."""

    case: str
    kind: Literal["erasure", "export"]
    received: datetime
    deadline: datetime
    completed: datetime | None
    on_time: Literal["yes", "no"] | None
    state: str


@result
class Account:
    """The account that has an id now. Pass two to `is_replaced`."""

    id: str
    has_row: bool
    created_at: datetime | None
    reference: str


@result
class Admission:
    """The gate's decision. It is true if the request may go on."""

    refusal: Literal["suspended", "revoked", "erased"] | None
    subject: str | None
    suspended: str | None
    """The id of an account that is refused as suspended."""

    def __bool__(self) -> bool:
        return self.refusal is None


@result
class Standing:
    """What an account's owner may be told. Only a `leaving` account has a `case` to cancel."""

    account: Literal["active", "leaving", "returning", "suspended", "erased"]
    case: str | None = None
    due_at: datetime | None = None
    would_be_due_at: datetime | None = None
    access_ended_at: datetime | None = None
    has_asked: bool = False
    """Whether the `session` that was passed is the one that made the request."""


@result
class Receipt:
    """The body of a receipt whose signature is valid."""

    format: int
    case: str
    public_key: str
    is_guest: bool
    received_at: datetime | None
    requested_at: datetime
    erased_at: datetime
    closed_at: datetime
    steps: list[Happening]
    tables: dict[str, Counts]
    outside: dict[str, Outside]
    counts_are_estimated: bool
    retained: list[Retained]
    kept: list[Omission]
    scan: Scan | None
    spellings: list[str]
    accepted: list[str]
    out_of_reach: list[str]
    policy_sha256: str
    earlier_policy_sha256: list[str]
