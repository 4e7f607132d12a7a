"""The marks and views of each kernel family."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.models.kernels import Expansion
from lfd_desktop.model.families.kernels.rbf import RbfNetworks
from lfd_desktop.model.families.kernels.rbf import frame_of as rbf_frame
from lfd_desktop.model.families.kernels.ridge import KernelRidge
from lfd_desktop.model.families.kernels.svm import SupportVectors
from lfd_desktop.model.families.kernels.svm_words import frame_of as dual_frame
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.widgets.marks import Arrow, Curve, Dots, Mark
from lfd_desktop.ui.widgets.xspace import point_size
from lfd_desktop.ui.workbench.displays.bands import margin_band
from lfd_desktop.ui.workbench.displays.display import Display
from lfd_desktop.ui.workbench.displays.kernels import marks
from lfd_desktop.ui.workbench.displays.kernels.views import ClusteringError, KernelMatrix, PrimalAndDual

if TYPE_CHECKING:
    from lfd_desktop.ui.workbench.canvas import RunCanvas


class SvmDisplay(Display):
    family = SupportVectors
    views = {"dual": PrimalAndDual, "gram": KernelMatrix}

    def under(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        run, family, frame = measured.run, measured.run.family, dual_frame(measured.run, measured.t)
        if not (isinstance(family, SupportVectors) and frame.alpha.any()):
            return []
        label = "margin" if frame.share == 1 and run.stopped == "converged" else "|s| < 1"
        band = margin_band(canvas, canvas.player.drawn(measured.t)[1], 1, label)
        slack = [] if family.is_hard else marks.slack_bars(canvas, run, frame)
        return band + slack + marks.support_vectors(canvas, run, frame)

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        """The canvas rings the first point of SMO's pair. This rings the second, and joins the two."""
        run, family, t = measured.run, measured.run.family, canvas.followed_step(measured)
        assert isinstance(family, SupportVectors)
        found = [] if family.weighed else _hovered_bump(canvas, family.kernel)
        if t is not None and t < run.last and (move := dual_frame(run, t).move):
            across, up = (place[run.train_rows[[move.i, move.j]]] for place in canvas.places())
            size = max(point_size(len(canvas.data.points)), 8) + 17
            found += [Curve(across, up, role="picked"), Dots(across[1], up[1], size, fill="ring", role="picked")]
        return found


class KernelRidgeDisplay(Display):
    family = KernelRidge
    views = {"gram": KernelMatrix}

    def under(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        return marks.summed_bumps(canvas, measured.g)

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        family = measured.run.family
        assert isinstance(family, KernelRidge)
        return _hovered_bump(canvas, family.kernel)


class RbfDisplay(Display):
    family = RbfNetworks
    views = {"clustering": ClusteringError}

    def under(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        g = measured.g
        assert isinstance(g, Expansion)
        return marks.cells(canvas, g.kernel, g.centres) + marks.summed_bumps(canvas, canvas.player.drawn(measured.t)[1])

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        """The centres, with an arrow to where each goes next."""
        g = measured.g
        assert isinstance(g, Expansion)
        if canvas.kind == "predicted":
            return []

        def places(centres: Floats) -> Floats:
            if canvas.kind != "graph":
                return centres[:, canvas.pair]
            extent = canvas.extent
            return np.c_[centres, np.full(len(centres), 0.96 * extent.bottom + 0.04 * extent.top)]

        found, t = _hovered_bump(canvas, g.kernel), canvas.followed_step(measured)
        if t is not None and len(pair := rbf_frame(measured.run, 0).clusterings[t : t + 2]) == 2:
            moves = zip(*(places(each.centres).tolist() for each in pair), strict=True)
            found += [Arrow(tuple(tail), tuple(tip), role="picked") for tail, tip in moves]
        across, up = places(g.centres).T
        return [*found, Dots(across, up, 15 * canvas.shrink, "diamond", role="series0", label="centre")]


def _hovered_bump(canvas: RunCanvas, kernel: Callable[[Floats, Floats], Floats]) -> list[Mark]:
    row, x = canvas.selection.hovered, canvas.data.points.x
    return [] if row is None or row >= len(x) else marks.bump(canvas, kernel, x[row])
