"""The calls that erase, export and prove."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from .._whom import Recipient, Whom, people, person
from ..errors import InputError
from ..results import Export, Manifest, Receipt, Rehearsal, Replayed, Report, Worked
from .call import Call, Day, FilePath, Origin, absolute, call, describe


class EraseOptions(Origin, total=False):
    """As the flags of `oblivio erase`."""

    no_scan: bool
    atomic: bool
    new_account: bool


class ExportOptions(Origin, total=False):
    """`language` is that of the archive's pages. The deadline counts from `received`."""

    received: Day | None
    language: str | None
    notify: Recipient | None


class ErasureCalls:
    @call
    def plan(
        self, whom: Iterable[Whom], *, scan: bool = False, new_account: bool = False
    ) -> Call[list[Report]]:
        """What erasing each would do. It changes nothing."""
        return describe("plan", list[Report], whom=people(whom), scan=scan, new_account=new_account)

    @call
    def erase(self, whom: Iterable[Whom], **options: Unpack[EraseOptions]) -> Call[list[Report]]:
        """Erases each now. A refusal, a failure or residue is in its report, and is not raised."""
        return describe("erase", list[Report], whom=people(whom), **options)

    @call
    def verify(self, whom: Whom, *, identifiers: Iterable[str] = ()) -> Call[Report]:
        """Scans for residue, also of these further identifiers. It changes nothing."""
        if isinstance(identifiers, str):
            raise InputError("`identifiers` is a list; put a single one in brackets")
        return describe("verify", Report, whom=person(whom), identifiers=list(identifiers))

    @call
    def replay(self, **options: Unpack[EraseOptions]) -> Call[Replayed]:
        """Erases again everyone whom a restored backup brought back."""
        return describe("replay", Replayed, **options)

    @call
    def rehearse(self) -> Call[Rehearsal]:
        """What the worker's next turn would do. It changes nothing."""
        return describe("rehearse", Rehearsal)

    @call
    def work_once(self) -> Call[Worked]:
        """Runs one turn of the worker."""
        return describe("work_once", Worked)

    @call
    def export(self, whom: Whom, path: FilePath, **options: Unpack[ExportOptions]) -> Call[Export]:
        """Writes a copy of the person's data to a ZIP file."""
        return describe("export", Export, whom=person(whom), path=absolute(path), **options)

    @call
    def request_export(self, whom: Whom, **options: Unpack[ExportOptions]) -> Call[Export]:
        """Has the worker make a copy, for `download`."""
        return describe("request_export", Export, whom=person(whom), **options)

    @call
    def export_status(self, export: str) -> Call[Export]:
        """Where an export stands."""
        return describe("export_status", Export, export=export)

    @call
    def download(self, export: str, path: FilePath) -> Call[int]:
        """Saves an export that is ready, and gives the file's size."""
        return describe("download", int, export=export, path=absolute(path))

    @call
    def receipt(self, whom: Whom) -> Call[str]:
        """The signed receipt of a closed case. Reformatting it would break the signature."""
        return describe("receipt", str, whom=person(whom))

    @call
    def public_key(self) -> Call[str]:
        """The key that verifies receipts and exports."""
        return describe("public_key", str)

    @call
    def verify_receipt(self, receipt: str, public_key: str) -> Call[Receipt]:
        """Raises unless the signature is valid. It needs no policy."""
        asked: Call[Receipt] = describe(
            "verify_receipt", Receipt, receipt=receipt, public_key=public_key
        )
        return replace(asked, needs_policy=False)

    @call
    def verify_export(self, path: FilePath, public_key: str) -> Call[Manifest]:
        """Raises unless the archive is as it was signed. It needs no policy."""
        asked: Call[Manifest] = describe(
            "verify_export", Manifest, path=absolute(path), public_key=public_key
        )
        return replace(asked, needs_policy=False)
