"""Times the Python package on `saas`. `scripts/bench-python` builds the database and runs this.

Each pair of rivals takes turns on equal accounts, so that both meet the same load.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import django
import oblivio
from django.apps import apps
from django.db import connection, transaction
from oblivio._within import relay

WARM_UP = 3

Timer = Callable[[], float]


def model(label: str) -> Any:
    return apps.get_model(label)


def new_member(number: int) -> Any:
    """A member of an existing team, with a history, a token, a task, comments and notifications."""
    name = f"member{number}"
    task = model("core.Task").objects.earliest("pk")
    with transaction.atomic():
        user = model("core.User").objects.create(
            username=name, email=f"{name}@bench.test", first_name="Member", last_name=f"No{number}x"
        )
        model("account.EmailAddress").objects.create(user=user, email=user.email, verified=True)
        model("authtoken.Token").objects.create(user=user)
        task.project.organization.add_user(user)
        model("core.Task").objects.create(project=task.project, title="A task", created_by=user)
        for _ in range(5):
            model("core.Comment").objects.create(task=task, author=user, body="A comment")
            model("core.Notification").objects.create(recipient=user, text="A notification")
    return user


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def compare(title: str, rounds: int, ours: Timer, rival: str, theirs: Timer, target: float) -> None:
    times: dict[Timer, list[float]] = {ours: [], theirs: []}
    for turn in range(WARM_UP + rounds):
        for timer in (ours, theirs) if turn % 2 else (theirs, ours):
            times[timer].append(timer())
    own, other = (statistics.median(times[timer][WARM_UP:]) for timer in (ours, theirs))
    print(
        f"{connection.vendor}, {title}: {own:.2f} ms, {rival} {other:.2f} ms, "
        f"ratio {own / other:.2f} (target {target:.2f})"
    )


def explain(erasure: Timer, trip: float) -> None:
    """Says where one erasure's time goes. A gap is the binary's time before it sent a statement."""
    run, ends = relay._run, []
    seen: list[tuple[float, float, str]] = []

    async def watched(driver: Any, sql: str, returns_rows: bool) -> Any:
        start = time.perf_counter() * 1000
        answer = await run(driver, sql, returns_rows)
        ends.append(time.perf_counter() * 1000)
        seen.append((start - ends[-2] if seen else 0, ends[-1] - start, sql))
        return answer

    relay._run = watched
    total = erasure()
    relay._run = run
    gaps, in_driver = sum(gap for gap, _, _ in seen), sum(spent for _, spent, _ in seen)
    print(
        f"  one more, of {total:.2f} ms: {len(seen)} statements, {in_driver:.2f} ms in the driver "
        f"and database, {gaps:.2f} ms in gaps, of which the pipe has about {trip * len(seen):.2f}"
    )
    for position, (gap, spent, sql) in enumerate(seen, start=1):
        if max(gap, spent) > total / 40:
            words = " ".join(sql.removeprefix("/* oblivio */").split())[:70]
            print(f"  {position:4}: gap {gap:6.2f} ms, ran {spent:6.2f} ms  {words}")


def main(policy: str, subject: str, rounds: int) -> None:
    django.setup()
    handle, numbers = oblivio.Oblivio(policy), iter(range(10**6))
    users = model("core.User").objects

    def erase(user: Any) -> None:
        assert handle.erase_within(connection, user.pk).tables["core_user"].deleted == 1

    def delete(user: Any) -> None:
        assert user.delete()[1]["core.User"] == 1

    def committed(work: Callable[[Any], None]) -> Timer:
        return lambda: timed(transaction.atomic(work), new_member(next(numbers)))

    def rolled_back(work: Callable[[Any], None]) -> Timer:
        def timer() -> float:
            user = users.get(pk=json.loads(subject)["id"])
            with transaction.atomic():
                spent = timed(work, user)
                transaction.set_rollback(True)
            # It forgets the case, so that each round opens one.
            handle.work_once()
            return spent

        return timer

    rival = "user.delete()"
    compare(
        "erase_within, the seed's subject",
        rounds,
        rolled_back(erase),
        rival,
        rolled_back(delete),
        1,
    )
    compare(
        "erase_within and commit, a member", rounds, committed(erase), rival, committed(delete), 1
    )

    explain(committed(erase), trip=statistics.median(timed(handle.now) for _ in range(200)))

    command = [os.environ["TIME_REQUEST"], policy]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as rust:

        def in_rust() -> float:
            assert rust.stdin and rust.stdout
            print(new_member(next(numbers)).pk, file=rust.stdin, flush=True)
            return int(rust.stdout.readline()) / 1000

        def in_python() -> float:
            return timed(handle.request, new_member(next(numbers)).pk)

        compare("request", rounds, in_python, "Rust", in_rust, 1.2)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
