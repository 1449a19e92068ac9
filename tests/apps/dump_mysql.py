"""Prints a MySQL database as plain statements that MySQL and MariaDB both load: URL"""

import re
import sys

from pymysql.converters import escape_item

from databases import Database

# MySQL's own comments, which MariaDB may misread.
VERSION_COMMENT = re.compile(r" ?/\*!.*?\*/")
CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")


def literal(value: object) -> str:
    """Spells binary values as text where they are text, so that the dump can be searched."""
    if isinstance(value, bytes):
        if not value.isascii() or CONTROL_CHARACTER.search(value.decode()):
            return f"X'{value.hex()}'"
        value = value.decode()
    return str(escape_item(value, "utf8mb4"))


def main(url: str) -> None:
    print("SET FOREIGN_KEY_CHECKS = 0;")
    with Database(url) as database:
        for table in database.tables():
            definition = database.query(f"SHOW CREATE TABLE {table}")[0][1]
            print(f"{VERSION_COMMENT.sub('', definition)};")
            rows = database.query(f"SELECT * FROM {table}")
            if rows:
                values = ",\n".join(f"({','.join(map(literal, row))})" for row in rows)
                print(f"INSERT INTO {table} VALUES\n{values};")
    print("SET FOREIGN_KEY_CHECKS = 1;")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
