"""Keeps tests from the policy's stores and providers, where their ids are real people's."""

from collections.abc import Iterable

from ..connectors import Presence, Provider, Store, Target
from ._policy import read_section
from ._settings import Settings


class _EmptyStore(Store):
    def find(self, targets: list[Target]) -> Iterable[str]:
        return ()

    def remove(self, keys: list[str], operation: str) -> None:
        """It has found nothing to remove."""


class _EmptyProvider(Provider):
    def look_up(self, id: str) -> Presence:
        return "absent"

    def delete(self, id: str, operation: str) -> None:
        """It has no user to delete."""


def stand_ins(settings: Settings, section: str) -> dict[str, object]:
    """By name, for the section `stores` or `providers`."""
    kind = {"stores": _EmptyStore, "providers": _EmptyProvider}[section]
    names = read_section(settings, section)
    return {name: kind for name in names if name not in settings.real_in_tests}
