"""What the workbench shows of one family alone. A family with nothing of its own to show needs no entry."""

from lfd_desktop.model.families.family import Family
from lfd_desktop.ui.workbench.displays.display import Display
from lfd_desktop.ui.workbench.displays.kernels.display import KernelRidgeDisplay, RbfDisplay, SvmDisplay
from lfd_desktop.ui.workbench.displays.linear.display import LinearDisplay
from lfd_desktop.ui.workbench.displays.networks.display import NetworkDisplay
from lfd_desktop.ui.workbench.displays.trees.display import AdaBoostDisplay, StumpDisplay, TreeDisplay

DISPLAYS: list[Display] = [
    LinearDisplay(),
    StumpDisplay(),
    AdaBoostDisplay(),
    TreeDisplay(),
    NetworkDisplay(),
    SvmDisplay(),
    KernelRidgeDisplay(),
    RbfDisplay(),
]


def display_of(family: Family) -> Display:
    return next((each for each in DISPLAYS if isinstance(family, each.family)), Display())
