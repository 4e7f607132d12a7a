"""Learning the members of a vote: by bagging one algorithm, or by running several."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import Algorithm, Fit, Frame, Steps
from lfd_desktop.core.models.hypotheses import Hypotheses, joined
from lfd_desktop.core.models.votes import Members, Vote
from lfd_desktop.core.work import as_part


def bootstrap(streams: Streams, first: int, count: int, n: int, draws: int) -> Ints:
    """The rows of `count` members from `first` on: N′ draws each, uniform and with replacement. (count, N′).

    A member's rows are the same however many come before it in the batch, or after it in the bag.
    """
    rng = streams("bootstrap")
    rng.bit_generator.advance(first * draws)  # type: ignore[attr-defined]
    return (rng.random((count, draws)) * n).astype(np.int64)


def times_drawn(rows: Ints, n: int) -> Ints:
    """(B, N′) → (B, N)."""
    return np.bincount((rows + n * np.arange(len(rows))[:, None]).ravel(), minlength=len(rows) * n).reshape(-1, n)


class Bagging(Algorithm):
    """Step t is the uniform vote of t members, each learned from a bootstrap sample. A run ends as its worst member."""

    def __init__(self, base: Algorithm, members: int, draws: int | None, at_once: int, is_regression: bool) -> None:
        self.base, self.limit, self.draws = base, members, draws
        self._at_once, self._is_regression = at_once, is_regression

    def batches(self, sample: Sample, streams: Streams) -> Iterator[tuple[Ints, Generator[float, None, Fit]]]:
        """For a few members at a time, the rows that they drew from one run, and the work of fitting them."""
        for first in range(0, self.limit, self._at_once):
            rows = bootstrap(streams, first, min(self._at_once, self.limit - first), sample.n, self.draws or sample.n)
            work = self.base.fit(sample.take(rows), streams._replace(alike=True))
            yield rows, as_part(first / self.limit, len(rows) / self.limit, work)

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        votes, stopped, ones = [], np.zeros(sample.runs, dtype=np.int64), np.ones(self.limit)
        for run in range(sample.runs):
            members = Members([], self._is_regression)
            yield Frame(Vote(members, ones[:0]), run / sample.runs)
            for _, work in self.batches(sample.only([run]), streams):
                fit = yield from as_part(run / sample.runs, 1 / sample.runs, work)
                stopped[run] = max(stopped[run], fit.stopped.max())
                members.add(fit.g.each())
                for m in range(len(members.each) - len(fit.g), len(members.each)) if sample.runs == 1 else ():
                    yield Frame(Vote(members, ones[: m + 1]), len(members.each) / self.limit)
            votes.append(Vote(members, ones))
        return Fit(joined(votes), np.full(sample.runs, self.limit), stopped)


class Blending(Algorithm):
    """A vote with given α, in no steps. Each member is learned by an algorithm, or is a fixed hypothesis."""

    def __init__(self, members: Sequence[Algorithm | Hypotheses], alphas: Floats, is_regression: bool) -> None:
        self._members, self._alphas, self._is_regression = members, alphas, is_regression

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        columns, stopped, count = [], np.zeros(sample.runs, dtype=np.int64), len(self._members)
        for m, member in enumerate(self._members):
            if isinstance(member, Algorithm):
                fit = yield from as_part(m / count, 1 / count, member.fit(sample, streams))
                columns.append(fit.g.each())
                stopped = np.maximum(stopped, fit.stopped)
            else:
                columns.append([member] * sample.runs)
        g = joined([blend(list(each), self._alphas, self._is_regression) for each in zip(*columns, strict=True)])
        yield Frame(g, 1.0)
        return Fit(g, np.zeros(sample.runs, dtype=np.int64), stopped)


def blend(members: list[Hypotheses], alphas: Floats, is_regression: bool) -> Vote:
    """A regression's α are used as they are. A classifier's count only against each other."""
    return Vote(Members(members, is_regression), alphas, 1.0 if is_regression else None)
