"""The calls that open, cancel and decide about cases."""

from collections.abc import Iterable
from datetime import datetime
from typing import Unpack

from .._whom import AccountId, Recipient, Whom, account, people, person
from ..results import ManualStep, Summary
from .call import Call, Day, Origin, Period, call, describe


class RequestOptions(Origin, total=False):
    """`window` replaces the policy's cancel window. The deadline counts from `received`."""

    window: Period | None
    received: Day | None
    notify: Recipient | None


class OwnRequestOptions(RequestOptions, total=False):
    """Until `session_until`, `standing` knows again the secret of the `session` that asks."""

    session: str | None
    session_until: datetime | None


class LifecycleCalls:
    @call
    def request(self, whom: Whom, **options: Unpack[RequestOptions]) -> Call[Summary]:
        """Opens a case, suspends and revokes. The worker erases when the cancel window ends."""
        return describe("request", Summary, whom=person(whom), **options)

    @call
    def request_own(self, whom: Whom, **options: Unpack[OwnRequestOptions]) -> Call[Summary]:
        """For the person's own button: succeeds once the case is open, even if a step failed."""
        return describe("request_own", Summary, whom=person(whom), **options)

    @call
    def request_all(
        self, whom: Iterable[Whom], **options: Unpack[RequestOptions]
    ) -> Call[list[Summary]]:
        """Requests each. A refusal or failure is in its summary, and is not raised."""
        return describe("request_all", list[Summary], whom=people(whom), **options)

    @call
    def cancel(self, whom: Whom, **origin: Unpack[Origin]) -> Call[Summary]:
        """Withdraws the request, unless the erasure has begun."""
        return describe("cancel", Summary, whom=person(whom), **origin)

    @call
    def cancel_all(self, whom: Iterable[Whom], **origin: Unpack[Origin]) -> Call[list[Summary]]:
        """Cancels each. A refusal or failure is in its summary, and is not raised."""
        return describe("cancel_all", list[Summary], whom=people(whom), **origin)

    @call
    def cancel_token(self, case: str) -> Call[str]:
        """Makes a token with which the person can cancel this case without a session."""
        return describe("cancel_token", str, case=case)

    @call
    def cancel_by_token(self, token: str, **origin: Unpack[Origin]) -> Call[Summary | None]:
        """Cancels the token's case. None if the text is not a cancel token."""
        return describe("cancel_by_token", Summary | None, token=token, **origin)

    @call
    def approve(self, whom: Iterable[Whom], **origin: Unpack[Origin]) -> Call[list[Summary]]:
        """Lets pending cases exceed an approval limit."""
        return describe("approve", list[Summary], whom=people(whom), **origin)

    @call
    def accept(self, whom: Whom, **origin: Unpack[Origin]) -> Call[Summary]:
        """Lets a case close despite its residue, or settles a doubt."""
        return describe("accept", Summary, whom=person(whom), **origin)

    @call
    def manual_steps(self, whom: Whom) -> Call[list[ManualStep]]:
        """Whom staff are to delete by hand for a case, and where."""
        return describe("manual_steps", list[ManualStep], whom=person(whom))

    @call
    def confirm_manual(
        self, whom: Whom, provider: str | None = None, **origin: Unpack[Origin]
    ) -> Call[Summary]:
        """Records that staff have done the steps at `provider`, or at the only one."""
        return describe("confirm_manual", Summary, whom=person(whom), provider=provider, **origin)

    @call
    def suspend(self, id: AccountId, **origin: Unpack[Origin]) -> Call[Summary]:
        """Suspends an account without deleting it."""
        return describe("suspend", Summary, id=account(id), **origin)

    @call
    def reinstate(self, id: AccountId, **origin: Unpack[Origin]) -> Call[Summary]:
        """Undoes a suspension."""
        return describe("reinstate", Summary, id=account(id), **origin)

    @call
    def revoke(self, id: AccountId, **origin: Unpack[Origin]) -> Call[Summary]:
        """Ends an account's sessions."""
        return describe("revoke", Summary, id=account(id), **origin)

    @call
    def add_hold(self, id: AccountId, **origin: Unpack[Origin]) -> Call[Summary]:
        """Places a legal hold, which keeps the account from being erased. It needs a `reason`."""
        return describe("add_hold", Summary, id=account(id), **origin)

    @call
    def lift_hold(self, id: AccountId, **origin: Unpack[Origin]) -> Call[Summary]:
        """Lifts the account's legal hold."""
        return describe("lift_hold", Summary, id=account(id), **origin)
