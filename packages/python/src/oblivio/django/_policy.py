"""What the app reads in the policy itself. The binary judges everything else."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from ._settings import Settings


def read_section(settings: Settings, name: str) -> dict[str, Any]:
    """Empty if there is no such section, or no policy."""
    try:
        section = tomllib.loads(Path(settings.policy).read_text("utf-8-sig")).get(name)
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(f"cannot read {settings.policy} as TOML 1.0: {error}") from None
    return section if isinstance(section, dict) else {}


def disagreements(settings: Settings) -> Iterator[str]:
    """Where the command, which knows only the policy, would act otherwise than the project."""
    if read_section(settings, "database").get("url", "env:DATABASE_URL") != "env:DATABASE_URL":
        yield (
            f"remove `[database] url` from {settings.policy}, or the command would use that "
            "database and not Django's; for another role, set OBLIVIO's DATABASE_URL"
        )
    events = read_section(settings, "events")
    for hook, key, name in (
        (settings.on_event, "subscriber", "ON_EVENT"),
        (settings.before_erase, "before_erase", "BEFORE_ERASE"),
    ):
        if hook is not None and events.get(key) is not True:
            yield (
                f"add `{key} = true` under `[events]` in {settings.policy}, or the command would "
                f"erase without OBLIVIO's {name}"
            )
