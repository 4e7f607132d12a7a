"""Each bound against the gaps that were measured."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.summary import all_but, share_of
from lfd_desktop.model.runs.measuring import finite
from lfd_desktop.model.settings.experiment import Bounds

TITLES = {
    "hoeffding": "Hoeffding",
    "vc": "VC",
    "rademacher": "Rademacher",
    "parrondo": "Parrondo–Van den Broek",
    "devroye": "Devroye",
    "validation": "Hoeffding on E_val",
}


class Verdict(NamedTuple):
    epsilon: float | None
    broken: float | None = None  # the share of runs whose gap was wider than ε
    wider: float | None = None  # ε over the measured ε


def measured_epsilon(gaps: Floats, delta: float) -> float | None:
    """The tightest bound that these runs would have allowed: the width that only a share δ of the gaps exceed."""
    return finite(all_but(np.abs(gaps), delta)) if len(gaps) else None


def bounds_for(d_vc: int | None) -> list[str]:
    """All but Hoeffding need a finite d_vc."""
    return list(bounds.EPSILONS) if d_vc else ["hoeffding"]


def verdicts(gaps: Floats, n: int, d_vc: int | None, settings: Bounds) -> dict[str, Verdict]:
    """On the gaps between E_in on n points and E_out."""
    measured = measured_epsilon(gaps, settings.delta)
    return {name: verdict(gaps, epsilon_of(name, n, d_vc, settings), measured) for name in bounds_for(d_vc)}


def verdict(gaps: Floats, epsilon: float, measured: float | None) -> Verdict:
    return Verdict(finite(epsilon), share_of(np.abs(gaps) > epsilon), finite(epsilon / measured) if measured else None)


def epsilon_of(name: str, n: int, d_vc: int | None, settings: Bounds) -> float:
    return bounds.EPSILONS[name](n, settings.delta, bounds.GROWTH[settings.growth](d_vc or 0))


@lru_cache(256)
def needed(name: str, d_vc: int | None, settings: Bounds) -> int:
    """The least N at which this bound is at most ε."""
    return bounds.sample_size(lambda n: epsilon_of(name, n, d_vc, settings), settings.epsilon)
