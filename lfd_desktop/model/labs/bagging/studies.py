"""The study behind each view of the Bagging lab."""

from lfd_desktop.model.labs.bagging.bag import Bag
from lfd_desktop.model.labs.bagging.blend import Blend

STUDIES = {"bag": Bag, "blend": Blend}
