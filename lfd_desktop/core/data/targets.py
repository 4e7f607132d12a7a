"""Known targets: where points come from, and how they are labelled."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Index
from lfd_desktop.core.data.features import Functions, Polynomial, squares
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.linear import Linear


@dataclass(frozen=True, eq=False)
class UniformTarget:
    """f is a hypothesis, or its sign, on inputs that are uniform in a box. There is one f, or one for each run."""

    f: Hypotheses
    is_regression: bool = False
    low: tuple[float, ...] = (-1.0, -1.0)
    high: tuple[float, ...] = (1.0, 1.0)
    plus_area: Callable[[Floats, Floats], Floats] | None = None  # ∫∫ [f > 0] from the origin to (x₁, x₂), if known

    def __call__(self, x: Floats) -> Floats:
        """f: (B, N, d) → (B, N)."""
        one = x.reshape(1, -1, x.shape[-1]) if len(self.f) == 1 else x
        s = self.f.on(Sample(one, np.empty(one.shape[:2]))).reshape(x.shape[:2])
        return s if self.is_regression else np.where(s > 0, 1.0, -1.0)

    def draw(self, streams: Streams, runs: int, n: int) -> tuple[Floats, Floats]:
        x = streams.uniform("inputs", runs, n, len(self.low)) * np.subtract(self.high, self.low) + self.low
        return x, self(x)

    def only(self, runs: Index) -> "UniformTarget":
        """The target of these runs."""
        return self if len(self.f) == 1 else replace(self, f=self.f[runs])


@dataclass(frozen=True, eq=False)
class Clouds:
    """Each class is an even mixture of round Gaussians; the −1 class is the +1 class turned by half a turn.

    The classes may overlap, so even the best boundary, where they are equally likely, makes mistakes.
    """

    centres: Floats  # (K, 2), of the +1 class
    sigma: float
    is_regression = False

    def draw(self, streams: Streams, runs: int, n: int) -> tuple[Floats, Floats]:
        which = (streams.uniform("inputs", runs, n) * 2 * len(self.centres)).astype(np.int64)
        y = np.where(which % 2, -1.0, 1.0)
        return y[..., None] * self.centres[which // 2] + self.sigma * streams.normal("spread", runs, n, 2), y

    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        """Positive where +1 is the likelier class; NaN where no point ever falls."""
        plus, minus = self.density(x1, x2, +1), self.density(x1, x2, -1)
        return np.where(plus + minus > 1e-30, np.log(plus + 1e-300) - np.log(minus + 1e-300), np.nan)

    def density(self, x1: Floats, x2: Floats, y: int) -> Floats:
        """Proportional to p(x | y) at every crossing, a row for each x₂."""
        return self.bells(x2, 1, y).T @ self.bells(x1, 0, y)

    def density_at(self, x1: Floats, x2: Floats, y: int) -> Floats:
        """The same at scattered points, read off a grid: the logarithm is nearly linear between its nodes."""
        ticks = np.linspace(-self.reach, self.reach, 401)
        table = np.log(self.density(ticks, ticks, y) + 1e-300)
        (across, j), (up, i) = (np.modf(np.interp(x, ticks, np.linspace(0, 400 - 1e-9, 401))) for x in (x1, x2))
        i, j = i.astype(np.int64), j.astype(np.int64)
        low, high = (table[row, j] * (1 - across) + table[row, j + 1] * across for row in (i, i + 1))
        return np.exp(low * (1 - up) + high * up)

    def quantiles(self, shares: Floats, i: int) -> tuple[Floats, Floats]:
        """The values of input i that have these shares of the points below them, and how dense it is there."""
        fine = np.linspace(-self.reach, self.reach, 2001)
        marginal = (self.bells(fine, i, +1) + self.bells(fine, i, -1)).sum(axis=0)
        x_i = np.interp(shares, (marginal.cumsum() - marginal / 2) / marginal.sum(), fine)
        return x_i, np.interp(x_i, fine, marginal)

    def only(self, runs: Index) -> "Clouds":
        return self

    def bells(self, x_i: Floats, i: int, y: int) -> Floats:
        """Each Gaussian of class y along input i: (K, len(x_i))."""
        return np.exp(-np.minimum(((x_i - y * self.centres[:, i, None]) / self.sigma) ** 2 / 2, 300))

    @cached_property
    def reach(self) -> float:
        return float(np.abs(self.centres).max() + 6 * self.sigma)


Target = UniformTarget | Clouds


def draw(target: Target, streams: Streams, runs: int, n: int, noise: float) -> tuple[Floats, Floats]:
    """x (B, N, d) and y (B, N). Noise is the chance that a label is flipped, or the σ added to a real y.

    For one run, a larger N keeps the first points and more noise keeps the flips already made.
    """
    x, f = target.draw(streams, runs, n)
    if noise == 0:
        return x, f
    if target.is_regression:
        return x, f + noise * streams.normal("noise", runs, n)
    return x, np.where(streams.uniform("noise", runs, n) < noise, -f, f)


def random_line(streams: Streams, runs: int, order: int) -> Target:
    """The line through two uniform points."""
    p, q = np.insert(2 * streams.uniform("target", runs, 2, 2) - 1, 0, 1, axis=-1).swapaxes(0, 1)
    w = np.cross(p, q)
    return UniformTarget(Linear(Polynomial.full(1, 2), w / np.linalg.norm(w[:, 1:], axis=-1, keepdims=True)))


def random_polynomial(streams: Streams, runs: int, order: int) -> Target:
    """Standard normal weights on Legendre features, with w₀ set to make the classes equally common."""
    features = Polynomial.full(order, 2, legendre=True)
    w = streams.normal("target", runs, len(features.terms))
    ticks = np.linspace(-0.95, 0.95, 20)
    w[:, 0] -= np.median(w @ features(np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2)).T, axis=-1)
    return UniformTarget(Linear(features, w))


def random_legendre(streams: Streams, runs: int, order: int) -> Target:
    """Σ a_q·L_q(x) with standard normal a_q, scaled so that f² is 1 on average."""
    a = streams.normal("target", runs, order + 1) / np.sqrt((1 / (2 * np.arange(order + 1) + 1)).sum())
    return UniformTarget(
        Linear(Polynomial.full(order, 1, legendre=True), a), is_regression=True, low=(-1.0,), high=(1.0,)
    )


@cache
def circle() -> Target:
    f = Linear(Polynomial(squares(2), (0.0, 0.0), (1.0, 1.0)), np.array([[0.6, -1, -1]]))
    return UniformTarget(f, plus_area=lambda x1, x2: 0.6 * _in_unit_disc(x1 / 0.6**0.5, x2 / 0.6**0.5))


def _in_unit_disc(x1: Floats, x2: Floats) -> Floats:
    """The signed area that it shares with the rectangle from the origin to (x₁, x₂)."""

    def under_arc(x: Floats) -> Floats:
        return (x * np.sqrt(1 - x * x) + np.arcsin(x)) / 2

    width, height = np.minimum(np.abs(x1), 1), np.minimum(np.abs(x2), 1)
    meeting = np.sqrt(1 - height * height)  # of the top and the arc
    area = np.where(width > meeting, meeting * height + under_arc(width) - under_arc(meeting), width * height)
    return np.sign(x1) * np.sign(x2) * area


@cache
def xor() -> Target:
    f = Linear(Polynomial.full(2, 2), np.array([[0, 0, 0, 0, -1.0, 0]]))
    return UniformTarget(f, plus_area=lambda x1, x2: np.minimum(x1 * x2, 0))


@cache
def threshold() -> Target:
    """sign(x), on one input."""
    return UniformTarget(Linear(Polynomial.full(1, 1), np.array([[0, 1.0]])), low=(-1.0,), high=(1.0,))


@cache
def gaussians() -> Target:
    return Clouds(np.array([[0.35, 0.3]]), sigma=0.27)


@cache
def moons() -> Target:
    angle = np.linspace(0, np.pi, 48)
    return Clouds(0.56 * np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25]), sigma=0.075)


@cache
def spiral() -> Target:
    along = np.sqrt(np.linspace(0.02, 1, 120))
    angle = 2.5 * np.pi * along
    return Clouds(0.9 * along[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), sigma=0.045)


@cache
def sine() -> Target:
    features = Functions(("sin(pi*x1)",), (lambda x: np.sin(np.pi * x[0]),))
    return UniformTarget(Linear(features, np.ones((1, 1))), is_regression=True, low=(-1.0,), high=(1.0,))


class Known(NamedTuple):
    title: str
    make: Callable[[Streams, int, int], Target]  # from the streams, the number of runs and Q_f
    has_order: bool = False
    on_a_line: bool = False  # it classifies one input, where the others take two


TARGETS = {
    "classify": {
        "line": Known("Random line", random_line),
        "circle": Known("Circle", lambda *_: circle()),
        "xor": Known("XOR", lambda *_: xor()),
        "gaussians": Known("Two Gaussians", lambda *_: gaussians()),
        "moons": Known("Two half-moons", lambda *_: moons()),
        "spiral": Known("Spiral", lambda *_: spiral()),
        "polynomial": Known("Random polynomial", random_polynomial, has_order=True),
        "threshold": Known("sign(x), one input", lambda *_: threshold(), on_a_line=True),
    },
    "regress": {
        "sine": Known("sin(πx)", lambda *_: sine()),
        "line": Known("Random line", lambda streams, runs, _: random_legendre(streams, runs, 1)),
        "polynomial": Known("Random polynomial", random_legendre, has_order=True),
    },
}
