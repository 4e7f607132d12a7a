"""Networks: their views, and on the canvas the unit under the mouse and the first layer's lines."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lfd_desktop.core.models.linear import Linear
from lfd_desktop.core.models.network import Network
from lfd_desktop.model.families.networks.family import Networks
from lfd_desktop.model.runs.measurements import Measurements
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots, Mark, Shade
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.xspace import bundle, contour
from lfd_desktop.ui.workbench.displays.display import Display
from lfd_desktop.ui.workbench.displays.networks.backprop_view import BackpropView
from lfd_desktop.ui.workbench.displays.networks.diagram import name_of
from lfd_desktop.ui.workbench.displays.networks.focus import Part, focus_of
from lfd_desktop.ui.workbench.displays.networks.marks import levels_of
from lfd_desktop.ui.workbench.displays.networks.network_view import NetworkView
from lfd_desktop.ui.workbench.displays.networks.pictures import shades
from lfd_desktop.ui.workbench.displays.networks.starts_view import StartsView

if TYPE_CHECKING:
    from lfd_desktop.ui.workbench.canvas import RunCanvas

_SIDE, _ALONG = 80, 300  # values along each side of the plane, and along a graph


class NetworkDisplay(Display):
    family = Networks
    views = {"network": NetworkView, "backprop": BackpropView, "starts": StartsView}

    def over(self, canvas: RunCanvas, measured: Measurements) -> list[Mark]:
        view, focus, marks = canvas.player.document.experiment.view, focus_of(canvas.selection), list[Mark]()
        if not isinstance(g := canvas.player.drawn(measured.t)[1], Network):
            return []
        if view.beside in ("network", "backprop") and focus.unit and focus.unit.exists(g.architecture.sizes):
            marks += _unit(canvas, g, focus.unit)
        if view.units and g.architecture.hidden and canvas.draws_hypotheses:
            marks += _first_layer(canvas, g)
        if view.beside == "backprop" and focus.row is not None and focus.row < len(canvas.data.points):
            across, up = canvas.places()
            marks.append(Dots(across[focus.row], up[focus.row], 24, "diamond", "ring", role="accent"))
        return marks


def _unit(canvas: RunCanvas, g: Network, part: Part) -> list[Mark]:
    """Its picture in the place of g's. Where the canvas cannot show one, rings on the points that excite it."""
    extent, architecture, name = canvas.extent, g.architecture, name_of(g.architecture, *part[:2])
    across, up = np.linspace(extent.left, extent.right, _SIDE), np.linspace(extent.bottom, extent.top, _SIDE)
    x = np.dstack(np.meshgrid(across, up)).reshape(-1, 2) if canvas.kind == "plane" else canvas.data.points.x
    if canvas.kind == "graph":
        x = np.linspace(extent.left, extent.right, _ALONG)[:, None]
    output = g.units(architecture.features(x))[part.layer][[part.unit - 1]]
    if canvas.kind == "graph":
        return [Curve(x[:, 0], output[0], 3, role="picked")]
    values = shades(architecture, part.layer, output, canvas.data.is_regression)[0]
    if canvas.kind != "plane":
        return [canvas.ringed(values > 0, role="picked", label=Verbatim(f"{name} is on"))]
    values = values.reshape(_SIDE, _SIDE)
    edge = Curve(*contour(across, up, values), 2.5, role="picked")
    cover = Bars(-np.inf, np.inf, -np.inf, np.inf, role="paper")
    return [
        cover,
        Shade(levels_of(values), extent[:4], alpha=0.5),
        edge,
        *(replace(m, label="") for m in canvas.dots.marks),
    ]


def _first_layer(canvas: RunCanvas, g: Network) -> list[Mark]:
    """Where each unit's signal is 0; over one input, what each unit puts out."""
    features, extent = g.architecture.features, canvas.extent
    if canvas.kind == "graph":
        across = np.linspace(extent.left, extent.right, _ALONG)
        lines = bundle(across, g.units(features(across[:, None]))[1])
    else:
        across, up = np.linspace(extent.left, extent.right, _SIDE), np.linspace(extent.bottom, extent.top, _SIDE)
        each = [contour(across, up, Linear(features, w[None]).on_grid(across, up)) for w in g.layers[0]]
        x, y = np.hstack([np.c_[np.array(line), [np.nan, np.nan]] for line in each])
        lines = x, y
    return [Curve(*lines, 1.3, role="series0", alpha=0.8, label="layer 1")]
