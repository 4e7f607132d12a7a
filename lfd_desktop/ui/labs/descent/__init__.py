"""The Descent lab."""

from lfd_desktop.ui.labs.descent.views import PathView, RatesView

VIEWS = {"path": PathView, "rates": RatesView}
