"""Seeded randomness, with a separate stream for each purpose."""

import zlib
from typing import NamedTuple

import numpy as np


class Streams(NamedTuple):
    """Because the inputs, the noise and the learner each have a stream, changing one never disturbs another."""

    seed: int
    batch: int = 0  # another number gives fresh, independent streams under the same seed

    def __call__(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([zlib.crc32(purpose.encode()), self.batch, self.seed])
