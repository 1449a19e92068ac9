"""Makes something happen in the middle of an erasure."""

import re
from contextlib import contextmanager

from oblivio._within import relay

_WRITE = re.compile(r"\b(DELETE|(?<!FOR )(?<!KEY )UPDATE)\b")


def child_of(handle):
    """The binary's `Popen`."""
    return handle._supervisor.child().process._popen


@contextmanager
def after_first_write(action):
    """Calls `action` once a statement has changed rows. The list then says that it did."""
    run, calls = relay._run, []

    async def watched(driver, sql, returns_rows):
        answer = await run(driver, sql, returns_rows)
        if not calls and _WRITE.search(sql) and any(answer.get("result", {}).values()):
            calls.append(sql)
            action()
        return answer

    relay._run = watched
    try:
        yield calls
    finally:
        relay._run = run
