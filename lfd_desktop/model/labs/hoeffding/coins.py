"""The coin game: flip M fair coins N times each, then look at the first, a random and the best one."""

import math
from functools import cached_property

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.theory import binomial, bounds
from lfd_desktop.core.theory.finite_sets import FLIPS_A_WORD, heads
from lfd_desktop.core.work import Work, portions
from lfd_desktop.model.labs.hoeffding.marbles import streams_of
from lfd_desktop.model.labs.study import Numbers, Study
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment

_WORDS_AT_ONCE = 200_000
_MOST_FLIPS = 100_000_000_000


class Coins(Study):
    """Tallies of heads over the games, for each way to pick a coin. The first game is the one on show."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        settings = experiment.hoeffding
        self.m, self.n = settings.coins, settings.flips
        limits.within(self.m * self.n * settings.games, _MOST_FLIPS, "flips in all", "hoeffding.games")
        self.tallies = {pick: np.zeros(self.n + 1, dtype=np.int64) for pick in ("first", "random", "most", "fewest")}
        self._furthest = np.zeros(self.n + 1, dtype=np.int64)  # by the heads of the coin furthest from ½
        self.first_game: Ints = heads(streams_of(experiment)("coins"), 1, self.m, self.n)[0]

    @staticmethod
    def key(experiment: Experiment) -> object:
        settings = experiment.hoeffding
        return streams_of(experiment), settings.coins, settings.flips, settings.games

    def grow(self) -> Work[None]:
        streams, games = streams_of(self.experiment), self.experiment.hoeffding.games
        flipping, picking = streams("coins"), streams("random coin")
        for size in portions(games, _WORDS_AT_ONCE // (self.m * math.ceil(self.n / FLIPS_A_WORD))):
            k = heads(flipping, size, self.m, self.n)
            most, fewest = k.max(axis=1), k.min(axis=1)
            picked = k[:, 0], k[np.arange(size), (picking.random(size) * self.m).astype(int)], most, fewest
            tallies = *self.tallies.values(), self._furthest
            for tally, counts in zip(tallies, (*picked, np.maximum(most, self.n - fewest)), strict=True):
                tally += np.bincount(counts, minlength=self.n + 1)
            yield self.played / games

    @property
    def played(self) -> int:
        return int(self.tallies["first"].sum())

    @property
    def best(self) -> str:
        return self.experiment.hoeffding.best

    @property
    def picks(self) -> dict[str, str]:
        """The tally behind each of the three coins."""
        return {"first": "first", "random": "random", "best": self.best}

    @property
    def perfect(self) -> int:
        """The heads of a coin that could not be bettered."""
        return self.n if self.best == "most" else 0

    @property
    def best_coin(self) -> int:
        return int(np.abs(self.first_game - self.perfect).argmin())

    @property
    def again(self) -> Mask:
        """The best coin's later flips, a row for each round."""
        return streams_of(self.experiment)("again").random((self.experiment.hoeffding.again, self.n)) < 0.5

    @cached_property
    def chances(self) -> dict[str, Floats]:
        """The exact distribution behind each tally."""
        one = np.exp(binomial.log_chances(self.n, 0.5))
        most = binomial.chances_of_largest(one, self.m)
        return {"first": one, "random": one, "most": most, "fewest": most[::-1]}

    @property
    def epsilon(self) -> float:
        return self.experiment.hoeffding.coin_epsilon

    @property
    def bad(self) -> Mask:
        return binomial.bad_counts(self.n, 0.5, self.epsilon)

    def log_bound(self, m: int) -> float:
        return bounds.hoeffding_log_probability(self.n, self.epsilon, m)

    def flips_for(self, chance: float) -> int:
        """The fewest flips that bring the union bound down to this."""
        return bounds.hoeffding_size(self.epsilon, chance, self.m)

    def results(self) -> Numbers:
        bad, nu, played, again = self.bad, np.arange(self.n + 1) / self.n, self.played, self.again

        def measured(amount: np.typing.ArrayLike) -> float | None:
            return float(np.sum(amount)) / played if played else None

        found: Numbers = {"coins": self.m, "flips": self.n, "epsilon": self.epsilon, "games": played}
        for name, pick in self.picks.items():
            found[f"{name}_measured"] = measured(self.tallies[pick][bad])
            found[f"{name}_exact"] = min(float(self.chances[pick][bad].sum()), 1)
        for name, pick in (self.picks | {"min": "fewest", "max": "most"}).items():
            found[f"mean_nu_{name}"] = measured(self.tallies[pick] * nu)
            found[f"mean_nu_{name}_exact"] = float(self.chances[pick] @ nu)
        return found | {
            "any_measured": measured(self._furthest[bad]),
            "any_exact": float(binomial.chance_of_any(self.chances["first"][bad].sum(), self.m)),
            "hoeffding": math.exp(self.log_bound(1)),
            "union": math.exp(self.log_bound(self.m)),
            "flips_for_one": self.flips_for(1),
            "flips_needed": self.flips_for(self.experiment.bounds.delta),
            "perfect_measured": measured(self.tallies[self.best][self.perfect]),
            "perfect_exact": float(self.chances[self.best][self.perfect]),
            "perfect_coins": int((self.first_game == self.perfect).sum()),
            "best_nu": int(self.first_game[self.best_coin]) / self.n,
            "again_flips": again.size,
            "again_nu": float(again.mean()) if again.size else None,
        }
