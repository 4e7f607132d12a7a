"""How a table became points."""

import re

from lfd_desktop.model.settings.schema import Group


class Layout(Group, frozen=True):
    """How the points were taken from their file, so that a test file can be taken the same way."""

    places: tuple[int, ...] = ()  # of the inputs' columns, then the label's, from 0
    positive: str = ""
    negative: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of the same columns as `places`; "" where the file gives none
    categories: tuple[tuple[str, ...], ...] = ()  # of each input's column; all but the first become 0/1 inputs
    width: int = 0  # how many columns the file has
    first_index: int | None = None  # of a LIBSVM file: 0 or 1


def own_names(layout: Layout | None) -> tuple[str, ...]:
    """The name by which each input can be typed in a feature: its column's own, or "" if that will not do."""
    names: list[str] = []
    for name, categories in zip(layout.names, layout.categories, strict=False) if layout else ():
        names += [""] * (len(categories) - 1) if len(categories) > 2 else [name.lower()]
    return tuple(name if name.isidentifier() and names.count(name) == 1 else "" for name in names)


def as_typed(features: str, layout: Layout | None) -> str:
    """Features in which xₖ is the k-th input, as they must be typed where a file has its own idea of x1, x2, …"""
    names = {f"x{i + 1}": name for i, name in enumerate(own_names(layout)) if name}
    if all(name == usual or not re.fullmatch(r"x\d+", name) for usual, name in names.items()):
        return features
    return re.sub(r"\bx\d+\b", lambda usual: names.get(usual[0], usual[0]), features)
