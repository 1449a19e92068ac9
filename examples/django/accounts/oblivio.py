"""Calls to Oblivio's API."""

import logging
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from urllib.parse import quote

import httpx
from django.conf import settings
from django.utils import timezone

READ_SECONDS = 2
# Opening or cancelling a case also reaches the policy's stores, providers and webhook.
CASE_SECONDS = 30

logger = logging.getLogger(__name__)
client = httpx.Client(
    base_url=settings.OBLIVIO_URL,
    headers={"Authorization": f"Bearer {settings.OBLIVIO_API_KEY}"},
    timeout=CASE_SECONDS,
    # A proxy that is set for the outside world must not get the key.
    trust_env=False,
)


class UnavailableError(Exception):
    """Oblivio gave no answer, or one that decides nothing."""


@dataclass
class Standing:
    """Where an account stands. Only one that is `leaving` has a case that its user may cancel."""

    account: Literal["active", "leaving", "returning", "suspended", "erased"]
    case: str | None = None
    due_at: datetime | None = None
    would_be_due_at: datetime | None = None

    @property
    def is_due(self) -> bool:
        return self.due_at is not None and self.due_at <= timezone.now()


def admits(user_id: str, signed_in_at: float | None) -> bool:
    """Whether a session may go on. One with no time counts as older than any revoke."""
    params = {} if signed_in_at is None else {"issued_at": signed_in_at}
    path = f"/v1/gate/{quote(user_id, safe='')}"
    status, body = _call("GET", path, params=params, timeout=READ_SECONDS)
    if status == httpx.codes.NO_CONTENT:
        return True
    # A 403 with no reason is about the API key, and must not sign everyone out.
    if status == httpx.codes.FORBIDDEN and body.get("reason"):
        return False
    raise _unavailable(f"{status} {body}")


def standing(user_id: str) -> Standing:
    path = f"/v1/subjects/{quote(user_id, safe='')}/standing"
    status, body = _call("GET", path, timeout=READ_SECONDS)
    if status != httpx.codes.OK:
        raise _unavailable(f"{status} {body}")
    due_at, would_be_due_at = _time(body["due_at"]), _time(body["would_be_due_at"])
    return Standing(body["account"], body["case"], due_at, would_be_due_at)


def request_deletion(user_id: str) -> bool:
    """Opens a case, unless one is open. False if the policy refuses, as for the last superuser."""
    return _change("POST", "/v1/deletions", subject=user_id)


def cancel_deletion(case: str) -> bool:
    """Cancels a case. False if it is too late, or a newer request has followed it."""
    return _change("DELETE", f"/v1/deletions/{quote(case, safe='')}")


def _change(method: str, path: str, **fields: str) -> bool:
    status, body = _call(method, path, json={"by": "the user", **fields})
    if status == httpx.codes.CONFLICT:
        logger.warning("Oblivio refused: %s", body.get("detail"))
        return False
    # Even in a 503, a case means that the call is accepted. The worker does the rest.
    if body.get("case"):
        return True
    raise _unavailable(f"{status} {body}")


def _call(method: str, path: str, **options: Any) -> tuple[int, dict[str, Any]]:
    try:
        answer = client.request(method, path, **options)
        return answer.status_code, answer.json() if answer.content else {}
    except (httpx.HTTPError, ValueError) as error:
        raise _unavailable(repr(error)) from error


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _unavailable(cause: str) -> UnavailableError:
    logger.error("Oblivio is unavailable: %s", cause)
    return UnavailableError(cause)
