"""The Overfitting lab: what a richer hypothesis set gains in E_in, and what it loses in E_out."""

from lfd_desktop.ui.labs.overfitting.bias import BiasView
from lfd_desktop.ui.labs.overfitting.curves import CurvesView
from lfd_desktop.ui.labs.overfitting.fits import FitsView
from lfd_desktop.ui.labs.overfitting.maps import MapView
from lfd_desktop.ui.labs.overfitting.message import MessageView

VIEWS = {"fits": FitsView, "message": MessageView, "curves": CurvesView, "bias": BiasView, "map": MapView}
