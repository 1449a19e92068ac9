"""What a type checker must make of the two handles. `scripts/lint` has mypy read it."""

from datetime import datetime
from typing import assert_type

import oblivio


def blocking(handle: oblivio.Oblivio) -> None:
    assert_type(handle.request(42, window="1d", by="support").due_at, datetime | None)
    assert_type(handle.erase([42]), list[oblivio.Report])
    handle.request(42, windwo="1d")  # type: ignore[call-arg]
    handle.request(4.2)  # type: ignore[arg-type]


async def awaiting(handle: oblivio.AsyncOblivio) -> None:
    assert_type(await handle.cancel_by_token("token"), oblivio.Summary | None)
    handle.status(42)  # type: ignore[unused-coroutine]
