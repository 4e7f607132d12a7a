"""How a table became points."""

from lfd_desktop.model.settings.schema import Group


class Layout(Group, frozen=True):
    """How the points were taken from their file, so that a test file can be taken the same way."""

    places: tuple[int, ...] = ()  # of the inputs' columns, then the label's, from 0
    positive: str = ""
    negative: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
