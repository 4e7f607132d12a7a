"""A look over a MAT-file before scipy reads it: scipy unpacks without limit, and damage can crash the program."""

import math
import struct
import zlib
from collections.abc import Iterator

from lfd_desktop.files.tables.grid import check_unpacked
from lfd_desktop.model.settings import limits

_MATRIX, _COMPRESSED = 14, 15  # types of element
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CONTAINERS, _TEXT, _SPARSE, _LAST_NUMERIC = (1, 2, 3), 4, 5, 15  # classes of matrix
_COMPLEX = 0x800


def check(content: bytes) -> None:
    """Raises a `Refusal` if it is too large, and some other error if it is damaged."""
    order, total = "<" if content[126:128] == b"IM" else ">", 0
    for kind, body in _elements(memoryview(content)[128:], order):
        if kind == _COMPRESSED:
            unpacked = zlib.decompressobj().decompress(body, limits.FILE_BYTES + 1)
            check_unpacked(total := total + len(unpacked))
            kind, body = next(_elements(memoryview(unpacked), order))
        if kind != _MATRIX:
            raise ValueError("A variable is not a matrix")
        _check_matrix(body, order)


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    at = 0
    while at + 8 <= len(content):
        kind, size = struct.unpack_from(f"{order}II", content, at)
        if kind >> 16:  # up to four bytes share the tag's place
            yield kind & 0xFFFF, content[at + 4 : at + 4 + (kind >> 16)]
            at += 8
        else:
            yield kind, content[at + 8 : at + 8 + size]
            at += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _check_matrix(body: memoryview, order: str) -> None:
    parts = list(_elements(body, order))  # flags, shape, name, and then the values
    if not parts:
        return
    (flags,) = struct.unpack_from(f"{order}I", parts[0][1])
    matrix_class = flags & 0xFF
    holds_values = _TEXT <= matrix_class <= _LAST_NUMERIC
    if holds_values and len(parts) != 4 + 2 * (matrix_class == _SPARSE) + bool(flags & _COMPLEX):
        raise ValueError("A matrix has the wrong number of parts")
    if matrix_class <= _LAST_NUMERIC:
        shape = struct.unpack(f"{order}{len(parts[1][1]) // 4}i", parts[1][1])
        if len(shape) < 2 or min(shape) < 0 or (matrix_class in _CONTAINERS and math.prod(shape) > len(body)):
            raise ValueError("A matrix has an impossible shape")
    for kind, part in parts:
        if kind == _MATRIX and not holds_values:
            _check_matrix(part, order)
        elif kind not in _PLAIN_TYPES:
            raise ValueError("An element has an unknown type")
