import pytest

from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.files.tables.answers import Reading


@pytest.fixture
def read(tmp_path):
    """Write a file, unless `content` is None, and open it with these answers."""

    def read(content, name="table.csv", test=None, **reading):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return resolve(Request(tmp_path / name, Reading(**reading), test=test and tmp_path / test))

    return read
