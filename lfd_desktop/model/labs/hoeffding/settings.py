"""The Hoeffding lab's settings. ε and δ are those of `bounds`, except in the coin game."""

from typing import Annotated

from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Group, Setting

VIEWS = {"bin": "Bin", "sizes": "Against N", "fixed": "Fixed h", "coins": "Coins", "lines": "M lines"}
MOST_SAMPLES = 1_000_000
LAST_DRAW = 2**31 - 1


class HoeffdingSettings(Group, frozen=True):
    view: Annotated[str, Setting("View", choices=VIEWS)] = "bin"
    draw: Annotated[int, Setting("Draw", "Another number draws everything afresh", 0, LAST_DRAW)] = 0

    mu: Annotated[float, Setting("μ", "The share of red marbles in the bin", 0, 1)] = 0.4
    n: Annotated[int, Setting("N", "The size of one sample", 1, limits.ROWS, slider=(1, 10_000), log=True)] = 100
    samples: Annotated[
        int, Setting("Samples", "How many samples of N are drawn", 1, MOST_SAMPLES, slider=(1, MOST_SAMPLES), log=True)
    ] = 10_000

    angle: Annotated[
        float, Setting("Angle", "The direction, in degrees, in which h says +1", -180, 180, slider=(-180, 180))
    ] = 70.0
    offset: Annotated[float, Setting("Offset", "How far h lies from the origin", -1.5, 1.5, slider=(-1, 1))] = 0.1

    coins: Annotated[int, Setting("Coins M", "Fair coins in one game", 1, 10_000, slider=(1, 10_000), log=True)] = 150
    flips: Annotated[int, Setting("Flips N", "Flips of each coin", 1, 1000, slider=(1, 1000), log=True)] = 5
    games: Annotated[
        int, Setting("Games", "How often the game is played", 1, 100_000, slider=(1, 100_000), log=True)
    ] = 10_000
    coin_epsilon: Annotated[
        float, Setting("ε", "The gap from ½ that counts as bad", 0.001, 0.5, slider=(0.01, 0.5))
    ] = 0.4
    best: Annotated[
        str, Setting("Best coin", "Which coin is picked", choices={"most": "Most heads", "fewest": "Fewest heads"})
    ] = "most"
    again: Annotated[int, Setting("Again", "How many more rounds of N flips the best coin has had", 0, 1000)] = 0

    lines: Annotated[
        int,
        Setting("Lines M", "Random lines, listed before the points are seen", 1, 10_000, slider=(1, 1000), log=True),
    ] = 400
    points: Annotated[
        int, Setting("N", "The points that choose among the lines", 1, limits.ROWS, slider=(5, 2000), log=True)
    ] = 30
    noise: Annotated[float, Setting("Noise", "The chance of a flipped label", 0, 0.5)] = 0.35
    runs: Annotated[
        int, Setting("Runs", "Each has new lines and new points", 1, 10_000, slider=(1, 10_000), log=True)
    ] = 1000
