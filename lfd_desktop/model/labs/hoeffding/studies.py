"""The study behind each view of the Hoeffding lab."""

from lfd_desktop.model.labs.hoeffding.coins import Coins
from lfd_desktop.model.labs.hoeffding.lines import Lines
from lfd_desktop.model.labs.hoeffding.marbles import Bin, Fixed, Sizes
from lfd_desktop.model.labs.study import Study

STUDIES: dict[str, type[Study]] = {"bin": Bin, "sizes": Sizes, "fixed": Fixed, "coins": Coins, "lines": Lines}
