"""The workbench's points as the labs divide them: some train, some validate, and a file of others tests."""

import numpy as np

from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Data


def training_points(data: Data) -> Points:
    if not len(data.points):
        raise Refusal("There are no points to train on. Place some on the workbench, or choose a target.", "data.n")
    if data.points.held.all():
        raise Refusal("Every point is held out, so there is nothing to train on. Lower the share.", "data.validate")
    return data.points[~data.points.held] if data.points.held.any() else data.points


def parts_of(data: Data) -> dict[str, Points]:
    """Those that have points, by the name of the error that is measured on each."""
    parts = {"e_in": training_points(data), "e_val": data.points[data.points.held], "e_test": data.test}
    return {name: points for name, points in parts.items() if points}


def all_training(data: Data) -> Data:
    """The same points with none held out, as a retrained g sees them."""
    return put(data, {"validate": "0", "points": data.points.holding(np.zeros(len(data.points), dtype=bool))})
