"""Scores a database against an application's checks.

Prints the number of tables and the `erased` and `kept` scores, separated by tabs, and names each
miss on standard error.
"""

import argparse
import sys
import tomllib
from pathlib import Path

from databases import Database


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds expect.toml")
    parser.add_argument("url")
    parser.add_argument(
        "--untouched",
        action="store_true",
        help="fail unless every check finds the subject, and finds everyone else whole",
    )
    arguments = parser.parse_args()
    expect = tomllib.loads((arguments.folder / "expect.toml").read_text())

    with Database(arguments.url) as database:
        tables = database.tables()
        rows = [database.query(f"SELECT * FROM {table}") for table in tables]
        results = {
            kind: {name: bool(database.query(sql)[0][0]) for name, sql in expect[kind].items()}
            for kind in ("erased", "kept")
        }
    contents = repr(rows).lower()
    results["gone"] = {text: text.lower() not in contents for text in expect["gone"]}

    misses = [
        f"{kind}: {name} is {str(holds).lower()}"
        for kind, checks in results.items()
        for name, holds in checks.items()
        if holds != (kind == "kept" or not arguments.untouched)
    ]
    for miss in misses:
        print(f"  {miss}", file=sys.stderr)
    scores = [
        f"{sum(results[kind].values())} of {len(results[kind])}" for kind in ("erased", "kept")
    ]
    print(len(tables), *scores, sep="\t")
    return 1 if misses and arguments.untouched else 0


if __name__ == "__main__":
    sys.exit(main())
