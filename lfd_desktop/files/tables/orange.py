"""The types and roles that Orange writes into a header: in rows of their own, or as prefixes such as `cD#kind`."""

import re
from collections.abc import Sequence

from lfd_desktop.files.tables.grid import LABEL, LEFT_OUT, Declared

_CATEGORIES = {"d": True, "discrete": True, "c": False, "continuous": False, "t": None, "time": None, "": None}
_FREE_TEXT = {"s", "string", "text", "basket"}
_ROLES = {"class": LABEL, "c": LABEL} | dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), LEFT_OUT)
_PREFIXED = re.compile(r"(?=[^#])([cmi]?)([CDTS]?)([cmi]?)#(.+)")


def header_rows(head: list[list[str]]) -> tuple[int, dict[int, Declared]] | None:
    """How many rows the header has and what they declare, if the names are followed by types and perhaps by roles."""
    if len(head) < 3:
        return None
    types = [cell.lower() for cell in head[1]]
    flags = [[word for word in re.split(r"(?<!\\) +", cell.lower()) if word] for cell in head[2]]
    has_flags = any(flags) and all(word in _ROLES or "=" in word[1:] for words in flags for word in words)
    known = [kind in _CATEGORIES or kind in _FREE_TEXT for kind in types]
    lists_values = has_flags and all(is_known or " " in kind for is_known, kind in zip(known, types, strict=True))
    if not (lists_values or (all(known) and sum(map(bool, types)) > 1 and head[1] not in head[2:])):
        return _only_roles(types)
    declared = {}
    for place, kind in enumerate(types):
        role = next((_ROLES[word] for word in flags[place] if word in _ROLES), "") if has_flags else ""
        declared[place] = _declared(role, kind)
    return 2 + has_flags, declared


def _only_roles(cells: list[str]) -> tuple[int, dict[int, Declared]] | None:
    """An empty row of types is gone by now, which leaves the roles right below the names."""
    if "class" in cells and "" in cells and all(cell in _ROLES or not cell for cell in cells):
        return 2, {place: Declared(_ROLES.get(cell, "")) for place, cell in enumerate(cells)}
    return None


def prefixes(names: Sequence[str]) -> tuple[list[str], dict[int, Declared]]:
    """The names without their prefixes, and what the prefixes declare."""
    found = {place: match for place, name in enumerate(names) if (match := _PREFIXED.fullmatch(name))}
    declared = {place: _declared(_ROLES.get(m[1] or m[3], ""), m[2].lower()) for place, m in found.items()}
    return [found[place][4] if place in found else name for place, name in enumerate(names)], declared


def _declared(role: str, kind: str) -> Declared:
    if kind in _FREE_TEXT:
        return Declared(role or LEFT_OUT)
    return Declared(role, _CATEGORIES.get(kind, True))  # a list of values is a discrete type too
