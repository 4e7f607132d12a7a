"""The Growth lab: count dichotomies, watch m_H(N) fall behind 2^N, and put it in the VC bound."""

from lfd_desktop.ui.labs.growth.bound import BoundView
from lfd_desktop.ui.labs.growth.counting import GrowthView, LabelingsView

VIEWS = {"labelings": LabelingsView, "growth": GrowthView, "bound": BoundView}
