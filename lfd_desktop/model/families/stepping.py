"""Settings that any family which learns in steps may list as its own. Asking for one chooses no family."""

from lfd_desktop.core.learning.optimizers import OPTIMIZERS
from lfd_desktop.model.families.family import Family
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Setting

AUTOMATIC = "auto"
STEP_FORMULAS = {
    "plain": r"\mathbf{w} \leftarrow \mathbf{w} - \eta \nabla E",
    "momentum": r"\mathbf{v} \leftarrow 0.9\, \mathbf{v} + \nabla E,\quad "
    r"\mathbf{w} \leftarrow \mathbf{w} - \eta \mathbf{v}",
    "adam": r"\mathbf{w} \leftarrow \mathbf{w} - \eta\, \mathrm{mean}(\nabla E) / \mathrm{rms}(\nabla E)",
}
BATCH = Setting(
    "Batch",
    "The points in a step of sgd; automatic leaves it to the model",
    1,
    limits.ROWS,
    flag="batch",
    slider=(1, 500),
    log=True,
    path="learner.batch",
    kind=int,
    optional=True,
)
OPTIMIZER = Setting(
    "Optimizer",
    "How a gradient becomes a step; automatic leaves it to the model",
    choices={AUTOMATIC: "Automatic", **{name: each.title for name, each in OPTIMIZERS.items()}},
    flag="optimizer",
    path="learner.optimizer",
    default=AUTOMATIC,
)
STOP_EARLY = Setting(
    "Stop early, by validation",
    "Answer with the first step that has the lowest E_val",
    flag="stop-early",
    path="learner.stop_early",
    kind=bool,
    default=False,
)


def stops_early(family: Family) -> bool:
    """A bag offers its members' settings, but they see no validation points to stop by."""
    return STOP_EARLY.of(family.setup) and STOP_EARLY.path in family.uses and family.single is family
