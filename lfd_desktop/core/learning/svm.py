"""The support vector machine: SMO for the steps that are watched, then quicker methods to the exact optimum."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.gram import Gram
from lfd_desktop.core.learning.learner import CONVERGED, INFEASIBLE, LIMIT, Algorithm, Fit, Frame, Steps
from lfd_desktop.core.learning.optimal_margin import CLOSE, Machines, in_features, in_kernel
from lfd_desktop.core.learning.smo import Dual, Move
from lfd_desktop.core.models.hypotheses import Hypotheses, joined
from lfd_desktop.core.models.kernels import Dot, Expansion, Kernel, Space, WrittenOut
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.core.work import Work, as_part

WATCHED, _WATCHED_NUMBERS = 500, 400_000  # steps, and steps times points
_QUICK_LOOK_FROM = 600  # points


@dataclass(slots=True)
class DualFrame(Frame):
    alpha: Floats = field(default_factory=lambda: np.empty(0))
    scores: Floats = field(default_factory=lambda: np.empty(0))  # of the training points
    w_squared: float = 0.0
    cost: float = 0.0  # the C that bounds α, which rounding may hold below the one asked for
    move: Move | None = None  # that leads to the next step, if SMO makes it


class _Step(NamedTuple):
    beta: Floats
    errors: Floats
    b: float
    move: Move | None


class SupportVectorMachine(Algorithm):
    """Minimise ½‖w‖² + C·Σξₙ, with b free. An infinite C is the hard margin; where there is none, g is 0."""

    limit = WATCHED + 1

    def __init__(self, space: Space, cost: float) -> None:
        self.space, self.cost = space, cost

    def fit(self, sample: Sample, streams: Streams) -> Generator[float, None, Fit]:
        """With nobody watching, the answer counts as one step."""
        if isinstance(self.space, WrittenOut):
            found = yield from self._solve(sample)
            g, stopped = self._hypotheses(sample, found), found.stopped
            counts = np.count_nonzero(found.beta, axis=-1)
        else:
            each, (stopped, counts) = [], np.zeros((2, sample.runs), dtype=np.int64)
            for run in range(sample.runs):
                one = sample.only([run])
                found = yield from as_part(run / sample.runs, 1 / sample.runs, self._solve(one))
                used, stopped[run] = found.beta[0] != 0, found.stopped[0]
                counts[run] = used.sum()
                each.append(Expansion(self.space, one.x[0, used], found.beta[:, used], found.b))
            g = joined(each)
        return Fit(g, np.ones(sample.runs, dtype=np.int64), stopped, counts={"support_vectors": counts})

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        """The answer is found before any step is shown, so that no margin appears where there is none."""
        if sample.runs > 1:
            return (yield from self.fit(sample, streams))
        watched: list[_Step] = []
        found = yield from self._solve(sample, watched)
        frames: list[DualFrame] = []
        if watched and found.beta.any():
            frames = self._frames(sample, watched, float(found.cost[0]))
        x = frames[0].g.centres if frames and isinstance(frames[0].g, Expansion) else sample.x[0]
        g, alpha = self._hypotheses(sample, found, x), np.abs(found.beta[0])
        last = DualFrame(g, 1.0, None, None, None, alpha, found.scores[0], found.w_squared[0], found.cost[0])
        if frames and np.abs(frames[-1].alpha - alpha).max() <= 1e-6 * alpha.max():
            frames.pop()  # SMO got there by itself
        yield from (*frames, last)
        return Fit(g, np.array([len(frames)]), found.stopped)

    def _solve(self, sample: Sample, watched: list[_Step] | None = None) -> Work[Machines]:
        if self.cost == np.inf and sample.runs == 1 and sample.n > _QUICK_LOOK_FROM:
            # What no boundary separates in a quarter of the points, none does in all of them.
            part = yield from as_part(0, 0, self._solve(sample.take(np.arange(0, sample.n, 4)[None])))
            if part.stopped[0] == INFEASIBLE:
                return part._replace(beta=np.zeros((1, sample.n)), scores=np.zeros((1, sample.n)))
        y = sample.y[0]
        if isinstance(self.space, Kernel):
            gram = Gram(self.space, sample.x[0])
            return (yield from in_kernel(gram, y, self.cost, lambda dual: _watch(dual, watched)))
        z = self.space.z(sample)[..., 1:]
        found = yield from in_features(z, sample.y, self.cost)
        if watched is not None and found.stopped[0] in (CONVERGED, LIMIT) and y.min() < y.max():
            yield from _watch(Dual(Gram(Dot(), z[0] - z[0].mean(axis=0)), y, float(found.cost[0])), watched)
        return found

    def _hypotheses(self, sample: Sample, found: Machines, x: Floats | None = None) -> Hypotheses:
        if isinstance(self.space, WrittenOut):
            return Linear(self.space.features, np.column_stack([found.b, found.w * self.space.factors[1:]]))
        return Expansion(self.space, sample.x[0] if x is None else x, found.beta, found.b, (sample, found.scores))

    def _frames(self, sample: Sample, watched: list[_Step], cost: float) -> list[DualFrame]:
        betas, errors, b = (np.array([step[k] for step in watched]) for k in range(3))
        sums, x, each = sample.y - errors, sample.x[0], list[Hypotheses]()
        scores, alphas, lengths = sums + b[:, None], np.abs(betas), np.einsum("tn,tn->t", betas, sums).clip(0).tolist()
        if isinstance(self.space, WrittenOut):
            z = self.space.z(sample)[0, :, 1:]
            w = betas @ (z - z.mean(axis=0))
            w = np.column_stack([b - w @ z.mean(axis=0), w * self.space.factors[1:]])
            each += [Linear(self.space.features, w_t) for w_t in w[:, None]]
        else:
            rows = zip(betas[:, None], b[:, None], scores[:, None], strict=True)
            each += [Expansion(self.space, x, beta, b_t, (sample, s)) for beta, b_t, s in rows]
        return [
            DualFrame(g, 0.99, None, _picked(step.move), None, alpha, s, length, cost, step.move)
            for g, step, alpha, s, length in zip(each, watched, alphas, scores, lengths, strict=True)
        ]


def _watch(dual: Dual, watched: list[_Step] | None) -> Work[None]:
    """The first steps of SMO, which are the same whether or not they are kept."""
    for t in range(min(WATCHED, max(_WATCHED_NUMBERS // len(dual.y), 20))):
        if dual.violation <= CLOSE:
            break
        if watched is None:
            dual.step()
        else:
            watched.append(_Step(dual.beta.copy(), dual.errors.copy(), dual.b, dual.step()))
        if t % 16 == 0:
            yield 0.0
    if watched is not None:
        watched.append(_Step(dual.beta.copy(), dual.errors.copy(), dual.b, None))


def _picked(move: Move | None) -> Ints | None:
    return None if move is None else np.array([move.i])


def objectives(frame: DualFrame, y: Floats, is_hard: bool) -> tuple[float, float]:
    """The primal and the dual, between which the optimum lies. A w that separates may be stretched to need no slack."""
    half, margins = frame.w_squared / 2, y * frame.scores
    primal = half / margins.min() ** 2 if margins.min() > 1e-100 else np.inf
    if not is_hard:
        primal = min(primal, half + frame.cost * np.maximum(1 - margins, 0).sum())
    return float(primal), float(frame.alpha.sum() - half)
