"""The coin game: Hoeffding holds for a coin named beforehand, and fails for the one picked by its flips."""

import math
from dataclasses import replace

import numpy as np

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.hoeffding.coins import Coins
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.hoeffding import parts
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.labs.quantities import EXACT, either_side, small_print
from lfd_desktop.ui.widgets.board import Board, Panes
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.histogram import histogram, tallest
from lfd_desktop.ui.widgets.labels import Formula, NumberGrid, Tile
from lfd_desktop.ui.widgets.marks import Curve, Dots, Mark, Note, Rule
from lfd_desktop.ui.widgets.plot import Plot

_SHADES, _FLIPS_SPELLED = 8, 20
_ROW = 0.74  # the part of its row that a histogram may fill


class CoinsView(LabView[Coins]):
    look_for = "Every coin is fair. Hoeffding holds for the first and a random one, but picking the best can break it."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("THE GAME")
        for name in ("coins", "flips", "best"):
            card.setting(f"hoeffding.{name}")
        card.add(button("Flip the best coin again", self._flip_again, main=True), key="hoeffding.again")
        card.add(parts.afresh_button(document, "New game"), key="hoeffding.draw")
        card = self.left.card("MANY GAMES")
        for path in ("hoeffding.games", "hoeffding.coin_epsilon", "bounds.delta"):
            card.setting(path)
        self.table = Board("The coins of one game")
        self.plot = Plot("Three coins over many games", "ν, the share of heads")
        self.plot.set_ticks("left", [(2.35 - i, name) for i, name in enumerate(("first", "random", "best"))])
        self.stack((self.table, 1), (self.plot, 2))
        card = self.right.card("THE BEST COIN OF THIS GAME")
        self._best, self._again = Tile("As picked", "e_in"), Tile("Flipped again", "e_test")
        self._again.value.setObjectName("again")
        card.add(row(self._best, self._again, even=True))
        self._luck = small_print(card)
        card = self.right.card("HOW OFTEN IS |ν − ½| > ε?")
        self._grid = card.add(NumberGrid())
        self._hoeffding, self._union = Tile("Hoeffding", "hoeffding"), Tile("Union", "union")
        card.add(row(self._hoeffding, self._union, even=True))
        card.add(Formula(r"\mathbb{P}[\text{any coin is bad}] \le 2Me^{-2\epsilon^2 N}"))
        self._verdict = small_print(card, "verdict")

    def draw(self, study: Coins) -> None:
        found, again = study.numbers(), study.again
        self._best.say(text.error(found["best_nu"]), parts.out_of(study.first_game[study.best_coin], study.n, "heads"))
        self._again.say(
            text.error(found["again_nu"]), parts.out_of(int(again.sum()), again.size, "heads") * bool(again.size)
        )
        self._luck.say(
            f"The chance that some coin gives only {_side(study)} is {text.number(found['perfect_exact'], 4)}."
        )
        rows = [
            (
                name,
                *(text.number(found[f"{name}_{how}"]) for how in ("measured", "exact")),
                text.error(found.get(f"mean_nu_{name}")),
            )
            for name in (*study.picks, "any")
        ]
        roles = ["warning" if _breaks(study, found, name) else "ink" for name in study.picks]
        self._grid.set([("coin", "measured", "exact", "mean ν"), *rows], [*roles, "ink"])
        self._hoeffding.say(text.from_log(study.log_bound(1), 3), "one coin")
        self._union.say(text.from_log(study.log_bound(study.m), 3), f"any of {study.m:,}")
        self._verdict.say(_verdict(study, found))
        if self.table.is_new("coins", study, study.best, len(again)):
            self.table.show_picture(lambda width, height: _coins(study, width, height))
        self._draw_histograms(study, found)

    def _draw_histograms(self, study: Coins, found: Numbers) -> None:
        (firsts, edges), bad, marks = parts.grouped(study.n, 1), study.bad, list[Mark]()
        for floor, (name, pick) in zip((2, 1, 0), study.picks.items(), strict=True):
            tally, in_tails, chances = (
                np.add.reduceat(each, firsts)
                for each in (study.tallies[pick], study.tallies[pick] * bad, study.chances[pick])
            )
            both = histogram(edges, tally, in_tails, label="share of games", tail_label="bad")
            scale = _ROW / max(tallest(both), chances.max())
            for bars in both:
                low, high = (floor + scale * np.asarray(edge) for edge in (bars.bottom, bars.top))
                marks.append(replace(bars, bottom=low, top=high))
            across, up = parts.steps(edges, chances)
            marks += [
                Curve(across, floor + scale * up, 1.5, role=EXACT, label="exact"),
                Rule(y=floor, width=1, role="ghost"),
            ]
            broken = _breaks(study, found, name)
            outcome = "**fails**" if broken else "happens to hold" if name == "best" and study.m > 1 else "holds"
            said = f"P[bad] = {text.number(found[f'{name}_exact'])} {'>' if broken else '≤'} "
            said += f"{text.from_log(study.log_bound(1), 3)}: Hoeffding {outcome}"
            marks.append(Note(0.5, floor + 0.98, said, (0.5, 0), boxed=True, role="warning" if broken else "muted"))
        self.plot.set_range((edges[0] - 0.01, edges[-1] + 0.01), (0, 3))
        self.plot.draw(*either_side(study.epsilon, "warning", about=0.5, width=1), *marks)

    def _flip_again(self) -> None:
        self.document.set({"hoeffding.again": self.document.experiment.hoeffding.again + 1})


def _side(study: Coins) -> str:
    return "heads" if study.best == "most" else "tails"


def _breaks(study: Coins, found: Numbers, name: str) -> bool:
    """By the exact chance, since a few games can pass any bound by luck."""
    return (found[f"{name}_exact"] or 0) > math.exp(study.log_bound(1))


def _verdict(study: Coins, found: Numbers) -> str:
    said = "Hoeffding does not cover the best coin, which was picked by its own flips. " * (study.m > 1)
    if study.log_bound(study.m) < 0:
        return f"{said}The union bound covers any pick, and here it **bites**."
    delta = study.experiment.bounds.delta
    some, enough = (
        f"[{n:,} flips](set:hoeffding.flips={n})" if n <= SETTINGS["hoeffding.flips"].high else f"{n:,} flips"
        for n in (study.flips_for(1), study.flips_for(delta))
    )
    return (
        f"{said}The union bound covers any pick, but with {text.count(study.n, 'flip')} it is 1 or more, and **says "
        f"nothing**. It bites from {some}, and falls to δ = {text.number(delta)} at {enough}."
    )


def _coins(study: Coins, width: float, height: float) -> list[Mark]:
    perfect = study.first_game == study.perfect
    title = f"One game, by heads: {text.count(int(perfect.sum()), 'coin')} gave only {_side(study)}"
    if len(again := study.again):
        flips = " ".join("TH"[flip] for flip in again[-1].tolist()) if study.n <= _FLIPS_SPELLED else ""
        title = f"The best coin again: **{flips or text.count(int(again[-1].sum()), 'head')}**"
    heading, room = parts.titled((0, 0, width, height - 4), title, "e_test" if len(again) else "muted")
    panes = Panes.filling(study.m, room, largest=theme.px(40))
    size, shades = parts.dot_size(panes), np.round(study.first_game / study.n * _SHADES)
    marks: list[Mark] = [heading]
    for shade in np.unique(shades).tolist():
        these = panes[shades == shade]
        marks.append(Dots(these.across, these.down, size, role="picked", alpha=0.12 + 0.6 * (shade / _SHADES) ** 2))
    best = panes[study.best_coin]
    marks += [
        Dots(panes.across[perfect], panes.down[perfect], size, fill="ring", label="perfect"),
        Dots(best.across, best.down, max(1.25 * size, 12), fill="ring", role="accent", label="the best coin"),
    ]
    if panes.height >= theme.px(9 + 6 * len(str(study.n))):
        places = zip(panes.across.tolist(), panes.down.tolist(), study.first_game.tolist(), strict=True)
        marks += [Note(across, down, str(heads), size=0.85) for across, down, heads in places]
    return marks
