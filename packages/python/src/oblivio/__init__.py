"""Deletes an account from an existing application, and shows that it is gone.

    handle = oblivio.Oblivio("oblivio.toml")
    handle.erase_within(connection, 42)

What the calls return is in `oblivio.results`, and the Django app is `oblivio.django`.
"""

from . import results
from ._asynchronous import AsyncOblivio
from ._blocking import Oblivio
from ._version import __version__
from ._webhooks import verify_event, verify_purge
from ._whom import AccountId, Case, Identifier, Recipient, Whom
from .connectors import Presence, Provider, Store, Target
from .errors import (
    BinaryError,
    BinaryNotFoundError,
    ChildDiedError,
    ChildHungError,
    ErasedUserError,
    Error,
    FailedError,
    InputError,
    NotFoundError,
    PolicyError,
    RefusedError,
    SignatureError,
    TimedOutError,
    TransactionLostError,
    UnsupportedConnectionError,
    UnsupportedPlatformError,
    VersionMismatchError,
)
from .results import Event, Notice, Progress, Report, Summary

__all__ = [
    "AccountId",
    "AsyncOblivio",
    "BinaryError",
    "BinaryNotFoundError",
    "Case",
    "ChildDiedError",
    "ChildHungError",
    "ErasedUserError",
    "Error",
    "Event",
    "FailedError",
    "Identifier",
    "InputError",
    "NotFoundError",
    "Notice",
    "Oblivio",
    "PolicyError",
    "Presence",
    "Progress",
    "Provider",
    "Recipient",
    "RefusedError",
    "Report",
    "SignatureError",
    "Store",
    "Summary",
    "Target",
    "TimedOutError",
    "TransactionLostError",
    "UnsupportedConnectionError",
    "UnsupportedPlatformError",
    "VersionMismatchError",
    "Whom",
    "__version__",
    "results",
    "verify_event",
    "verify_purge",
]
