"""Checks and reads the messages that Oblivio posts. docs/events.md has their format."""

import base64
import hmac
import json
import re
import time
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, Protocol

from .errors import InputError, SignatureError
from .results import Event, Purge
from .results._reading import read

_TOLERANCE = timedelta(minutes=5)


class Headers(Protocol):
    """A dict, or the headers of a framework's request."""

    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_event(
    body: bytes, headers: Headers, secret: str, *, tolerance: timedelta = _TOLERANCE
) -> Event:
    """The event that a request to `[events] url` holds. `body` is as it arrived, not parsed.

    Raises `SignatureError` unless it was signed with `secret`, within `tolerance` of now.
    """
    id, message = _verified(body, headers, secret, tolerance)
    if message["type"] == "purge":
        raise InputError("this message is a store's, and no event; use `verify_purge`")
    return read(
        Event, {**message["data"], "id": id, "kind": message["type"], "at": message["timestamp"]}
    )


def verify_purge(
    body: bytes, headers: Headers, secret: str, *, tolerance: timedelta = _TOLERANCE
) -> Purge:
    """The same for a request to a store of the kind `webhook`."""
    id, message = _verified(body, headers, secret, tolerance)
    if message["type"] != "purge":
        raise InputError("this message is an event, and not a store's; use `verify_event`")
    return read(Purge, {**message["data"], "id": id})


def _verified(body: bytes, headers: Headers, secret: str, tolerance: timedelta) -> tuple[str, Any]:
    key = _key(secret)
    if not isinstance(body, bytes | bytearray):
        raise InputError("`body` is the request's bytes, such as Django's `request.body`")
    named = {name.lower(): value for name, value in headers.items()}
    id, sent, signatures = (
        named.get(f"webhook-{name}", "") for name in ("id", "timestamp", "signature")
    )
    if not (
        id and signatures and (id + signatures).isascii() and re.fullmatch("[0-9]{1,12}", sent)
    ):
        raise SignatureError("the request lacks the headers of a signed webhook")
    digest = hmac.digest(key, f"{id}.{sent}.".encode() + body, "sha256")
    expected = f"v1,{base64.b64encode(digest).decode()}"
    if not any(hmac.compare_digest(one, expected) for one in signatures.split()):
        raise SignatureError("the signature does not fit this body and secret")
    if abs(time.time() - int(sent)) > tolerance.total_seconds():
        raise SignatureError("the message was signed too long ago, or a clock is wrong")
    return id, json.loads(body)


def _key(secret: str) -> bytes:
    try:
        key = base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True)
    except (AttributeError, TypeError, ValueError):
        key = b""
    # Anyone can sign with an empty key.
    if not key:
        raise InputError("`secret` is not `whsec_` and Base64; pass the one that the policy has")
    return key
