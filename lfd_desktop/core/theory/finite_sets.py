"""Choosing the best of M: coins by their heads, lines by their E_in."""

from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints

FLIPS_A_WORD = 64


def heads(rng: np.random.Generator, games: int, coins: int, flips: int) -> Ints:
    """How often each fair coin comes up heads: (games, coins). A flip is one random bit."""
    words, spare = -(-flips // FLIPS_A_WORD), -flips % FLIPS_A_WORD
    bits = rng.bit_generator.random_raw((games, coins, words))
    bits[..., -1] >>= np.uint64(spare)
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)


def mistakes_of_each(w: Floats, z: Floats, y: Floats, at_once: int, out: Ints) -> Iterator[None]:
    """Of M hypotheses (B, M, D) on each run's points (B, N, D), into `out` (B, M). Yields every `at_once` scores."""
    signed, step = (y[..., None] * z).swapaxes(-1, -2), max(1, at_once // y.size)
    for start in range(0, w.shape[1], step):
        out[:, start : start + step] = (w[:, start : start + step] @ signed <= 0).sum(axis=-1, dtype=np.int32)
        yield


def best_of_first(mistakes: Ints, sizes: Ints) -> Ints:
    """For each size m, which of the first m hypotheses has the fewest mistakes; the earliest, on a tie."""
    m = mistakes.shape[-1]
    return np.minimum.accumulate(mistakes * m + np.arange(m), axis=-1)[..., sizes - 1] % m
