"""Bytes to and from the disk, and where the shipped resources are."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

Stamp = tuple[int, int, int] | None
_PACKAGE = Path(__file__).parents[1]
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except Refusal as refusal:
        refusal.args = (f"{name}: {refusal}",)
        raise


def read(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            content = file.read((size or limit) + 1) if size <= limit else b""  # a pipe has no size
    except OSError as error:
        raise Refusal(f"It cannot be read ({error.strerror}).") from None
    if max(size, len(content)) > limit:
        raise Refusal(f"It is over the limit of {limit // 10**6} MB.")
    return content


def write(path: Path, chunks: Iterable[bytes]) -> None:
    """All or nothing: the old file is replaced only once the new one is whole and on the disk."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        if os.path.lexists(target) and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(0, "it is read-only, or not a file")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        said = f"{path.name or path} was not saved ({error.strerror}). Any earlier version is unchanged."
        raise Refusal(said) from None


def is_same(path: Path, other: Path | None) -> bool:
    """Whether both are one existing file, under any name or link."""
    try:
        return other is not None and path.samefile(other)
    except OSError:
        return False


def protect(sources: Iterable[Path | None], out: Path) -> None:
    """Refuse an output that would land on a file that the work was read from."""
    if any(is_same(out, source) for source in sources):
        raise Refusal(f"{out.name} is a file that this work was read from, and would be lost. Choose another name.")


def stamp_of(path: Path) -> Stamp:
    """Something that changes whenever the file is written; None if there is no such file."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns, found.st_ino
