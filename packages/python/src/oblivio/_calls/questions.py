"""The calls that ask where things stand, the gate among them."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from .._whom import AccountId, Whom, account, people, person
from ..results import (
    Account,
    Admission,
    CaseState,
    Hold,
    Overview,
    Record,
    RequestLine,
    Standing,
    Summary,
)
from .call import Call, Day, call, describe


def _time(time: datetime | float | None) -> datetime | None:
    return datetime.fromtimestamp(time, UTC) if isinstance(time, int | float) else time


class QuestionCalls:
    @call
    def status(self, whom: Whom) -> Call[Summary]:
        """The account and its case."""
        return describe("status", Summary, whom=person(whom))

    @call
    def status_by_token(self, token: str) -> Call[Summary | None]:
        """The case of a cancel token. None if the text is not one."""
        return describe("status_by_token", Summary | None, token=token)

    @call
    def subject_of(self, case: str) -> Call[str]:
        """The id of a case's account."""
        return describe("subject_of", str, case=case)

    @call
    def cases(
        self,
        *,
        states: Iterable[CaseState] = (),
        needs_attention: bool | None = None,
        only_overdue: bool = False,
        id_start: str | None = None,
        identifier: str | None = None,
        after: str | None = None,
        limit: int | None = None,
        newest_first: bool = False,
    ) -> Call[list[Summary]]:
        """A page of cases. `after` is the last case of the page before."""
        return describe(
            "cases",
            list[Summary],
            states=list(states),
            needs_attention=needs_attention,
            only_overdue=only_overdue,
            id_start=id_start,
            identifier=identifier,
            after=after,
            limit=limit,
            newest_first=newest_first,
        )

    @call
    def requests(
        self,
        *,
        from_: Day | None = None,
        to: Day | None = None,
        only_urgent: bool = False,
        after: str | None = None,
        limit: int | None = None,
    ) -> Call[list[RequestLine]]:
        """A page of the report: each request with its deadline. It names nobody."""
        args = {"from": from_, "to": to, "only_urgent": only_urgent, "after": after, "limit": limit}
        return describe("requests", list[RequestLine], **args)

    @call
    def overview(self) -> Call[Overview]:
        """Counts the cases."""
        return describe("overview", Overview)

    @call
    def holds(self) -> Call[list[Hold]]:
        """Every legal hold."""
        return describe("holds", list[Hold])

    @call
    def records(self, whom: Whom, *, after: int = 0) -> Call[list[tuple[int, Record]]]:
        """A page of the deleted rows' keys, each with the number to pass as `after`."""
        return describe("records", list[tuple[int, Record]], whom=person(whom), after=after)

    @call
    def accounts(self, whom: Iterable[Whom]) -> Call[list[Account]]:
        """The accounts that have these ids now."""
        return describe("accounts", list[Account], whom=people(whom))

    @call
    def is_replaced(self, before: Account, after: Account) -> Call[bool]:
        """Whether the id has passed to another account between two calls of `accounts`."""
        return describe("is_replaced", bool, before=before.reference, after=after.reference)

    @call
    def gate(
        self, id: AccountId, issued_at: datetime | float | None, *, timeout: float | None = None
    ) -> Call[Admission]:
        """Whether a token or session from that time may still be used. If it raises, deny."""
        asked: Call[Admission] = describe(
            "gate", Admission, id=account(id), issued_at=_time(issued_at)
        )
        return replace(asked, timeout=timeout)

    @call
    def gate_claim(
        self, claim: str, issued_at: datetime | float | None, *, timeout: float | None = None
    ) -> Call[Admission]:
        """As `gate`, for the value that the policy's `auth.column` holds."""
        asked: Call[Admission] = describe(
            "gate_claim", Admission, claim=claim, issued_at=_time(issued_at)
        )
        return replace(asked, timeout=timeout)

    @call
    def gate_account(self, id: AccountId, *, timeout: float | None = None) -> Call[Admission]:
        """Whether the account is neither suspended nor erased. If it raises, deny."""
        return replace(describe("gate_account", Admission, id=account(id)), timeout=timeout)

    @call
    def standing(
        self, id: AccountId, *, session: str | None = None, timeout: float | None = None
    ) -> Call[Standing]:
        """What the account's owner may be told."""
        return replace(
            describe("standing", Standing, id=account(id), session=session), timeout=timeout
        )
