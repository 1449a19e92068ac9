"""Copies of a person's data."""

from datetime import datetime
from typing import Literal

from ._reading import result
from .reports import Omission


@result
class Export:
    """A request for a copy. The numbers are None until the archive is made."""

    export: str
    state: Literal["pending", "ready", "done", "dropped"]
    received_at: datetime
    deadline_at: datetime
    completed_at: datetime | None
    expires_at: datetime | None
    rows: int | None
    tables: int | None
    files: int | None
    bytes: int | None
    error: str | None
    by: str | None
    reason: str | None


@result
class ArchivedFile:
    """A file in the archive."""

    path: str
    bytes: int
    sha256: str


@result
class Manifest:
    """The manifest of an archive whose signature and files are valid."""

    format: int
    export: str
    public_key: str
    received_at: datetime
    made_at: datetime
    rows: dict[str, int]
    omitted_columns: dict[str, list[str]]
    left_out: list[Omission]
    shared_files: int
    missing_files: int
    files: list[ArchivedFile]
