"""What the families on a kernel have in common: the kernel, its capacity, its ladder and its limits."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.features import Polynomial, feature_count
from lfd_desktop.core.models.hypotheses import Hypotheses
from lfd_desktop.core.models.kernels import Expansion, Gaussian, Kernel, PolynomialKernel, Space, WrittenOut
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.model.explain import text
from lfd_desktop.model.families.family import DAMAGED, Capacity, Changes, Family, Ladder
from lfd_desktop.model.families.kernels.settings import COEF0, DEGREE, GAMMA, KERNEL, OF_KERNELS, implied_by_kernels
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.transform import polynomial_of, scaling

if TYPE_CHECKING:
    from lfd_desktop.model.runs.run import Run
    from lfd_desktop.model.settings.setup import Data, Setup

MOST_POINTS = 25_000
GAMMAS = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0)
_WRITTEN_OUT_UP_TO = 300  # features
_LOOKED_AT = 200  # points, to tell whether the bumps are too wide or too narrow


def inputs_of(data: Data) -> Polynomial:
    """A kernel sees the inputs as a line would."""
    return polynomial_of(data.scale, data.low, data.high)


def gaussian_of(setup: Setup) -> Gaussian:
    inputs = inputs_of(setup.data)
    return Gaussian(inputs.centre, inputs.radius, GAMMA.of(setup))


def restored(kernel: Kernel, inputs: int, numbers: Floats) -> Expansion:
    if len(numbers) < 2 or len(numbers) != 2 + numbers[0] * (inputs + 1) or numbers[0] % 1:
        raise Refusal(DAMAGED)
    terms = numbers[2:].reshape(-1, inputs + 1)
    if np.abs(terms[:, 1:]).max(initial=0) > limits.VALUE:
        raise Refusal(DAMAGED)
    return Expansion.single(kernel, terms[:, 1:], terms[:, 0], numbers[1])


def about_width(kernel: Gaussian, centres: Floats, x: Floats) -> list[str]:
    """A remark if the bumps are far wider than the data, or far narrower than its gaps."""
    values = kernel(x[:: 1 + len(x) // _LOOKED_AT], centres[:: 1 + len(centres) // (10 * _LOOKED_AT)])
    values = values[values < 1]
    if values.size and values.min() > 0.999:
        return ["γ is so small that every bump is nearly flat over these points. Raise it."]
    if values.size and values.max() < 1e-3:
        return ["γ is so large that a bump reaches no other point, so g says little between them. Lower it."]
    return []


class OnKernel(Family):
    sets = {"kernel": "A kernel"}
    views = {"gram": "Kernel matrix"}

    @classmethod
    def implied(cls, setup: Setup, asked: Changes) -> dict[str, Any]:
        return implied_by_kernels(setup, asked)

    @cached_property
    def kernel(self) -> Gaussian | PolynomialKernel:
        setup, inputs = self.setup, inputs_of(self.data)
        if KERNEL.of(setup) == "rbf":
            return gaussian_of(setup)
        return PolynomialKernel(inputs.centre, inputs.radius, GAMMA.of(setup), DEGREE.of(setup), COEF0.of(setup))

    @cached_property
    def space(self) -> Space:
        """A polynomial kernel with few features is written out, which gives the same g sooner."""
        kernel = self.kernel
        is_small = isinstance(kernel, PolynomialKernel) and self._count(kernel) <= _WRITTEN_OUT_UP_TO
        return WrittenOut(*kernel.written_out()) if is_small and isinstance(kernel, PolynomialKernel) else kernel

    def _count(self, kernel: PolynomialKernel) -> int:
        return feature_count(kernel.degree, self.data.inputs)

    @property
    def uses(self) -> set[str]:
        own = (KERNEL, GAMMA) if isinstance(self.kernel, Gaussian) else OF_KERNELS
        return {"model.hypothesis", "learner.name", *(each.path for each in own)}

    def check(self, rows: int) -> None:
        if isinstance(self.space, WrittenOut):
            limits.within(rows * len(self.space.factors), limits.ENTRIES, "entries in Z", DEGREE.path)
        else:
            learned = len(self.data.points) if rows == len(self.data.test or ()) else rows  # a test set is only scored
            limits.within(learned, MOST_POINTS, "points for this kernel", "data.n")

    def check_inputs(self, x: Floats) -> None:
        if isinstance(kernel := self.kernel, PolynomialKernel) and len(x):
            largest = float(np.abs(kernel.seen(x)).max()) ** 2 * x.shape[1]
            sizes = kernel.coef0 + kernel.gamma * largest, largest, kernel.gamma, 1
            if kernel.degree * math.log(max(sizes)) > math.log(limits.FEATURE_VALUE):
                raise Refusal("The kernel is too large at these inputs. Lower Q or γ, or scale them.", DEGREE.path)

    def restore(self, numbers: Floats) -> Hypotheses:
        if isinstance(self.space, Kernel):
            return restored(self.space, self.data.inputs, numbers)
        if len(numbers) != len(self.space.factors):
            raise Refusal(DAMAGED)
        return Linear(self.space.features, numbers[None])

    def untrained(self) -> Hypotheses:
        return self.restore(np.zeros(2 if isinstance(self.space, Kernel) else len(self.space.factors)))

    @property
    def capacity(self) -> Capacity:
        if isinstance(kernel := self.kernel, Gaussian):
            return Capacity("infinite", why="A Gaussian kernel can draw any labeling of distinct points.")
        return Capacity("exact" if kernel.coef0 else "at most", self._count(kernel))

    @property
    def ladder(self) -> Ladder:
        if isinstance(self.kernel, Gaussian):
            return Ladder("γ", "kernel’s γ", GAMMA.path, GAMMAS, len(GAMMAS) - 1, 10)
        return Ladder("Q", "degree Q", DEGREE.path, range(1, limits.ORDER + 1), limits.ORDER - 1, 7)

    @property
    def kernel_name(self) -> str:
        if isinstance(self.kernel, Gaussian):
            return f"Gaussian γ = {text.number(self.kernel.gamma, 3)}"
        return f"polynomial Q = {self.kernel.degree}"

    @property
    def formula(self) -> str:
        if isinstance(self.kernel, Gaussian):
            return r"K = \exp(-\gamma \|\mathbf{x} - \mathbf{x}'\|^2)"
        return r"K = (\zeta + \gamma\, \mathbf{x}^T \mathbf{x}')^Q"

    @property
    def scaling(self) -> list[str]:
        return scaling(inputs_of(self.data))

    def remarks(self, run: Run) -> list[str]:
        x = run.train.x[0]
        return about_width(self.kernel, x, x) if isinstance(self.kernel, Gaussian) else []
