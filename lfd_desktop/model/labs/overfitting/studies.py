"""The Overfitting lab's study for each view."""

from lfd_desktop.model.labs.overfitting.bias_variance import BiasVariance
from lfd_desktop.model.labs.overfitting.comparison import Message, TwoFits
from lfd_desktop.model.labs.overfitting.learning_curves import LearningCurves
from lfd_desktop.model.labs.overfitting.overfit_map import OverfitMap

STUDIES = {"fits": TwoFits, "message": Message, "curves": LearningCurves, "bias": BiasVariance, "map": OverfitMap}
