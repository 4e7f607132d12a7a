"""Neural networks: layer l has the signals s⁽ˡ⁾ = W⁽ˡ⁾x⁽ˡ⁻¹⁾ and the outputs x⁽ˡ⁾ = θ(s⁽ˡ⁾), from x⁽⁰⁾ = Φ(x)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Index, Mask
from lfd_desktop.core.data.features import Features, Polynomial
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.models.hypotheses import Hypotheses

_AT_ONCE = 32_768  # signals of one layer; so many stay in the processor's cache


class Activation(NamedTuple):
    """Both write into their second argument, which may be their first."""

    apply: Callable[[Floats, Floats], Floats]  # θ(s)
    slope: Callable[[Floats, Floats], Floats]  # θ′(s), from x = θ(s)


def _sigmoid(s: Floats, out: Floats) -> Floats:
    """1 / (1 + e⁻ˢ), by way of tanh, which cannot overflow."""
    np.tanh(np.multiply(s, 0.5, out), out)
    return np.multiply(np.add(out, 1, out), 0.5, out)


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda x, out: np.subtract(1.0, np.square(x, out), out)),
    "relu": Activation(lambda s, out: np.maximum(s, 0, out=out), np.sign),
    "sigmoid": Activation(_sigmoid, lambda x, out: np.subtract(x, np.square(x), out)),
    "linear": Activation(np.positive, lambda x, out: np.power(x, 0, out)),
}


@dataclass(frozen=True)
class Architecture:
    """All about a network but its weights. Φ begins with the constant, and so does each layer's x."""

    features: Features
    hidden: tuple[int, ...]
    activation: str = "tanh"
    squashes: bool = False  # the output is tanh(s), not s

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """The units of each layer, from the inputs to the output, without the constant."""
        return (len(self.features.names) - 1, *self.hidden, 1)

    @cached_property
    def ends(self) -> list[int]:
        """Where each layer's weights begin in the flat list, and where the last layer's end."""
        return np.cumsum([0, *((before + 1) * units for before, units in pairwise(self.sizes))]).tolist()

    @property
    def count(self) -> int:
        return self.ends[-1]

    def layers(self, w: np.ndarray) -> list[Floats]:
        """Views of flat weights (…, P) as (…, units, 1 + units before): a row for each unit, its bias first."""
        return [
            w[..., start:end].reshape(*w.shape[:-1], units, before + 1)
            for (start, end), (before, units) in zip(pairwise(self.ends), pairwise(self.sizes), strict=True)
        ]

    def place(self, layer: int, unit: int, source: int) -> int:
        """In the flat list, of the weight into a unit. Layers and units count from 1, and source 0 is the constant."""
        return self.ends[layer - 1] + (unit - 1) * (self.sizes[layer - 1] + 1) + source

    @property
    def biases(self) -> Mask:
        marked = np.zeros(self.count, dtype=bool)
        for layer in self.layers(marked):
            layer[:, 0] = True
        return marked

    def output(self, s: Floats) -> Floats:
        return np.tanh(s) if self.squashes else s

    def onward(self, layers: Sequence[Floats], s: Floats) -> list[Floats]:
        """Each layer's x (…, units, n), from the first layer's signals, which are written over."""
        theta, outputs = ACTIVATIONS[self.activation].apply, []
        for w in layers[1:]:
            outputs.append(theta(s, s))
            s = w[..., 1:] @ s
            s += w[..., :1]
        return [*outputs, self.output(s)]


class Network(Hypotheses):
    def __init__(self, architecture: Architecture, w: Floats) -> None:
        self.architecture, self.w = architecture, w  # (B, P)

    @property
    def layers(self) -> list[Floats]:
        """Of the first network."""
        return self.architecture.layers(self.w[0])

    @np.errstate(all="ignore")
    def units(self, z: Floats) -> list[Floats]:
        """What each unit of the first network computes at Φ(x) (n, D): (units, n) for each layer from the inputs on."""
        layers = self.layers
        return [z.T[1:], *self.architecture.onward(layers, layers[0] @ z.T)]

    def scores(self, x: Floats) -> Floats:
        return self._at(self.architecture.features(x)[None])

    def on(self, sample: Sample) -> Floats:
        return self._at(sample.through(self.architecture.features).z)

    @np.errstate(all="ignore")
    def _at(self, z: Floats) -> Floats:
        architecture, (runs, n, _) = self.architecture, z.shape
        points = _AT_ONCE // max(architecture.sizes[1:])
        networks, scores = max(points // max(n, 1), 1), np.empty((len(self), n))
        for b in range(0, len(self), networks):
            layers = architecture.layers(self.w[b : b + networks])
            own = (z if runs == 1 else z[np.arange(b, b + len(layers[0])) % runs]).swapaxes(1, 2)
            for i in range(0, n, points):
                outputs = architecture.onward(layers, layers[0] @ own[..., i : i + points])
                scores[b : b + networks, i : i + points] = outputs[-1][:, 0]
        return scores

    @np.errstate(all="ignore")
    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        """In single precision, which is several times as fast, unless the numbers are too large or small for it."""
        if np.abs(self.w[0]).max() < 1e3:
            scores = self._on_grid(x1, x2, np.float32)
            if 1e-2 < np.abs(scores).max() < 1e6:
                return scores
        return self._on_grid(x1, x2, np.float64)

    def _on_grid(self, x1: Floats, x2: Floats, kind: type) -> Floats:
        architecture = self.architecture
        first, layers = self.layers[0], architecture.layers(self.w[0].astype(kind))
        s: Floats = np.empty((len(first), len(x2), len(x1)), dtype=kind)
        for j, w_j in enumerate(first):
            s[j] = architecture.features.on_grid(w_j, x1, x2)
        s, points = s.reshape(len(first), -1), 2 * _AT_ONCE // max(architecture.sizes[1:])
        parts = [architecture.onward(layers, s[:, i : i + points])[-1] for i in range(0, s.shape[1], points)]
        return np.concatenate(parts, axis=1, dtype=float).reshape(len(x2), len(x1))

    def numbers(self) -> Floats:
        return self.w[0]

    def __len__(self) -> int:
        return len(self.w)

    def __getitem__(self, which: Index) -> "Network":
        return Network(self.architecture, np.array(self.w[which]))  # a view would keep the whole batch in memory

    def together(self, others: Sequence[Hypotheses]) -> "Network | None":
        own = self.architecture
        alike = [h.w for h in others if isinstance(h, Network) and (h.architecture is own or h.architecture == own)]
        return Network(own, np.concatenate([self.w, *alike])) if len(alike) == len(others) else None

    @property
    def transforms(self) -> tuple[Features, ...]:
        """A network on a polynomial is no polynomial, so no integral may take it for one."""
        features = self.architecture.features
        return () if isinstance(features, Polynomial) else (features,)

    @property
    def effort(self) -> float:
        architecture = self.architecture
        units = architecture.sizes[1:]
        return units[0] * architecture.features.effort / 2 + 1.5e-9 * sum(units) + 4e-11 * architecture.count

    def on_the_way_from(self, before: Hypotheses, part: float) -> "Network":
        return Network(self.architecture, (1 - part) * before.numbers() + part * self.w)
