"""The `oblivio` command, which hands over to the binary."""

import os
import signal
import subprocess
import sys
from typing import NoReturn

from ._binary import cannot_start, find_binary
from .errors import BinaryError

# Set for the binary, which has no use for it. This script finds it only if it has started itself.
_HANDED_OVER = "OBLIVIO_HANDED_OVER"


def _hand_over() -> NoReturn:
    binary = find_binary()
    if os.environ.get(_HANDED_OVER) == binary:
        raise BinaryError("OBLIVIO_BINARY names the package's own command; unset it")
    os.environ[_HANDED_OVER] = binary
    try:
        if sys.platform == "win32":
            # Windows cannot replace a process. Ctrl-C reaches the binary too, which acts on it.
            signal.signal(signal.SIGINT, lambda *_: None)
            sys.exit(subprocess.call([binary, *sys.argv[1:]]))
        os.execv(binary, [binary, *sys.argv[1:]])
    except OSError as error:
        raise cannot_start(binary, error) from None


def main() -> NoReturn:
    try:
        _hand_over()
    except BinaryError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
