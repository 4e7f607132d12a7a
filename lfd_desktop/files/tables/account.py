"""The sentences that say how a table was read. Every row and column that is not used is in them."""

from lfd_desktop.files.tables.column import Column
from lfd_desktop.files.tables.grid import CATEGORICAL, INPUT, LEFT_OUT
from lfd_desktop.files.tables.numbers import looks_like_number
from lfd_desktop.files.tables.roles import Role
from lfd_desktop.files.tables.table import Table, on_lines
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.layout import Layout


def of_inputs(roles: dict[Column, Role]) -> str:
    inputs = {column: role.name for column, role in roles.items() if role.name in (INPUT, CATEGORICAL)}
    if CATEGORICAL not in inputs.values() and not any(column.name for column in inputs):
        return f"Inputs: {on_lines([column.place + 1 for column in inputs], 'column')}."
    return f"Inputs: {text.listed([c.title + ' as 0/1' * (role == CATEGORICAL) for c, role in inputs.items()])}."


def of_label(label: Column, layout: Layout) -> str:
    if not layout.positive:
        return f"Real y: {label.title}."
    negative = text.listed([text.quoted(name) for name in layout.negative], 3) or "nothing"
    return f"Label: {label.title}, with {text.quoted(layout.positive)} as +1 and {negative} as −1."


def of_split(split: Column, held: int, tested: int) -> str:
    return f"Split by {split.title}: {held:,} held out for validation" + (
        f", {tested:,} for testing." if tested else "."
    )


def of_columns_left_out(roles: dict[Column, Role]) -> str:
    by_reason: dict[str, list[str]] = {}
    for column, role in roles.items():
        if role.name == LEFT_OUT:
            by_reason.setdefault(role.reason, []).append(column.title)
    groups = [f"{text.listed(titles, 100)} ({reason})" for reason, titles in by_reason.items()]
    return f"Not used: {'; '.join(groups)}." if groups else ""


def of_rows_left_out(table: Table, layout: Layout, other_classes: int) -> str:
    sentences = []
    if other_classes:
        classes = text.listed([text.quoted(name) for name in layout.left_out], 30)
        sentences.append(f"Set aside {text.count(other_classes, 'row')} of other classes: {classes}.")
    if skipped := table.skipped:
        above = [line for line in skipped if line < (table.header.lines or table.lines)[0]]
        if len(above) > 3:  # a page of prose is one range, with its empty lines
            skipped = [*range(above[0], above[-1] + 1), *skipped[len(above) :]]
        sentences.append(f"Skipped as titles, comments or extra headers: {on_lines(skipped)}.")
    if table.totals:
        sentences.append(f"Skipped as a row of totals: line {table.totals}.")
    if run_on := [line for line in table.grid.run_on if line > table.lines[0]]:
        sentences.append(f"Read as part of the row above, because of an open quotation mark: {on_lines(run_on)}.")
    if table.header.lines and all(looks_like_number(name) for name in table.header.names if name):
        sentences.append(f"The numbers on line {table.header.lines[0]} are taken as the columns' names.")
    return joined(*sentences)


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
