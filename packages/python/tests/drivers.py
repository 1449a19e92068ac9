"""Each driver and framework, behind the few steps that a test takes with a transaction.

Every connection has the settings that are most awkward for `erase_within`: rows as maps, converters
and text as bytes.
"""

import asyncio
import inspect
import re
from urllib.parse import unquote, urlsplit

import oblivio


def database_of(url):
    scheme = urlsplit(url).scheme
    return next((name for name in ("postgres", "mysql") if scheme.startswith(name)), "sqlite")


def file_of(url):
    return re.sub(r"^sqlite:(//)?", "", url).partition("?")[0]


def server_of(url):
    parts = urlsplit(url)
    login = {"user": unquote(parts.username), "password": unquote(parts.password or "")}
    return {"host": parts.hostname, "port": parts.port, **login}, parts.path[1:]


def django_database(url):
    """An entry of `DATABASES`."""
    database = database_of(url)
    if database == "sqlite":
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": file_of(url)}
    if database == "mysql":
        import pymysql

        pymysql.install_as_MySQLdb()
    server, name = server_of(url)
    engine = "django.db.backends." + database.replace("postgres", "postgresql")
    return {"ENGINE": engine, "NAME": name, **{key.upper(): it for key, it in server.items()}}


class Plain:
    """A connection on which a transaction is open, or opens by itself."""

    is_async = False

    def __init__(self, url):
        self.url, self.database = url, database_of(url)
        self.runner = asyncio.Runner()
        self.connection = self.wait(self.connect())

    def wait(self, value):
        async def wait():
            return await value

        return self.runner.run(wait()) if inspect.isawaitable(value) else value

    def open(self, policy, **options):
        return (oblivio.AsyncOblivio if self.is_async else oblivio.Oblivio)(policy, **options)

    def erase(self, handle, id):
        return self.wait(handle.erase_within(self.connection, id))

    def execute(self, sql):
        cursor = self.wait(self.connection.cursor())
        self.wait(cursor.execute(sql))
        self.wait(cursor.close())

    def end(self, how):
        """`how` is `commit` or `rollback`."""
        self.wait(getattr(self.connection, how)())

    def close(self):
        self.wait(self.connection.close())
        self.runner.close()


class Sqlite3(Plain):
    def connect(self):
        import sqlite3

        for declared in "TEXT", "INTEGER", "BIGINT", "BLOB":
            sqlite3.register_converter(declared, lambda _: "converted")
        connection = sqlite3.connect(file_of(self.url), detect_types=sqlite3.PARSE_DECLTYPES)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.row_factory, connection.text_factory = lambda _, row: {"row": row}, bytes
        return connection


class Aiosqlite(Plain):
    is_async = True

    async def connect(self):
        import aiosqlite

        connection = await aiosqlite.connect(file_of(self.url))
        connection.row_factory, connection.text_factory = lambda _, row: {"row": row}, bytes
        return connection


class Psycopg(Plain):
    def connect(self):
        import psycopg

        kind = psycopg.AsyncConnection if self.is_async else psycopg.Connection
        return kind.connect(self.url, row_factory=psycopg.rows.dict_row, prepare_threshold=0)


class AsyncPsycopg(Psycopg):
    is_async = True


class Psycopg2(Plain):
    def connect(self):
        import psycopg2.extras

        return psycopg2.connect(self.url, cursor_factory=psycopg2.extras.RealDictCursor)


class Asyncpg(Plain):
    is_async = True

    async def connect(self):
        import asyncpg

        connection = await asyncpg.connect(self.url)
        await connection.execute("BEGIN")
        return connection

    def execute(self, sql):
        self.wait(self.connection.execute(sql))

    def end(self, how):
        self.execute(f"{how}; BEGIN")


class Pymysql(Plain):
    def connect(self):
        import pymysql

        server, name = server_of(self.url)
        return pymysql.connect(**server, database=name, cursorclass=pymysql.cursors.DictCursor)


class Aiomysql(Plain):
    is_async = True

    async def connect(self):
        import aiomysql

        server, name = server_of(self.url)
        return await aiomysql.connect(**server, db=name, cursorclass=aiomysql.DictCursor)


class Django(Plain):
    def connect(self):
        import django
        from django.conf import settings
        from django.db import connections
        from django.db.utils import ConnectionHandler

        if not settings.configured:
            settings.configure()
            django.setup()
        connection = ConnectionHandler({"default": django_database(self.url)})["default"]
        connections["default"] = connection
        self._begin()
        return connection

    def _begin(self):
        from django.db import transaction

        self.block = transaction.atomic()
        self.block.__enter__()

    def _leave(self, how):
        if how == "rollback":
            self.connection.set_rollback(True)
        self.block.__exit__(None, None, None)

    def end(self, how):
        self._leave(how)
        self._begin()

    def close(self):
        self._leave("rollback")
        super().close()


class Sqlalchemy(Plain):
    schemes = {"sqlite": "sqlite", "postgres": "postgresql+psycopg", "mysql": "mysql+pymysql"}

    def engine_url(self):
        rest = f"/{file_of(self.url)}" if self.database == "sqlite" else self.url.split("://")[1]
        return f"{self.schemes[self.database]}://{rest.partition('?')[0]}"

    def connect(self):
        import sqlalchemy

        self.engine = sqlalchemy.create_engine(self.engine_url(), poolclass=sqlalchemy.NullPool)
        return self.wrap()

    def wrap(self):
        return self.engine.connect()

    def execute(self, sql):
        import sqlalchemy

        self.wait(self.connection.execute(sqlalchemy.text(sql)))


class Session(Sqlalchemy):
    def wrap(self):
        from sqlalchemy import orm

        return orm.Session(self.engine, autoflush=False)


class AsyncSqlalchemy(Sqlalchemy):
    is_async = True
    schemes = {
        "sqlite": "sqlite+aiosqlite",
        "postgres": "postgresql+asyncpg",
        "mysql": "mysql+aiomysql",
    }

    def connect(self):
        from sqlalchemy import NullPool
        from sqlalchemy.ext.asyncio import create_async_engine

        self.engine = create_async_engine(self.engine_url(), poolclass=NullPool)
        return self.wrap()


class AsyncSession(AsyncSqlalchemy):
    schemes = {**AsyncSqlalchemy.schemes, "postgres": "postgresql+psycopg"}

    def wrap(self):
        from sqlalchemy.ext import asyncio

        return asyncio.AsyncSession(self.engine, autoflush=False)


DATABASES = ("sqlite", "postgres", "mysql")
DRIVERS = {
    "sqlite3": (Sqlite3, ["sqlite"]),
    "aiosqlite": (Aiosqlite, ["sqlite"]),
    "psycopg": (Psycopg, ["postgres"]),
    "psycopg-async": (AsyncPsycopg, ["postgres"]),
    "psycopg2": (Psycopg2, ["postgres"]),
    "asyncpg": (Asyncpg, ["postgres"]),
    "pymysql": (Pymysql, ["mysql"]),
    "aiomysql": (Aiomysql, ["mysql"]),
    "django": (Django, DATABASES),
    "sqlalchemy": (Sqlalchemy, DATABASES),
    "sqlalchemy-async": (AsyncSqlalchemy, DATABASES),
    "session": (Session, DATABASES),
    "session-async": (AsyncSession, DATABASES),
}
