"""Connections that `erase_within` refuses, and what it does for the framework on top."""

import asyncio
import sqlite3
import uuid
from contextlib import closing

import pytest
import sqlalchemy
from conftest import ANN, POLICY, SCHEMA, Project
from drivers import server_of
from sabotage import after_first_write
from sqlalchemy import orm

import oblivio


def on(driver, database):
    return pytest.mark.parametrize("caller", [(driver, database)], ids="-".join, indirect=True)


class Base(orm.DeclarativeBase):
    pass


class Post(Base):
    __tablename__ = "posts"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    user_id: orm.Mapped[int]


def test_a_connection_with_no_transaction_is_refused(any_project):
    before = any_project.contents()
    with (
        oblivio.Oblivio(any_project.policy) as handle,
        closing(any_project.connect()) as connection,
    ):
        with pytest.raises(oblivio.InputError, match="no transaction"):
            handle.erase_within(connection, 1)
    assert any_project.contents() == before


def test_a_connection_to_another_database_is_refused(any_project, tmp_path_factory):
    other = Project(tmp_path_factory.mktemp("other"), any_project.database)
    before = other.contents()
    with oblivio.Oblivio(any_project.policy) as handle, closing(other.connect()) as connection:
        connection.cursor().execute("BEGIN")
        with pytest.raises(oblivio.InputError, match="database"):
            handle.erase_within(connection, 1)
        connection.cursor().execute("COMMIT")
    assert other.contents() == any_project.contents() == before


def test_what_is_not_an_open_connection_of_the_right_kind_is_refused(project, handle):
    with closing(project.connect()) as connection:
        for wrong in None, project.url, connection.cursor(), sqlalchemy.create_engine("sqlite://"):
            with pytest.raises(oblivio.UnsupportedConnectionError, match="sqlite3, psycopg"):
                handle.erase_within(wrong, 1)
        with pytest.raises(oblivio.UnsupportedConnectionError, match="in a thread"):
            asyncio.run(oblivio.AsyncOblivio(project.policy).erase_within(connection, 1))
    with pytest.raises(oblivio.FailedError, match="closed"):
        handle.erase_within(connection, 1)
    with pytest.raises(oblivio.UnsupportedConnectionError, match="no single database"):
        handle.erase_within(orm.Session(), 1)


@on("psycopg-async", "postgres")
def test_the_blocking_handle_refuses_a_connection_for_asyncio(caller):
    with pytest.raises(oblivio.UnsupportedConnectionError, match="AsyncOblivio"):
        oblivio.Oblivio(caller.project.policy).erase_within(caller.own.connection, 1)


@on("pymysql", "mysql")
def test_a_character_set_that_loses_text_is_refused(caller):
    import pymysql

    server, name = server_of(caller.project.url)
    with pymysql.connect(**server, database=name, charset="latin1") as connection:
        with pytest.raises(oblivio.UnsupportedConnectionError, match="utf8mb4"):
            caller.handle.erase_within(connection, 1)


@on("psycopg", "postgres")
def test_nothing_stays_prepared_and_a_pipeline_is_refused(caller):
    connection = caller.own.connection
    with connection.pipeline(), pytest.raises(oblivio.UnsupportedConnectionError):
        caller.erase(1)
    caller.erase(1)
    assert connection.execute("TABLE pg_prepared_statements", prepare=False).fetchall() == []


@on("sqlite3", "sqlite")
def test_sqlite_keeps_its_factories_and_is_not_left_locked_by_a_refusal(caller):
    connection = caller.own.connection
    caller.call("add_hold", 1, reason="a lawsuit")
    with pytest.raises(oblivio.RefusedError):
        caller.erase(1)
    assert not connection.in_transaction
    assert connection.execute("SELECT 'a'").fetchall() == [{"row": (b"a",)}]


@on("session", "sqlite")
def test_a_session_is_flushed_before_and_forgets_the_rows_after(caller):
    session, after = caller.own.connection, caller.project.without(ANN)
    loaded = session.get(Post, 1)
    session.add(Post(id=9, user_id=1))

    report = caller.handle.erase_within(orm.scoped_session(lambda: session), 1)

    assert report.tables["posts"].deleted == 3
    assert loaded is not None and session.get(Post, 1) is None
    session.commit()
    assert caller.project.contents() == after


@on("django", "sqlite")
def test_django_is_told_of_a_lost_transaction_and_a_broken_one_is_refused(caller):
    connection, before = caller.own.connection, caller.project.contents()

    def lose():
        connection.connection.execute("ROLLBACK")
        raise ZeroDivisionError

    with after_first_write(lose), pytest.raises(oblivio.TransactionLostError):
        caller.erase(1)
    assert connection.needs_rollback
    with pytest.raises(oblivio.InputError, match="roll it back"):
        caller.erase(1)
    caller.own.end("commit")
    assert caller.project.contents() == before


@on("django", "sqlite")
def test_djangos_query_log_gets_no_statement(caller):
    caller.own.connection.force_debug_cursor = True
    assert caller.erase(1).found
    assert caller.own.connection.queries == []


def test_a_database_in_memory_can_be_erased_from(project):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SCHEMA)
        with oblivio.Oblivio(project.policy, database_url=":memory:", state="memory") as handle:
            assert handle.erase_within(connection, 1).found
            with pytest.raises(oblivio.InputError, match="keep the test's database in a file"):
                handle.request(2)
        assert connection.execute("SELECT id FROM posts").fetchall() == [(3,), (4,)]


@pytest.mark.parametrize("spell", [str, lambda id: id.hex], ids=["hyphens", "digits"])
def test_a_uuid_is_found_however_the_column_spells_it(project, spell):
    ann, bob = uuid.uuid4(), uuid.uuid4()
    with closing(sqlite3.connect(project.folder / "uuid.db")) as connection:
        connection.executescript(
            f"""CREATE TABLE users (id TEXT PRIMARY KEY, email TEXT, active INTEGER);
            INSERT INTO users VALUES ('{spell(ann)}', 'a@a.test', 1),
              ('{spell(bob)}', 'b@b.test', 1)"""
        )
        project.policy.write_text(POLICY.format(url="uuid.db").partition("[rules]")[0])
        with oblivio.Oblivio(project.policy) as handle:
            assert handle.erase_within(connection, ann).found
        assert connection.execute("SELECT id FROM users").fetchall() == [(spell(bob),)]
