"""How a table became points."""

from lfd_desktop.model.schema import Group


class Layout(Group, frozen=True):
    """How the points were taken from their file, so that a test file can be taken the same way."""

    places: tuple[int, ...] = ()  # of the inputs' columns, then the label's, from 0
    positive: str = ""
    negative: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of the same columns as `places`; "" where the file gives none
    categories: tuple[tuple[str, ...], ...] = ()  # of each input's column; all but the first become 0/1 inputs
    width: int = 0  # how many columns the file has
    first_index: int | None = None  # of a LIBSVM file: 0 or 1

    @property
    def input_names(self) -> tuple[str, ...]:
        """The file's own name for each input, or "" where an input has none to itself."""
        names: list[str] = []
        for name, categories in zip(self.names, self.categories, strict=False):
            names += [""] * (len(categories) - 1) if len(categories) > 2 else [name]
        return tuple(names)
