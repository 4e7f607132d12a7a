"""What each of the preview's choices offers. One with fewer than two options is not shown."""

from collections.abc import Mapping

from lfd_desktop.files.preview import Preview
from lfd_desktop.files.tables.answers import NONE, Reading
from lfd_desktop.files.tables.column import MOST_CLASSES, class_key
from lfd_desktop.files.tables.grid import HEAD
from lfd_desktop.model.settings.schema import settings_of
from lfd_desktop.ui.import_dialog.columns import name_of

Offer = tuple[Mapping[str, str], str | None]  # a choice's options, and the one that holds
_ENCODINGS = {
    "": "From the file",
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean",
}


def of_label(preview: Preview) -> dict[str, Offer]:
    if preview.table is None:
        return {}
    reading, label = preview.request.reading, preview.label
    columns = {f"#{column.place + 1}": name_of(column) for column in (*preview.candidates, *preview.table.columns)}
    offers: dict[str, Offer] = {"label": (columns, f"#{label.place + 1}" if label else None)}
    if label is None:
        return offers
    data = preview.opened.experiment.data if preview.opened else None
    if label.numeric:
        offers["task"] = ({"classify": "Classify", "regress": "Regress"}, data.task if data else reading.task)
    if not (data and data.is_regression) and label.distinct <= MOST_CLASSES:
        classes = {name: name[:60] for name in label.classes[0]}
        spelled = {class_key(name): name for name in classes}
        positive = data.layout.positive if data and data.layout else reading.positive
        offers["positive"] = (classes, spelled.get(class_key(positive)))
        if len(classes) > 2 or reading.negative:
            offers["negative"] = ({"": "All the rest"} | classes, spelled.get(class_key(reading.negative), ""))
    return offers


def of_file(preview: Preview, test_sheets: tuple[str, ...]) -> dict[str, Offer]:
    request, grid, reading = preview.request, preview.grid, preview.request.reading
    sheets, sheet = preview.sheets("sheet"), grid.sheet if grid else None
    tests = {name: name for name in test_sheets if request.test or name != sheet}
    tested = next(
        (n for i, n in enumerate(test_sheets, 1) if reading.test_sheet.casefold() in (n.casefold(), str(i))), ""
    )
    offers: dict[str, Offer] = {
        "sheet": ({name: name for name in sheets}, sheet),
        "test_sheet": (tests if request.test else {"": "None"} | tests, tested),
    }
    if request.path and not sheets and not (grid and grid.sheets):
        typed = {reading.encoding: reading.encoding} if reading.encoding not in _ENCODINGS else {}
        offers["encoding"] = (_ENCODINGS | typed, reading.encoding)
    if grid and grid.names is None:
        rows = dict(zip(grid.lines[:HEAD].tolist(), grid.cells[:HEAD].tolist(), strict=False))
        rows |= {line: cells for line, cells in grid.comments.items() if cells}
        header = preview.table.header if preview.table else None
        last = max(int(preview.table.lines[0]) if preview.table else 0, min(rows)) + (8 if header else HEAD)
        lines = {
            str(line): f"Line {line}: {', '.join(filter(None, rows[line][:12]))[:40]}"
            for line in sorted(rows)
            if line < last
        }
        found = None if header is None else str(header.lines[0]) if header.lines else NONE
        offers["header"] = ({NONE: "None"} | lines, found)
        offers["decimal"] = (settings_of(Reading)["decimal"].choices, reading.decimal)
    return offers
