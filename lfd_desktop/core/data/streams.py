"""Seeded randomness. What run r draws depends on the seed and r alone, however the runs are cut into batches."""

import math
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats

_BLOCK = 2**15  # numbers from one generator. Changing it changes every repeated run


class Streams(NamedTuple):
    """Because the inputs, the noise and the learner each have a stream, changing one never disturbs another."""

    seed: int
    series: int = 0  # another number gives fresh, independent streams under the same seed
    first: int = 0  # the number r of the batch's first run
    alike: bool = False  # every run draws as run 0 does, so each ends as it would alone on the workbench

    def __call__(self, purpose: str, block: int = 0) -> np.random.Generator:
        """A generator that all the runs share."""
        entropy = [zlib.crc32(purpose.encode()), self.series, self.seed]
        return np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(block,) if block else ()))

    def uniform(self, purpose: str, runs: int, *shape: int) -> Floats:
        """On [0, 1), an array of this shape for each run."""
        return self._for_each_run("random", purpose, runs, shape)

    def normal(self, purpose: str, runs: int, *shape: int) -> Floats:
        return self._for_each_run("standard_normal", purpose, runs, shape)

    def each_step(self, purpose: str, runs: int) -> Iterator[Floats]:
        """Without end, a uniform number for each run.

        Each run scrambles one shared stream of bits by an odd multiplier of its own, which is 1 for run 0.
        """
        bits, multipliers = self(purpose).bit_generator, np.ones(runs, dtype=np.uint64)
        if not self.alike and self.first + runs > 1:
            multipliers += 2 * (self.uniform(f"{purpose} multiplier", runs) * 2**53).astype(np.uint64)
            multipliers[: int(self.first == 0)] = 1
        while True:
            yield from (bits.random_raw((32, 1)) * multipliers >> np.uint64(11)).view(np.int64) * 2.0**-53

    def _for_each_run(self, method: str, purpose: str, runs: int, shape: tuple[int, ...]) -> Floats:
        if self.alike:
            return getattr(self(purpose), method)((1, *shape)).repeat(runs, axis=0)
        size, end = max(_BLOCK // max(math.prod(shape), 1), 1), self.first + runs
        blocks = [
            getattr(self(purpose, block), method)((min(size, end - block * size), *shape))
            for block in range(self.first // size, -(-end // size))
        ]
        return np.concatenate(blocks)[self.first % size :]
