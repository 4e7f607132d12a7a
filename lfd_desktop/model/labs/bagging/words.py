"""What the Bagging lab and its report both say."""

from lfd_desktop.model import text
from lfd_desktop.model.limits import Refusal
from lfd_desktop.model.setup import Data

TIES = "A tied vote has score 0 and counts as a mistake, whatever the label."
NO_VC = "A vote can draw what no member can, so the members’ VC bound does not cover it."
OUT_OF_BAG = "E_oob judges each training point by only the members that never drew it."


def need_points(data: Data) -> None:
    if not len(data.points):
        raise Refusal("There are no points to learn from. Place some on the workbench, or choose a target.", "data.n")
    if data.points.held.all():
        raise Refusal("Every point is held out, so there is nothing to train on. Lower the share.", "data.validate")


def oddity(diverged: int, one_class: int, all_one_class: bool) -> str:
    if diverged:
        return f"{text.count(diverged, 'member')} diverged: η is too large. Lower it, or make it automatic."
    if all_one_class:
        return "Every training point has the same label, so no member has seen the other class."
    return f"{text.count(one_class, 'member')} drew points of one class only. Raise N′." if one_class else ""
