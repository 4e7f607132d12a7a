"""What the user can say about a table, by a flag or in the preview."""

from typing import Annotated

from lfd_desktop.model.settings.schema import Group, Setting

NONE = "none"  # as the header or the split: there is none


class Reading(Group, frozen=True):
    """The user's answers about a table. Whatever is left empty is taken from the file, or asked."""

    label: Annotated[str, Setting("Label", "The label's column, by name or number from 1", flag="label")] = ""
    inputs: Annotated[str, Setting("Inputs", "The inputs' columns, such as A,B", flag="inputs")] = ""
    categorical: Annotated[
        str, Setting("Categorical inputs", "Columns whose numbers stand for categories", flag="categorical")
    ] = ""
    split: Annotated[str, Setting("Split", "The column that says which rows train, or none", flag="split")] = ""
    positive: Annotated[str, Setting("+1 class", "The label that is +1", flag="positive")] = ""
    negative: Annotated[str, Setting("−1 class", "The label that is −1; all the rest by default", flag="negative")] = ""
    sheet: Annotated[
        str, Setting("Sheet", "A workbook's sheet or a file's array, by name or number from 1", flag="sheet")
    ] = ""
    test_sheet: Annotated[
        str, Setting("Test set", "The test set's sheet or array, in the test file or else in FILE", flag="test-sheet")
    ] = ""
    header: Annotated[str, Setting("Header", "The line with the columns' names, or none", flag="header")] = ""
    encoding: Annotated[
        str, Setting("Encoding", "For text that was guessed wrongly, such as big5 or cp1254", flag="encoding")
    ] = ""
    decimal: Annotated[
        str,
        Setting(
            "Decimal mark",
            "Settles numbers such as 1,234",
            choices={"": "From the file", "point": "Point", "comma": "Comma"},
            flag="decimal",
        ),
    ] = ""
    task: str = ""
    roles: tuple[tuple[int, str], ...] = ()  # chosen in the preview: a column's place from 0, and its role
