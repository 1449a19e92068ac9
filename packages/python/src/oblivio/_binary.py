"""Finds the binary."""

import errno
import os
import platform
import sys
from pathlib import Path

from .errors import BinaryError, BinaryNotFoundError, UnsupportedPlatformError

_BUNDLED = Path(__file__).parent / "bin" / ("oblivio.exe" if sys.platform == "win32" else "oblivio")
_SYSTEMS = ("Linux", "Darwin", "Windows")
_PROCESSORS = ("x86_64", "amd64", "aarch64", "arm64")
_BUILD_IT = "build the binary with Cargo, and set OBLIVIO_BINARY to its path"


def find_binary() -> str:
    """The path in `OBLIVIO_BINARY`, or else that of the package's own. It is never on the PATH."""
    if chosen := os.environ.get("OBLIVIO_BINARY"):
        if not os.path.isfile(chosen):
            raise BinaryNotFoundError(f"OBLIVIO_BINARY is {chosen}, which is not a file")
        return os.path.abspath(chosen)
    if _BUNDLED.is_file():
        return str(_BUNDLED)
    if platform.system() not in _SYSTEMS or platform.machine().lower() not in _PROCESSORS:
        raise UnsupportedPlatformError(f"no wheel has a binary for {_platform()}; {_BUILD_IT}")
    raise BinaryNotFoundError(f"this package has no binary; install the wheel, or {_BUILD_IT}")


def cannot_start(binary: str, error: OSError) -> BinaryError:
    # A file that is there is "not found" if its loader is missing, as glibc's is on Alpine.
    if error.errno in (errno.ENOEXEC, errno.ENOENT):
        return UnsupportedPlatformError(f"{binary} is not a program for {_platform()}; {_BUILD_IT}")
    return BinaryError(f"cannot start {binary}: {error.strerror}")


def _platform() -> str:
    return f"{platform.system()} on {platform.machine()}"
