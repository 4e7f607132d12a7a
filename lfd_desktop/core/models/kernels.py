"""Kernels K(x, x′), and the hypotheses that are sums of them: s(x) = Σ βₙ·K(xₙ, x) + b."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from lfd_desktop.core.arrays import Floats, Index
from lfd_desktop.core.data.features import Features, Polynomial, terms_up_to
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.models.hypotheses import Hypotheses, Several

_AT_ONCE = 100_000  # values of a kernel
_FEW_INPUTS = 4  # up to which distances are summed input by input, which is exact
_FAINTEST = -300.0  # a bump below e to this power is 0, since arithmetic near underflow is slow


class Kernel(ABC):
    def seen(self, x: Floats) -> Floats:
        """The inputs as the kernel sees them."""
        return x

    @abstractmethod
    def between(self, u: Floats, v: Floats) -> Floats:
        """Of inputs that are `seen`: (M, d), (N, d) → (M, N)."""

    @abstractmethod
    def diagonal(self, u: Floats) -> Floats:
        """K(x, x), of inputs that are `seen`."""

    def __call__(self, x: Floats, other: Floats) -> Floats:
        return self.between(self.seen(x), self.seen(other))

    def sums(self, beta: Floats, centres: Floats, x: Floats) -> Floats:
        """Σ βₘ·K(centreₘ, x), a few columns at a time: (B, M), (M, d), (N, d) → (B, N)."""
        u, v, step = self.seen(centres), self.seen(x), max(_AT_ONCE // (len(centres) + 1), 16)
        return np.hstack([beta @ self.between(u, v[n : n + step]) for n in range(0, max(len(v), 1), step)])

    def on_grid(self, beta: Floats, centres: Floats, x1: Floats, x2: Floats, b: float = 0.0) -> Floats:
        crossings = np.dstack(np.meshgrid(x1, x2)).reshape(-1, 2)
        return self.sums(beta[None], centres, crossings).reshape(len(x2), len(x1)) + b

    def effort(self, centres: int) -> float:
        """Roughly the seconds that `on_grid` takes for each crossing."""
        return 1e-8 * (centres + 1)


class Dot(Kernel):
    """zᵀz′, for features that are written out."""

    def between(self, u: Floats, v: Floats) -> Floats:
        return u @ v.T

    def diagonal(self, u: Floats) -> Floats:
        return np.einsum("nd,nd->n", u, u)


@dataclass(frozen=True)
class _OnScaledInputs(Kernel):
    centre: tuple[float, ...]
    radius: tuple[float, ...]
    gamma: float

    def seen(self, x: Floats) -> Floats:
        return np.asfortranarray((x - self.centre) / self.radius)


@dataclass(frozen=True)
class Gaussian(_OnScaledInputs):
    """exp(−γ‖x − x′‖²)."""

    def between(self, u: Floats, v: Floats) -> Floats:
        return self._fall(squared_distances(u, v))

    def diagonal(self, u: Floats) -> Floats:
        return np.ones(len(u))

    def on_grid(self, beta: Floats, centres: Floats, x1: Floats, x2: Floats, b: float = 0.0) -> Floats:
        """A bump is one along x₁ times one along x₂, so the whole grid is a matrix product.

        Wide bumps are summed at a few nodes and interpolated, which is exact but for rounding. That would decide
        the sign far from every centre, so it is done only where b outweighs it.
        """
        axes = [(x - self.centre[i]) / self.radius[i] for i, x in enumerate((x1, x2))]
        counts = [int(16 + 6 * math.sqrt(self.gamma) * float(axis.max() - axis.min())) for axis in axes]
        few = all(count < min(len(axis) / 2, len(beta)) for count, axis in zip(counts, axes, strict=True))
        if few and abs(b) > 1e-9 * np.abs(beta).sum():
            (nodes_1, across), (nodes_2, up) = map(_interpolation, (axis.tobytes() for axis in axes), counts)
            return up @ (self._on_axes(beta, centres, nodes_1, nodes_2) + b) @ across.T
        return self._on_axes(beta, centres, *axes) + b

    def _on_axes(self, beta: Floats, centres: Floats, *axes: Floats) -> Floats:
        total = np.zeros((len(axes[1]), len(axes[0])))
        for start in range(0, len(beta), step := 500):
            u = self.seen(centres[start : start + step])
            across, up = (self._fall((u[:, i, None] - axis) ** 2) for i, axis in enumerate(axes))
            total += (up.T * beta[start : start + step]) @ across
        return total

    def effort(self, centres: int) -> float:
        return 2e-9 + 6e-11 * centres

    def _fall(self, squares: Floats) -> Floats:
        squares *= -self.gamma
        if squares.size and squares.min() < _FAINTEST:
            return np.exp(np.maximum(squares, _FAINTEST)) * (squares >= _FAINTEST)
        return np.exp(squares, out=squares)


@dataclass(frozen=True)
class PolynomialKernel(_OnScaledInputs):
    """(coef0 + γ·xᵀx′)^Q."""

    degree: int
    coef0: float

    def between(self, u: Floats, v: Floats) -> Floats:
        return self._raised(u @ v.T)

    def diagonal(self, u: Floats) -> Floats:
        return self._raised(Dot().diagonal(u))

    def written_out(self) -> tuple[Polynomial, Floats]:
        """Φ_Q, and the factor for each feature that makes Φ(x)ᵀΦ(x′) this kernel: the multinomial theorem."""
        terms, factors = terms_up_to(self.degree, len(self.centre)), []
        for term in terms:
            order = sum(power for _, power in term)
            ways = math.perm(self.degree, order) // math.prod(math.factorial(power) for _, power in term)
            factors.append(math.sqrt(ways * self.coef0 ** (self.degree - order) * self.gamma**order))
        return Polynomial(terms, self.centre, self.radius), np.array(factors)

    def _raised(self, products: Floats) -> Floats:
        base = self.coef0 + self.gamma * products
        return math.prod([base] * self.degree, start=np.ones(base.shape))  # far quicker than a power


@lru_cache(16)
def _interpolation(axis: bytes, count: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes that span the axis, and the matrix that takes a smooth function's values there to the axis."""
    places, nodes = np.frombuffer(axis), chebpts1(count)
    middle, half = (places.max() + places.min()) / 2, np.ptp(places) / 2 or 1.0
    coefficients = chebvander(nodes, count - 1).T * np.r_[1, np.full(count - 1, 2)][:, None] / count
    return middle + half * nodes, chebvander((places - middle) / half, count - 1) @ coefficients


def squared_distances(u: Floats, v: Floats) -> Floats:
    """(M, d), (N, d) → (M, N)."""
    if u.shape[1] <= _FEW_INPUTS:
        total = np.square(u[:, :1] - v[:, 0])
        for i in range(1, u.shape[1]):
            apart = u[:, i, None] - v[:, i]
            total += np.square(apart, out=apart)
        return total
    lengths = Dot().diagonal(u)[:, None] + Dot().diagonal(v)
    total = lengths - 2 * u @ v.T
    rows, columns = np.nonzero(total < 1e-6 * lengths)  # where the subtraction has lost most of its digits
    total[rows, columns] = Dot().diagonal(u[rows] - v[columns])
    return total


class Expansion(Hypotheses):
    """B sums over the same centres. A learner that has their scores on its sample passes them as `known`."""

    def __init__(
        self, kernel: Kernel, centres: Floats, beta: Floats, b: Floats, known: tuple[Sample, Floats] | None = None
    ) -> None:
        self.kernel, self.centres, self.beta, self.b = kernel, centres, beta, b  # (M, d), (B, M) and (B,)
        self._known = known

    @classmethod
    def single(cls, kernel: Kernel, centres: Floats, beta: Floats, b: float = 0.0) -> "Expansion":
        return cls(kernel, centres, beta[None], np.array([b]))

    @cached_property
    def terms(self) -> tuple[Floats, Floats]:
        """β and the centres, without those that count for nothing."""
        used = self.beta.any(axis=0)
        return self.beta[:, used], self.centres[used]

    def scores(self, x: Floats) -> Floats:
        return self.kernel.sums(*self.terms, x) + self.b[:, None]

    def numbers(self) -> Floats:
        """The count of terms, b, and then each β with its centre."""
        beta, centres = self[:1].terms
        return np.r_[len(centres), self.b[0], np.column_stack([beta[0], centres]).ravel()]

    def __len__(self) -> int:
        return len(self.b)

    def __getitem__(self, which: Index) -> "Expansion":
        return Expansion(self.kernel, self.centres, self.beta[which], self.b[which])

    def on(self, sample: Sample) -> Floats:
        if self._known and self._known[0] is sample:
            return self._known[1]
        return self.scores(sample.x[0]) if sample.runs == 1 else Several(self.each()).on(sample)

    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        beta, centres = self.terms
        return self.kernel.on_grid(beta[0], centres, x1, x2, self.b[0])

    def together(self, others: Sequence[Hypotheses]) -> "Expansion | None":
        alike = [h for h in (self, *others) if isinstance(h, Expansion) and h.centres is self.centres]
        if len(alike) <= len(others) or any(h.kernel is not self.kernel for h in alike):
            return None
        known = [h._known for h in alike if h._known and self._known and h._known[0] is self._known[0]]
        scores = (known[0][0], np.concatenate([each for _, each in known])) if len(known) == len(alike) else None
        beta, b = np.concatenate([h.beta for h in alike]), np.concatenate([h.b for h in alike])
        return Expansion(self.kernel, self.centres, beta, b, scores)

    @property
    def effort(self) -> float:
        count = len(self.terms[1])
        return self.kernel.effort(count) if self.centres.shape[1] == 2 else Kernel.effort(self.kernel, count) / 4

    @property
    def is_blank(self) -> bool:
        return not (self.b.any() or self.beta.any())

    def on_the_way_from(self, before: Hypotheses, part: float) -> "Expansion":
        if not (isinstance(before, Expansion) and before.centres is self.centres):
            return self
        beta, b = ((1 - part) * old + part * new for old, new in ((before.beta, self.beta), (before.b, self.b)))
        return Expansion(self.kernel, self.centres, beta, b)


@dataclass(frozen=True, eq=False)
class Bumps:
    """The features of an RBF network: a constant, and a bump on each centre."""

    kernel: Kernel
    centres: Floats

    @cached_property
    def names(self) -> tuple[str, ...]:
        return ("1", *(f"bump {k + 1}" for k in range(len(self.centres))))

    @property
    def effort(self) -> float:
        return self.kernel.effort(len(self.centres))

    def __call__(self, x: Floats) -> Floats:
        flat = x.reshape(-1, x.shape[-1])
        z = np.vstack([np.ones(len(flat)), self.kernel(self.centres, flat)])
        return z.T.reshape(*x.shape[:-1], len(z))

    def on_grid(self, w: Floats, x1: Floats, x2: Floats) -> Floats:
        return self.kernel.on_grid(w[1:], self.centres, x1, x2, w[0])

    def weighted(self, w: Floats) -> Expansion:
        return Expansion.single(self.kernel, self.centres, w[1 : len(self.names)], w[0])


@dataclass(frozen=True, eq=False)
class WrittenOut:
    """A space whose features can be listed: z is Φ(x), constant first, with a factor for each feature."""

    features: Features
    factors: Floats

    def z(self, sample: Sample) -> Floats:
        return sample.through(self.features).z * self.factors


Space = Kernel | WrittenOut
