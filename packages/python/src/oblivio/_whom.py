"""The ways to name a person."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias
from uuid import UUID

from .errors import InputError


@dataclass(frozen=True)
class Case:
    """Names a case, by its id."""

    id: str


@dataclass(frozen=True)
class Identifier:
    """Names the one account that has this address or other identifier, or else a guest."""

    text: str = field(repr=False)


@dataclass(frozen=True)
class Recipient:
    """Whom to mail once the request is carried out."""

    address: str = field(repr=False)
    language: str | None = None


AccountId: TypeAlias = int | str | UUID
Whom: TypeAlias = AccountId | Case | Identifier


def account(id: AccountId) -> str:
    # Anything has a `str`, and that of a user object may be someone else's id.
    if isinstance(id, bool) or not isinstance(id, int | str | UUID):
        wrong = f"an account id is an int, a str or a UUID, not a {id.__class__.__name__}"
        raise InputError(f"{wrong}; {advice}" if (advice := _instead_of(id)) else wrong)
    return str(id)


def _instead_of(row: object) -> str | None:
    """What to pass in the place of an ORM's object. `__class__` sees through `request.user`."""
    kinds = {(kind.__module__, kind.__name__) for kind in row.__class__.__mro__}
    if ("django.db.models.base", "Model") in kinds:
        return "pass `oblivio.django.account_id(user)`"
    if ("django.contrib.auth.models", "AnonymousUser") in kinds:
        return "nobody is signed in"
    if any(hasattr(row.__class__, name) for name in ("__mapper__", "_meta", "id")):
        return "pass its primary key, such as `user.id`"
    return None


def person(whom: Whom) -> str | dict[str, str]:
    if isinstance(whom, Case):
        return {"case": whom.id}
    if isinstance(whom, Identifier):
        return {"identifier": whom.text}
    return account(whom)


def people(whom: Iterable[Whom]) -> list[str | dict[str, str]]:
    # "42" would be read as the accounts 4 and 2.
    if isinstance(whom, str | bytes | bytearray) or not issubclass(whom.__class__, Iterable):
        wrong = "this call takes a list of accounts; put a single one in brackets"
        raise InputError(f"{wrong}, and {advice}" if (advice := _instead_of(whom)) else wrong)
    return [person(one) for one in whom]
