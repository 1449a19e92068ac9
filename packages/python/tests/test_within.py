"""`erase_within` on every driver and framework."""

import asyncio
import os
import signal
import threading

import drivers
import pytest
from conftest import ANN
from sabotage import after_first_write, child_of

import oblivio
from oblivio._within import relay

BIG = 9007199254740993


def test_a_rollback_leaves_everything_and_a_commit_takes_only_her_rows(caller):
    before, after = caller.project.contents(), caller.project.without(ANN)

    assert caller.erase(1).state == "unconfirmed"
    caller.own.end("rollback")
    assert caller.project.contents() == before

    report = caller.erase("1")
    assert {table: counts.deleted for table, counts in report.tables.items()} == {
        table: len(ids) for table, ids in ANN.items()
    }
    caller.own.end("commit")
    assert caller.project.contents() == after
    caller.call("work_once")
    assert caller.call("gate_account", 1).refusal == "erased"


def test_it_sees_uncommitted_rows_and_every_digit_of_an_id(caller):
    after = caller.project.without({"users": [BIG], "posts": [4]})
    caller.own.execute(f"INSERT INTO users VALUES ({BIG - 1}, 'new@example.test', 1)")
    caller.own.execute(f"INSERT INTO posts VALUES (9, {BIG - 1}, 'new')")

    assert caller.erase(BIG - 1).tables["posts"].deleted == 1
    assert not caller.erase(77).found
    assert caller.erase(BIG).found
    caller.own.end("commit")
    assert caller.project.contents() == after


def test_a_refusal_a_dead_binary_and_an_interruption_each_leave_the_transaction_as_it_was(caller):
    own, expected = caller.own, {**caller.project.contents(), "marks": [(1,), (2,)]}
    caller.call("add_hold", 2, reason="a lawsuit")
    own.execute("INSERT INTO marks VALUES (1)")

    with pytest.raises(oblivio.RefusedError):
        caller.erase(2)
    with after_first_write(lambda: child_of(caller.handle).kill()):
        with pytest.raises(oblivio.ChildDiedError):
            caller.erase(1)
    if own.is_async:
        own.wait(cancel_midway(caller))
    else:
        with after_first_write(lambda: signal.raise_signal(signal.SIGINT)):
            with pytest.raises(KeyboardInterrupt):
                caller.erase(1)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler

    own.execute("INSERT INTO marks VALUES (2)")
    own.end("commit")
    assert caller.project.contents() == expected
    after = caller.project.without(ANN)
    caller.erase(1)
    own.end("commit")
    assert caller.project.contents() == after


@pytest.mark.parametrize("statements", [0, 1, 12, None], ids="after-{}".format)
def test_it_stops_if_another_task_rolls_back_and_the_next_transaction_is_committed(
    caller, statements, monkeypatch
):
    """As when a `gather` fails, and a pool hands the connection on. `None` is the first write."""
    own, before = caller.own, caller.project.contents()
    if not own.is_async:
        pytest.skip("nothing else runs during the call")
    run, seen, ended = relay._run, [], []

    async def end(how):
        if isinstance(own, drivers.Asyncpg):
            await own.connection.execute(f"{how}; BEGIN")
        else:
            await getattr(own.connection, how)()

    async def interrupted(driver, sql, returns_rows):
        has_written = any("DELETE" in one and "posts" in one for one in seen)
        if not ended and (has_written if statements is None else len(seen) == statements):
            ended.append(await end("rollback"))
        seen.append(sql)
        return await run(driver, sql, returns_rows)

    monkeypatch.setattr(relay, "_run", interrupted)
    with pytest.raises(oblivio.Error):
        caller.erase(1)
    own.wait(end("commit"))
    assert ended and caller.project.contents() == before
    assert not any("DELETE" in sql and "users" in sql and "false" not in sql for sql in seen)


async def cancel_midway(caller):
    task = asyncio.create_task(caller.handle.erase_within(caller.own.connection, 1))
    with after_first_write(task.cancel), pytest.raises(asyncio.CancelledError):
        await task


def test_a_statement_that_the_database_refuses_undoes_the_others_and_names_nobody(caller):
    refuse = {
        "sqlite": "CREATE TRIGGER no BEFORE DELETE ON users BEGIN "
        "SELECT RAISE(ABORT, 'bob@example.test'); END",
        "postgres": "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS "
        "$$BEGIN RAISE '%', OLD.email; END$$;\n"
        "CREATE TRIGGER no BEFORE DELETE ON users FOR EACH ROW EXECUTE FUNCTION refuse()",
        "mysql": "CREATE TRIGGER refuse BEFORE DELETE ON users FOR EACH ROW "
        "SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'bob@example.test'",
    }
    caller.project.execute(refuse[caller.project.database])
    expected = {**caller.project.contents(), "marks": [(1,)]}
    caller.own.execute("INSERT INTO marks VALUES (1)")

    with pytest.raises(oblivio.Error, match="trigger") as raised:
        caller.erase(2)

    assert "bob" not in str(raised.value)
    assert raised.value.__cause__ is None and raised.value.__context__ is None
    caller.own.end("commit")
    assert caller.project.contents() == expected


@pytest.mark.parametrize(
    "caller", [("pymysql", "mysql"), ("psycopg", "postgres")], ids="-".join, indirect=True
)
def test_ctrl_c_during_a_statement_waits_for_it_and_keeps_the_connection(caller):
    expected = {**caller.project.contents(), "marks": [(1,)]}
    caller.erase(77)
    caller.own.execute("INSERT INTO marks VALUES (1)")
    blocker = caller.project.connect()
    for sql in "BEGIN", "UPDATE posts SET body = 'locked' WHERE id = 2":
        blocker.cursor().execute(sql)
    timers = [
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]),
        threading.Timer(1, blocker.close),
    ]
    for timer in timers:
        timer.start()

    with pytest.raises(KeyboardInterrupt):
        caller.erase(1)

    timers[1].join()
    caller.own.end("commit")
    assert caller.project.contents() == expected
