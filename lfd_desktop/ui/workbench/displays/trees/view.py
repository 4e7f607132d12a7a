"""What the views of stumps, AdaBoost and trees share."""

from typing import ClassVar

from lfd_desktop.model.families.family import Family
from lfd_desktop.ui.workbench.beside import PlotBeside


class FamilyView(PlotBeside):
    """Draws only runs of its own family. It may hear of an edit before the player has the new run."""

    family: ClassVar[type[Family]]
    needs_weights = False

    def refresh(self) -> None:
        if isinstance(self.player.run.family, self.family):
            super().refresh()
