"""Numbers as people and spreadsheets spell them."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

NO_LABEL = {"", "na", "n/a", "nan", "?", "null", "#n/a", "<na>"}
NO_NUMBER = NO_LABEL | {"none", "-", "--", ".", "..", "n.a.", "missing"}
PLAIN = str.maketrans({"−": "-", "–": "-", "‐": "-", "—": "-", "\xa0": " ", "\u202f": " ", "\u2009": " ", "∞": "inf"})
PLAIN |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # the full-width forms of ASCII

_SIMPLE = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_COMMA_DECIMAL = re.compile(r"[-+]?(\d*|\d{1,3}([. '’]\d{3})+),\d+(e[-+]?\d+)?")
_POINT_DECIMAL = re.compile(r"[-+]?(\d*|\d{1,3}([, '’]\d{3})+)\.\d+(e[-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([,.])\d{3}")  # 1,234 and 1.234 are each a thousandfold apart
_ACCOUNTS = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")  # (3.5) and 3.5- are negative
_DRESS = re.compile(r"^'|[$€£¥]")
# A spreadsheet's errors in any language: #DIV/0!, #NAME?, #N/A, #NV, ######## and Err:502.
_ERROR = re.compile(r"#[^\s#]+[!?]|#(?![A-F]{6}$)[^\W\d]([^\W\d]|[/.])+|#{3,}|Err:\d{3}")


def is_error(cell: str) -> bool:
    cell = cell.strip()
    return bool(_ERROR.fullmatch(cell)) and (cell == cell.upper() or cell[-1] in "!?" or cell[0] != "#")


def is_missing(cell: str) -> bool:
    return tidy(cell) in NO_NUMBER or is_error(cell)


def tidy(cell: str) -> str:
    return cell.translate(PLAIN).strip().lower()


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells prove to be decimal, if they prove just one."""
    marks = set()
    for cell in map(tidy, cells):
        if not _EITHER.fullmatch(cell):
            marks |= {mark for mark, form in ((",", _COMMA_DECIMAL), (".", _POINT_DECIMAL)) if form.fullmatch(cell)}
    return marks.pop() if len(marks) == 1 else None


@lru_cache(4096)  # the head's cells are looked at several times
def looks_like_number(cell: str) -> bool:
    value = 0 if _SIMPLE.fullmatch(cell) else parse(cell, ".")
    return value is not None and not math.isnan(value)


def looks_like_value(cell: str) -> bool:
    return looks_like_number(cell) or is_error(cell)


def parse(cell: str, mark: str | None, stated: bool = False) -> float | None:
    """The value, NaN if it is missing, or None for text. `mark` is the decimal mark, `stated` by the user or not."""
    plain = _DRESS.sub("", tidy(cell)).strip()
    if plain in NO_NUMBER or is_error(cell):
        return math.nan
    if negative := _ACCOUNTS.fullmatch(plain):
        plain = f"-{negative[1] or negative[2]}"
    scale = 100 if plain.endswith("%") else 1
    plain = plain.removesuffix("%").strip()
    if either := _EITHER.fullmatch(plain):
        if not stated and (either[1], mark) in ((",", None), (".", ",")):
            raise Refusal(f"In {text.quoted(cell)}, the mark may be decimal or group thousands. Say which.", "decimal")
        plain = plain.replace(either[1], "." if either[1] == (mark or ".") else "")
    elif _COMMA_DECIMAL.fullmatch(plain):
        plain = re.sub(r"[. '’]", "", plain).replace(",", ".")
    elif _POINT_DECIMAL.fullmatch(plain):
        plain = re.sub(r"[, '’]", "", plain)
    elif grouped := _GROUPED.fullmatch(plain):
        plain = plain.replace(grouped[1], "")
    try:
        return None if "_" in plain else float(plain) / scale
    except ValueError:
        return None
