"""The Bagging lab."""

from lfd_desktop.ui.labs.bagging.bag import BagView
from lfd_desktop.ui.labs.bagging.blend import BlendView

VIEWS = {"bag": BagView, "blend": BlendView}
