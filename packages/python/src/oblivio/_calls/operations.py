"""The calls about the policy, the state and the clock."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Literal

from ..results import ApiKey, Checked, Draft, DrillCheck, Imported, Orphans
from .call import Call, FilePath, Period, absolute, call, describe


class OperationCalls:
    policy: str
    _database_url: str | None

    def _drafting(self, name: str, **args: object) -> Call[Draft]:
        asked: Call[Draft] = describe(
            name, Draft, policy=self.policy, database_url=self._database_url, **args
        )
        return replace(asked, needs_policy=False)

    @call
    def draft(self, *, subject: str | None = None) -> Call[Draft]:
        """Drafts the policy, as `oblivio init` does, but saves no file."""
        return self._drafting("draft", subject=subject)

    @call
    def update_draft(self) -> Call[Draft]:
        """Gives the policy with rules for what a migration has added, but saves no file."""
        return self._drafting("update_draft")

    @call
    def check(self, *, offline: bool = False) -> Call[Checked]:
        """Checks the policy against the schema. Unless `offline`, tries stores and providers."""
        return describe("check", Checked, offline=offline)

    @call
    def graph(self, format: Literal["svg", "mermaid", "dot"] = "svg") -> Call[str]:
        """Draws what the policy does to each table."""
        return describe("graph", str, format=format)

    @call
    def orphans(
        self,
        store: str | None = None,
        *,
        remove: bool = False,
        force: bool = False,
        min_age: Period | None = None,
        limit: int | None = None,
    ) -> Call[list[Orphans]]:
        """Lists or removes the objects that no row refers to."""
        args = {
            "store": store,
            "remove": remove,
            "force": force,
            "min_age": min_age,
            "limit": limit,
        }
        return describe("orphans", list[Orphans], **args)

    @call
    def drill(self, first: tuple[str, str], second: tuple[str, str]) -> Call[list[DrillCheck]]:
        """Rehearses on a staging system, and erases both accounts: each a login and a password."""
        return describe("drill", list[DrillCheck], accounts=[first, second])

    @call
    def create_api_key(self, name: str, scopes: Iterable[str]) -> Call[str]:
        """Makes an API key for the HTTP service, and gives its secret this once."""
        return describe("create_api_key", str, name=name, scopes=list(scopes))

    @call
    def api_keys(self) -> Call[list[ApiKey]]:
        """Every API key."""
        return describe("api_keys", list[ApiKey])

    @call
    def revoke_api_key(self, name: str) -> Call[None]:
        """Revokes an API key."""
        return describe("revoke_api_key", None, name=name)

    @call
    def export_ledger(self, path: FilePath) -> Call[int]:
        """Writes the ledger of erased accounts, and gives the number of its cases."""
        return describe("export_ledger", int, path=absolute(path))

    @call
    def import_ledger(self, path: FilePath) -> Call[Imported]:
        """Adds a ledger's cases to the state."""
        return describe("import_ledger", Imported, path=absolute(path))

    @call
    def rebind(self, *, also: bool = False) -> Call[None]:
        """Tells the state that the database has moved, or `also` has this address."""
        return describe("rebind", None, also=also)

    @call
    def rotate_key(self) -> Call[None]:
        """Rotates the state's encryption key."""
        return describe("rotate_key", None)

    @call
    def now(self) -> Call[datetime]:
        """Reads the handle's clock."""
        return describe("now", datetime)

    @call
    def set_clock(self, time: datetime | None) -> Call[None]:
        """Has the clock run on from `time`, or be the system's. It needs `state="memory"`."""
        return describe("set_clock", None, time=time)
