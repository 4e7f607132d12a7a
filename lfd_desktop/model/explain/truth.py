"""Hiding the target f, and everything that only f can tell. Results pass through here on their way to a view."""

import re
from collections.abc import Mapping

from lfd_desktop.model.explain.text import HIDDEN

_NEEDS_F = re.compile(
    r"e_out|e_shifted|gap|gain|overfit|optimism|flattered|beyond|broken|wider|worst_share|crossing|_miss$"
    r"|^(f|bias|best_(order|lambda|k)|sum|measured_(epsilon|n|[0-9]+)|cell_(mean|se|median|sd|share))$"
)


def needs_f(name: str) -> bool:
    return _NEEDS_F.search(name) is not None


def masked(numbers: Mapping[str, float | None], revealed: bool) -> dict[str, float | None]:
    return {name: value if revealed or not needs_f(name) else HIDDEN for name, value in numbers.items()}
