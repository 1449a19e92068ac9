"""A small application on each database. `scripts/test-python` starts the servers."""

import os
import signal
import sqlite3
import time
import uuid
from contextlib import closing

import pytest
from drivers import DATABASES, DRIVERS, server_of

import oblivio

SCHEMA = """
CREATE TABLE users (id BIGINT PRIMARY KEY, email VARCHAR(80), active INTEGER NOT NULL);
CREATE TABLE posts (id INTEGER PRIMARY KEY, user_id BIGINT, body TEXT,
  FOREIGN KEY (user_id) REFERENCES users (id));
CREATE TABLE mails (id INTEGER PRIMARY KEY, address VARCHAR(80));
CREATE TABLE marks (id INTEGER PRIMARY KEY);
INSERT INTO users VALUES (1, 'a%s?:n''ñ😀@example.test', 1), (2, 'bob@example.test', 1),
  (9007199254740993, 'big@example.test', 1);
INSERT INTO posts VALUES (1, 1, 'hers'), (2, 1, 'hers too'), (3, 2, 'his'),
  (4, 9007199254740993, 'big');
INSERT INTO mails VALUES (1, 'a%s?:n''ñ😀@example.test'), (2, 'bob@example.test')
"""
POLICY = """
version = 1
database.url = "{url}"

[subject]
table = "users"
suspend = {{ active = 0 }}
identifiers.email = ["users.email"]

[rules]
posts.user_id = "delete"
mails.address = "delete @email"
"""
ANN = {"users": [1], "posts": [1, 2], "mails": [1]}


class Project:
    def __init__(self, folder, database):
        self.folder, self.database, self.policy = folder, database, folder / "oblivio.toml"
        self.url = self.new_database()
        self.policy.write_text(POLICY.format(url=self.url))
        self.execute(SCHEMA)

    def new_database(self):
        name = f"app_{uuid.uuid4().hex}"
        if self.database == "sqlite":
            return str(self.folder / f"{name}.db")
        server = os.environ.get(f"OBLIVIO_TEST_{self.database.upper()}_URL")
        if not server:
            pytest.skip(f"no server for {self.database}; run scripts/test-python")
        own = "postgres" if self.database == "postgres" else "mysql"
        self.execute(f"CREATE DATABASE {name}", f"{server}/{own}")
        return f"{server}/{name}"

    def connect(self, url=None):
        """A connection on which each statement commits."""
        url = url or self.url
        if self.database == "sqlite":
            return sqlite3.connect(url, isolation_level=None)
        if self.database == "postgres":
            import psycopg

            return psycopg.connect(url, autocommit=True)
        import pymysql

        server, name = server_of(url)
        return pymysql.connect(**server, database=name, autocommit=True)

    def execute(self, script, url=None):
        """Gives the rows of the last statement."""
        with closing(self.connect(url)) as connection, closing(connection.cursor()) as cursor:
            for sql in script.split(";\n"):
                cursor.execute(sql)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def contents(self):
        tables = "users", "posts", "mails", "marks"
        return {table: self.execute(f"SELECT * FROM {table} ORDER BY id") for table in tables}

    def without(self, ids):
        """What the contents would be without these rows."""
        return {
            table: [row for row in rows if row[0] not in ids.get(table, [])]
            for table, rows in self.contents().items()
        }

    def add(self, policy):
        self.policy.write_text(self.policy.read_text() + policy)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(autouse=True, scope="session")
def ctrl_c():
    """A shell has its background jobs ignore the signal."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, "sqlite")


@pytest.fixture(params=DATABASES)
def any_project(request, tmp_path):
    return Project(tmp_path, request.param)


@pytest.fixture
def handle(project):
    with oblivio.Oblivio(project.policy, state="memory") as handle:
        yield handle


class Caller:
    """A project, a connection to it in a transaction, and a handle of the kind that suits that."""

    def __init__(self, folder, driver, database):
        self.project = Project(folder, database)
        self.own = DRIVERS[driver][0](self.project.url)
        self.handle = self.own.open(self.project.policy)

    def erase(self, id):
        return self.own.erase(self.handle, id)

    def call(self, name, *args, **options):
        return self.own.wait(getattr(self.handle, name)(*args, **options))

    def close(self):
        self.call("close")
        self.own.close()


@pytest.fixture(
    params=[(driver, one) for driver, (_, databases) in DRIVERS.items() for one in databases],
    ids="-".join,
)
def caller(request, tmp_path):
    with closing(Caller(tmp_path, *request.param)) as caller:
        yield caller
