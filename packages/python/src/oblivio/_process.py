"""The binary as a process that takes and gives lines."""

import contextlib
import os
import select
import subprocess
import sys
import threading
from collections.abc import Generator

from ._binary import cannot_start, find_binary

# The binary ends within two seconds of the end of its input.
_GRACE_SECONDS = 3
# The system writes a line of this length whole, or not at all.
_ATOMIC_BYTES = getattr(select, "PIPE_BUF", 512)


class Process:
    """Its pipes have no buffers, whose locks and content a fork would copy."""

    def __init__(self, policy: str) -> None:
        self.binary = find_binary()
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW
        try:
            # With the policy's path, it also reads the `.env` beside that.
            self._popen = subprocess.Popen(
                [self.binary, "rpc", "--policy", policy],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                creationflags=flags,
            )
        except OSError as error:
            raise cannot_start(self.binary, error) from None
        assert self._popen.stdin and self._popen.stdout
        self._input, self._output = self._popen.stdin, self._popen.stdout
        self._writing = threading.RLock()
        self._parent = os.getpid()

    @property
    def is_inherited(self) -> bool:
        """Whether it belongs to the process that this one was forked from."""
        return self._parent != os.getpid()

    def write(self, line: bytes) -> None:
        """Ignores a process that has gone, since `lines` then ends."""
        with self._writing:
            try:
                rest = memoryview(line)
                while rest:
                    rest = rest[self._input.write(rest) :]
            except (OSError, ValueError):
                pass
            except BaseException:
                # Half a line would spoil the next one.
                if len(line) > _ATOMIC_BYTES:
                    self.kill()
                raise

    def lines(self) -> Generator[bytes, None, None]:
        pieces: list[bytes] = []
        with self._output:
            while piece := self._output.read(1 << 16):
                pieces.append(piece)
                if b"\n" in piece:
                    *whole, rest = b"".join(pieces).split(b"\n")
                    pieces = [rest] if rest else []
                    yield from whole

    def kill(self) -> None:
        self._popen.kill()

    def end(self) -> str:
        """Ends it, by force if need be, and says how it ended."""
        # A writer is stuck if the process hangs.
        if not self._writing.acquire(timeout=_GRACE_SECONDS):
            self.kill()
            self._writing.acquire()
        try:
            self._input.close()
        finally:
            self._writing.release()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._popen.wait(_GRACE_SECONDS)
        self.kill()
        code = self._popen.wait()
        return f"by signal {-code}" if code < 0 else f"with exit code {code}"

    def disown(self) -> None:
        """After a fork: lets go of the pipes, so that the process still sees its parent end."""
        self._input.close()
        self._output.close()
        # Or `Popen` would warn that it still runs.
        self._popen.returncode = 0
