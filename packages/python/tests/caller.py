"""Erases for the shared row cases: `caller.py DRIVER ENDING ID`, in the project's folder.

It prints the report, and exits as the command would.
"""

import dataclasses
import json
import os
import signal
import sys

from drivers import DRIVERS
from sabotage import after_first_write, child_of

import oblivio

CODES = {oblivio.InputError: 2, oblivio.PolicyError: 2, oblivio.RefusedError: 3, oblivio.Error: 1}


def main(driver, ending, id):
    caller = DRIVERS[driver][0](os.environ["DATABASE_URL"])
    handle, code = caller.open("oblivio.toml"), 0
    try:
        with after_first_write(lambda: ending == "kill-binary" and child_of(handle).kill()):
            print(json.dumps(dataclasses.asdict(caller.erase(handle, id)), default=str))
    except oblivio.Error as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        code = next(code for kind, code in CODES.items() if isinstance(error, kind))
    if ending == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    caller.end("rollback" if ending == "rollback" else "commit")
    caller.close()
    return code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
