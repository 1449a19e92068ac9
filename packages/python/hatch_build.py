"""Gives the wheel the platform of its binary, which `scripts/package-python` names."""

import os
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlatformHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if platform := os.environ.get("OBLIVIO_WHEEL_PLATFORM"):
            build_data.update(tag=f"py3-none-{platform}", pure_python=False)
