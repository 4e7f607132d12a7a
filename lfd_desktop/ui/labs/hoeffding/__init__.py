"""The Hoeffding lab: one bin, one fixed h, and what goes wrong when the best of many is picked."""

from lfd_desktop.ui.labs.hoeffding.bin import BinView, SizesView
from lfd_desktop.ui.labs.hoeffding.coins import CoinsView
from lfd_desktop.ui.labs.hoeffding.fixed import FixedView
from lfd_desktop.ui.labs.hoeffding.lines import LinesView

VIEWS = {"bin": BinView, "sizes": SizesView, "fixed": FixedView, "coins": CoinsView, "lines": LinesView}
