"""The study behind each view of the Validation lab."""

from lfd_desktop.model.labs.validation.cross import FoldByFold
from lfd_desktop.model.labs.validation.repeats import Optimism, SizeOfK
from lfd_desktop.model.labs.validation.selection import Selection

STUDIES = {"folds": FoldByFold, "select": Selection, "optimism": Optimism, "size": SizeOfK}
