"""The Repeat lab's study for each view."""

from lfd_desktop.model.labs.repeat.runs import Runs, RunsWithCloud
from lfd_desktop.model.labs.repeat.shifted import Shifted
from lfd_desktop.model.labs.repeat.sizes import Sizes

STUDIES = {"runs": RunsWithCloud, "bounds": Runs, "size": Sizes, "shift": Shifted}
