"""Calls to Oblivio's API."""

import logging
from typing import Any, Literal, TypedDict
from urllib.parse import quote

import httpx
from django.conf import settings

GATE_SECONDS = 2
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


class Deletion(TypedDict):
    case: str
    due_at: str | None


def admits(user_id: str, signed_in_at: float | None) -> bool:
    """Whether a session may go on. One with no time counts as older than any revoke."""
    params = {} if signed_in_at is None else {"issued_at": signed_in_at}
    path = f"/v1/gate/{quote(user_id, safe='')}"
    status, body = _call("GET", path, params=params, timeout=GATE_SECONDS)
    if status == httpx.codes.NO_CONTENT:
        return True
    # A 403 with no reason is about the API key, and must not sign everyone out.
    if status == httpx.codes.FORBIDDEN and body.get("reason"):
        return False
    raise _unavailable(f"{status} {body}")


def request_deletion(user_id: str) -> Deletion | None:
    """Opens a case. None if the policy refuses, as it does for the last superuser."""
    status, body = _call("POST", "/v1/deletions", json={"subject": user_id, "by": "the user"})
    if status == httpx.codes.CONFLICT:
        logger.warning("Oblivio refused a deletion: %s", body.get("detail"))
        return None
    # Even in a 503, a case means that the request is accepted. The worker does the rest.
    if body.get("case"):
        return Deletion(case=body["case"], due_at=body.get("due_at"))
    raise _unavailable(f"{status} {body}")


def cancel_deletion(case: str) -> Literal["kept", "newer_request", "too_late"]:
    """Cancels a case. One that was cancelled before may have been followed by another."""
    status, body = _call("DELETE", f"/v1/deletions/{quote(case, safe='')}")
    if status == httpx.codes.OK:
        return "kept"
    if status == httpx.codes.CONFLICT:
        return "newer_request" if body.get("reason") == "newer_request" else "too_late"
    raise _unavailable(f"{status} {body}")


def _call(method: str, path: str, **options: Any) -> tuple[int, dict[str, Any]]:
    try:
        answer = client.request(method, path, **options)
        return answer.status_code, answer.json() if answer.content else {}
    except (httpx.HTTPError, ValueError) as error:
        raise _unavailable(repr(error)) from error


def _unavailable(cause: str) -> UnavailableError:
    logger.error("Oblivio is unavailable: %s", cause)
    return UnavailableError(cause)
