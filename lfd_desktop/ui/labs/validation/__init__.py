"""The Validation lab."""

from lfd_desktop.ui.labs.validation.folds import FoldsView
from lfd_desktop.ui.labs.validation.optimism import OptimismView
from lfd_desktop.ui.labs.validation.selection import SelectionView
from lfd_desktop.ui.labs.validation.size import SizeView

VIEWS = {"folds": FoldsView, "select": SelectionView, "optimism": OptimismView, "size": SizeView}
