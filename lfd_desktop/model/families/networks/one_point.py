"""One point's way through a network and its δ's way back, with sums that can be checked by hand."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.learning.backprop import Backprop
from lfd_desktop.core.models.network import Network
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.networks.family import Networks
from lfd_desktop.model.families.networks.words import activation_name

_TERMS = 32  # of a sum that is written out; the rest are given as one
_SLOPES = {"tanh": "1 − x²", "sigmoid": "x(1 − x)", "relu": "1 if s > 0, else 0", "linear": "1"}


class OnePoint:
    """`x`, `s` and `delta` are by layer, then by unit from 0. Layer 0 is the inputs, which have only an x."""

    @np.errstate(all="ignore")
    def __init__(self, family: Networks, g: Network, x_n: Floats, y_n: float) -> None:
        self._family, self._layers, self.y = family, g.layers, y_n
        z, loss = family.features(x_n[None]), family.algorithm.schedule.objective.loss
        backprop = Backprop(g.architecture, loss, g.w[:1], 1)
        self.gradient = backprop(z[None], np.full((1, 1, 1), y_n))[0]
        self.x = [z[0, 1:], *(each[0, :, 0] for each in backprop.x)]
        self.s = [np.empty(0), *(w @ np.r_[1, x] for w, x in zip(self._layers, self.x, strict=False))]
        self.delta = [np.empty(0), *(each[0, :, 0] for each in backprop.delta)]
        self.error = float(loss.error(self.x[-1], np.array(y_n))[0])

    def about_unit(self, layer: int, unit: int) -> str:
        """Units count from 1."""
        j, n = unit - 1, text.number
        if layer == 0:
            return f"This input is {n(self.x[0][j])} at this point. Inputs have no δ."
        w, s, x, delta = self._layers[layer - 1][j], self.s[layer][j], self.x[layer][j], self.delta[layer][j]
        forward = f"**s** = {n(w[0])} + {_sum(w[1:], self.x[layer - 1])} = **{n(s)}**."
        if layer == len(self._layers):
            return f"{forward}\n{self._about_output(x)} = **{n(delta)}**."
        activation = self._family.architecture.activation
        back = _sum(self._layers[layer][:, unit], self.delta[layer + 1])
        output = "s" if activation == "linear" else f"{activation_name(self._family)}(s)"
        return (
            f"{forward} **x** = {output} = **{n(x)}**.\n"
            f"**δ** = θ′(s)·Σwδ = **{n(delta)}**, from ({_SLOPES[activation]})·({back})."
        )

    def about_weight(self, layer: int, unit: int, source: int) -> str:
        place, n = self._family.architecture.place(layer, unit, source), text.number
        x, delta = self.x[layer - 1][source - 1] if source else 1.0, self.delta[layer][unit - 1]
        w = self._layers[layer - 1][unit - 1, source]
        return f"w = {n(w)}. **∂e/∂w** = x·δ = {_product(x, delta)} = **{n(self.gradient[place])}**."

    def _about_output(self, x: float) -> str:
        e = text.number(self.error)
        if self._family.gives_probability:
            return f"e = ln(1 + exp(−ys)) = {e}. **δ** = −y / (1 + exp(ys))"
        if self._family.setup.learner.loss == "hinge":
            return f"e = max(0, 1 − ys) = {e}. **δ** = −y if ys < 1, else 0"
        if self._family.architecture.squashes:
            return f"**x** = tanh(s) = **{text.number(x)}**. e = (x − y)² = {e}. **δ** = 2(x − y)(1 − x²)"
        return f"e = (s − y)² = {e}. **δ** = 2(s − y)"


def _product(a: float, b: float) -> str:
    return "×".join(f"({text.number(each)})" if each < 0 else text.number(each) for each in (a, b))


@np.errstate(all="ignore")
def _sum(a: Floats, b: Floats) -> str:
    shown = len(a) if len(a) <= _TERMS else _TERMS - 1
    terms = [_product(*pair) for pair in zip(a[:shown], b[:shown], strict=True)]
    if shown < len(a):
        terms.append(f"({text.number(float(a[shown:] @ b[shown:]))} from {len(a) - shown:,} more)")
    return " + ".join(terms) or "0"
