#!/usr/bin/env python3
"""Fails if top-level modules of a crate import each other in a circle.

usage: scripts/cycles.py SOURCE_FOLDER...
"""

import re
import sys
from pathlib import Path

Graph = dict[str, set[str]]

REEXPORT = r"pub(?:\(crate\))? use (?:crate::|self::)?(\w+)::([^;]*);"


def named_in(source: str) -> set[str]:
    """The first segment of every `crate::` path, outside comments and inline tests."""
    source = re.sub(r"//.*", "", re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", source)[0])
    names = set(re.findall(r"\bcrate::(\w+)", source))
    for group in re.findall(r"\buse crate::\{(.*?)\};", source, re.DOTALL):
        while (flat := re.sub(r"\{[^{}]*\}", "", group)) != group:
            group = flat
        names |= set(re.findall(r"(?:^|,)\s*(\w+)", group))
    return names


def imports(src: Path) -> Graph:
    """A name that the crate's root re-exports counts for the module that it comes from."""
    graph: Graph = {}
    home: dict[str, str] = {}
    for path in src.rglob("*.rs"):
        module = path.relative_to(src).parts[0].removesuffix(".rs")
        if module in ("lib", "main"):
            for origin, names in re.findall(REEXPORT, path.read_text()):
                home |= dict.fromkeys(re.findall(r"\b[A-Z]\w*", names), origin)
        elif "tests" not in path.with_suffix("").relative_to(src).parts:
            graph.setdefault(module, set()).update(named_in(path.read_text()))
    return {
        module: {home.get(name, name) for name in names} & (graph.keys() - {module})
        for module, names in graph.items()
    }


def circles(graph: Graph) -> list[list[str]]:
    reach = {module: set(used) for module, used in graph.items()}
    for via in graph:
        for reached in reach.values():
            if via in reached:
                reached |= reach[via]
    found = {frozenset(it for it in reach[module] if module in reach[it]) for module in graph}
    return sorted(sorted(circle) for circle in found if circle)


if __name__ == "__main__":
    errors = [
        f"{folder}: these modules import each other in a circle: {', '.join(circle)}"
        for folder in sys.argv[1:]
        for circle in circles(imports(Path(folder)))
    ]
    sys.exit("\n".join(errors) or None)
