"""The Repeat lab: the workbench's experiment on many fresh samples."""

from lfd_desktop.ui.labs.repeat.bounds import BoundsView
from lfd_desktop.ui.labs.repeat.runs import RunsView
from lfd_desktop.ui.labs.repeat.shift import ShiftView
from lfd_desktop.ui.labs.repeat.sizes import SizesView

VIEWS = {"runs": RunsView, "bounds": BoundsView, "size": SizesView, "shift": ShiftView}
