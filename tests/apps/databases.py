"""Connects to SQLite, Postgres or MySQL by URL. As a program, it runs one script: URL SQL"""

import sqlite3
import sys
from contextlib import closing
from typing import Any, Self
from urllib.parse import unquote, urlsplit

import psycopg
import pymysql
from pymysql.constants import CLIENT

LIST_TABLES = {
    "sqlite": """SELECT '"' || name || '"' FROM pragma_table_list WHERE schema = 'main'
                 AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite_%'""",
    "postgres": """SELECT format('%I.%I', schemaname, tablename) FROM pg_tables
                   WHERE schemaname NOT IN ('pg_catalog', 'information_schema')""",
    "mysql": """SELECT concat('`', table_name, '`') FROM information_schema.tables
                WHERE table_schema = database() AND table_type = 'BASE TABLE'""",
}


class Database:
    """A connection that commits each statement, and closes at the end of a `with`."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self.dialect = parts.scheme.replace("postgresql", "postgres")
        self.connection: Any
        if self.dialect == "sqlite":
            uri = f"file:{url.removeprefix('sqlite://')}?mode=rw"
            self.connection = sqlite3.connect(uri, uri=True, isolation_level=None)
        elif self.dialect == "postgres":
            self.connection = psycopg.connect(url, autocommit=True)
        elif self.dialect == "mysql":
            self.connection = pymysql.connect(
                host=parts.hostname,
                port=parts.port or 3306,
                user=unquote(parts.username or ""),
                password=unquote(parts.password or ""),
                database=parts.path[1:] or None,
                autocommit=True,
                client_flag=CLIENT.MULTI_STATEMENTS,
            )
        else:
            raise ValueError("the URL must start with sqlite://, postgres:// or mysql://")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        with closing(self.connection.cursor()) as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall()) if cursor.description else []

    def tables(self) -> list[str]:
        """The quoted name of every table."""
        return sorted(name for (name,) in self.query(LIST_TABLES[self.dialect]))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with Database(sys.argv[1]) as database:
        database.query(sys.argv[2])
