"""Which format a file is in, going by its first bytes. One that is not read is named, with what to do."""

import io
import re
import zipfile

from lfd_desktop.files.tables import arff, arrays, delimited, libsvm, workbook
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.grid import Declared, Grid, check_unpacked, label_last
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1254", "cp932", "cp949", "gb18030", "big5")
_EXPORT, _UNPACK = "Export the table as CSV, and open that.", "Unpack it, and open the table inside."
_NOT_READ = {
    rb"\x1f\x8b": f"It is packed with gzip. {_UNPACK} If it is R's own data file, use write.csv in R.",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x1f\x9d|\x28\xb5\x2f\xfd|.{257}ustar": f"It is an archive. {_UNPACK}",
    rb"MATLAB 7\.\d MAT-file": "It is a MATLAB 7.3 file, which is not read. Save it again with the option -v7.",
    rb"# Created by Octave.*# name:.*# name:": "It is in Octave's text format. Save it again with the option -v7.",
    rb"\x89HDF": f"It is an HDF5 file, which is not read. {_EXPORT}",
    rb"PAR1\x15": f"It is a Parquet file, which is not read. {_EXPORT}",
    rb"ARROW1\0|FEA1\0": f"It is a Feather file, which is not read. {_EXPORT}",
    rb"\x80[\x02-\x05]": f"It is a Python pickle, which is never loaded because it can run code. {_EXPORT}",
    rb"RD[XA][23]\n|X\n\0\0\0": "It is R's own data file, which is not read. Use write.csv in R, and open that.",
    rb"\$FL[23]": f"It is an SPSS file, which is not read. {_EXPORT}",
    rb"<stata_dta>|[\x6e-\x73][\x01\x02]\x01\0": f"It is a Stata file, which is not read. {_EXPORT}",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": f"It is a SAS file, which is not read. {_EXPORT}",
    rb"SQLite format 3": f"It is an SQLite database, which is not read. {_EXPORT}",
    rb"%PDF-\d": "It is a PDF document, which is not read. Copy the table into a spreadsheet, and open that.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "It is a picture, not a text file. Open the table that it was made from.",
}
_TEXT_NOT_READ = {
    r"\s*(\{\s*\"|\[\s*[\[{])": f"It is JSON, which is not read. {_EXPORT}",
    r"(?i)\s*<(!doctype html|html|table)\b": "It is a web page. Download the raw file, or copy the table and paste it.",
    r"\s*<\?xml": f"It is XML, which is not read. {_EXPORT}",
    r"\{\\rtf": "It is rich text (RTF), which is not read. Save it as plain text, and open that.",
}
# What `csv_out.save_points` writes: a byte-order mark, quoted names, and every input as Python prints a float.
_FLOAT = r"-?(?:\d+\.\d+|\d(?:\.\d+)?e[-+]\d+)"
_EXPORTED_NAMES = re.compile(rb'\xef\xbb\xbf("([^"]|"")*",)+"([^"]|"")*"\r\n')
_EXPORTED_ROWS = re.compile(rf"(?:(?:{_FLOAT},)+(?:-?1|({_FLOAT}))(,training|,validation)?\r\n)+".encode())


def grid_of(content: bytes, reading: Reading, first_index: int | None = None) -> Grid:
    """`first_index` is the training file's, when this is its LIBSVM test file."""
    for start, sentence in _NOT_READ.items():
        if re.match(start, content[:100_000] if b".*" in start else content[:300], re.S):
            raise Refusal(sentence)
    if content.startswith(b"PK\x03\x04"):
        return _zipped(content, reading.sheet)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook.read(content, reading.sheet)
    if content.startswith(b"\x93NUMPY"):
        return arrays.read_numpy(content, reading.sheet)
    if content.startswith(b"MATLAB 5.0 MAT-file"):
        return arrays.read_matlab(content, reading.sheet)
    encoding = reading.encoding or _encoding_of(content)
    grid = grid_of_text(_decoded(content, encoding), reading, first_index)
    if not encoding.lower().startswith(("ascii", "utf")):
        grid = grid._replace(notes=(*grid.notes, f"The text was read in the encoding {encoding}."))
    return grid._replace(declared=_roles_of_export(content, grid) or grid.declared)


def grid_of_text(content: str, reading: Reading, first_index: int | None = None) -> Grid:
    if "\0" in content:
        raise Refusal("It is not a text file.")
    if "\r" in content:
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    content = content.replace("\ufeff", "").rstrip("\x1a")
    for start, sentence in _TEXT_NOT_READ.items():
        if re.match(start, content[:300]):
            raise Refusal(sentence)
    first_lines = content[:100_000].split("\n", 2_000)[:2_000]
    if arff.matches(first_lines):
        return arff.read(content.split("\n"))
    if libsvm.matches(first_lines):
        return libsvm.read(content.split("\n"), first_index)
    return delimited.read(content, reading.decimal)


def _encoding_of(content: bytes) -> str:
    import chardet  # slow to import

    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_UNICODE + _CODE_PAGES)
    if found["encoding"] is None:
        raise Refusal("It is not a text file.")
    return found["encoding"]


def _decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding, "backslashreplace")
    except (LookupError, ValueError):
        sentence = f"There is no encoding {text.quoted(encoding)}. Try utf-8, cp1252, big5 or shift_jis."
        raise Refusal(sentence, "encoding") from None


def _zipped(content: bytes, sheet: str) -> Grid:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Refusal("It is a damaged workbook or archive.") from None
    if "word/document.xml" in sizes:
        raise Refusal("It is a Word document, which is not read. Copy the table, and paste it here.")
    if any(name.endswith(".iwa") for name in sizes):
        raise Refusal(f"It is an Apple Numbers document, which is not read. {_EXPORT}")
    is_workbook = "content.xml" in sizes or any(name.lower().startswith(("xl/", "xl\\")) for name in sizes)
    if not is_workbook and not all(name.endswith(".npy") for name in sizes):
        raise Refusal(f"It is a zip archive. {_UNPACK}")
    check_unpacked(sum(sizes.values()))
    return workbook.read(content, sheet) if is_workbook else arrays.read_numpy(content, sheet)


def _roles_of_export(content: bytes, grid: Grid) -> dict[int, Declared]:
    """Points that this app exported open as they were: every input stays, and the task is the same."""
    names = _EXPORTED_NAMES.match(content[:100_000])
    rows = names and _EXPORTED_ROWS.fullmatch(content, names.end(), content.rfind(b"\n", 0, names.end() + 20_000) + 1)
    if not rows:
        return {}
    inputs = grid.cells.shape[1] - 1 - bool(rows[2])
    roles = label_last(inputs)
    return roles | {inputs: roles[inputs]._replace(categories=not rows[1])}
