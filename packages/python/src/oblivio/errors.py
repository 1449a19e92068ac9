"""What a call can raise. No message names the person."""

from typing import Any, Literal

from .results import Checked
from .results._reading import read


class Error(Exception):
    """The base of every error of this package."""

    case: str | None = None
    """The case, if one was opened before the failure. The worker then does the remaining steps."""


class InputError(Error):
    """An argument or a setting is wrong, or the connection leads to another database."""


class NotFoundError(InputError):
    """The account, case or export does not exist."""


class UnsupportedConnectionError(InputError):
    """`erase_within` cannot use this kind of connection, or one with these settings."""


class SignatureError(InputError):
    """A request to a webhook is not Oblivio's, or is too old."""


class ErasedUserError(InputError):
    """In Django, saving this object would bring an erased user back. The row is unchanged."""


class PolicyError(Error):
    """The policy is wrong, or does not fit the schema. Nothing has changed."""

    checked: Checked | None = None


class RefusedError(Error):
    """The policy, a legal hold or the case's state forbids it. The account has not changed."""

    for_the_person: str | None = None
    """Why, in words that the account's owner may see. The message may reveal a legal hold."""
    stale: Literal["newer_request", "changed"] | None = None
    """Set if things have changed since the caller looked."""


class FailedError(Error):
    """Something failed. Making the call again is safe."""


class TimedOutError(FailedError):
    """The call gave no result within its `timeout`."""


class TransactionLostError(FailedError):
    """The database has ended the caller's transaction, as after a deadlock. Roll back."""


class BinaryError(Error):
    """The binary could not be started, or did not last."""


class BinaryNotFoundError(BinaryError):
    """The package has no binary, or `OBLIVIO_BINARY` names none."""


class UnsupportedPlatformError(BinaryError):
    """No binary that is at hand runs on this system and processor."""


class VersionMismatchError(BinaryError):
    """The binary is not Oblivio in the version of this package."""


class ChildDiedError(BinaryError):
    """The binary ended. A call that was running may have taken effect, and is safe to repeat."""


class ChildHungError(ChildDiedError):
    """The binary gave no sign of life for `hang_timeout` seconds, and was killed."""


def _from_json(described: dict[str, Any]) -> Error:
    error: Error
    kind, message = described["kind"], described["message"]
    if described.get("is_not_found"):
        error = NotFoundError(message)
    elif kind == "policy":
        checked = read(Checked, described["checked"]) if described.get("checked") else None
        error = PolicyError(f"{message}\n{checked.text}".rstrip() if checked else message)
        error.checked = checked
    elif kind == "refused":
        error = RefusedError(message)
        error.for_the_person, error.stale = described.get("for_the_person"), described.get("stale")
    else:
        error = InputError(message) if kind == "input" else FailedError(message)
    error.case = described.get("case")
    return error
