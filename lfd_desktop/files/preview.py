"""As much of a table as can be read with the answers so far, and the question that stops the rest."""

from contextlib import suppress
from dataclasses import dataclass, field

from lfd_desktop.files import opening
from lfd_desktop.files.imported import Imported
from lfd_desktop.files.opening import Request
from lfd_desktop.files.reading import interpret
from lfd_desktop.files.tables.column import Column
from lfd_desktop.files.tables.grid import Grid, WhichSheet
from lfd_desktop.files.tables.label import WhichLabel, label_of
from lfd_desktop.files.tables.roles import Role, own_role, roles_of
from lfd_desktop.files.tables.table import Table, table_of
from lfd_desktop.model.settings.limits import Refusal

_OF_GRID = ("sheet", "encoding", "decimal")  # the answers that change the cells


@dataclass
class Preview:
    request: Request
    grid: Grid | None = None
    table: Table | None = None
    label: Column | None = None
    roles: dict[Column, Role] = field(default_factory=dict)
    opened: Imported | None = None
    refusal: Refusal | None = None

    @property
    def candidates(self) -> list[Column]:
        """For the label, while that is the question."""
        return self.refusal.candidates if isinstance(self.refusal, WhichLabel) else []

    def sheets(self, answer: str) -> tuple[str, ...]:
        """The choices for `sheet` or for `test_sheet`, where they are known."""
        if isinstance(self.refusal, WhichSheet) and self.refusal.path == answer:
            return self.refusal.sheets
        in_this_file = answer == "sheet" or self.request.test in (None, self.request.path)
        return self.grid.sheets if self.grid and in_this_file else ()


def preview_of(request: Request, before: Preview | None = None) -> Preview:
    """The file is read again only if an answer since `before` needs it."""
    preview, reading = Preview(request), request.reading
    if before and all(getattr(before.request.reading, name) == getattr(reading, name) for name in _OF_GRID):
        preview.grid = before.grid
        preview.table = before.table if before.request.reading.header == reading.header else None
    try:
        preview.grid = preview.grid or opening.grid_of_request(request)
        table = preview.table = preview.table or table_of(preview.grid, reading)
        preview.roles, why = {column: own_role(column, table) for column in table.columns}, ""
        with suppress(Refusal):  # `interpret` raises it again
            preview.label, why = label_of(table, reading)
        preview.roles = roles_of(table, reading, preview.label, why)
        preview.opened = opening.apply(request, interpret(table, reading, request.name))
    except Refusal as refusal:
        preview.refusal = refusal
    return preview
