"""The best of M random lines: E_in falls as M grows, and the gap widens under the union bound."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from lfd_desktop.core.geometry.outlines import half_planes
from lfd_desktop.core.theory import bounds
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.hoeffding.lines import Lines
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.labs.hoeffding import parts
from lfd_desktop.ui.labs.lab import LabView
from lfd_desktop.ui.labs.quantities import GAP, Tiles, small_print
from lfd_desktop.ui.widgets.board import Board, Panes
from lfd_desktop.ui.widgets.cards import row
from lfd_desktop.ui.widgets.labels import Formula, NumberGrid
from lfd_desktop.ui.widgets.marks import Area, Curve, Mark, Rule
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.widgets.xspace import class_dots, point_size

_LINES_SHOWN, _POINTS_SHOWN = 300, 2000


class LinesView(LabView[Lines]):
    look_for = "More lines to choose from buy a lower E_in and a wider gap. Only the union bound widens with it."

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        card = self.left.card("THE BEST OF M LINES")
        for name in ("lines", "points", "noise", "runs"):
            card.setting(f"hoeffding.{name}")
        card.add(parts.afresh_button(document, "Draw again"), key="hoeffding.draw")
        card.setting("view.target", title="Show f and the true error")
        card = self.left.card("THE QUESTION")
        card.setting("bounds.delta")
        card.setting("bounds.epsilon")
        self.plane = Board("One run")
        self.errors = Plot("Errors against M", "M", "mean error of g", log_x=True)
        self.gaps = Plot("The gap against M", "M", "gap", log_x=True)
        top = row(self.plane, self.errors, even=True)
        for part in (top, self.plane, self.errors, self.gaps):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stack((top, 1), (self.gaps, 1))
        self._means = self.right.card("MEANS")
        self._tiles = Tiles(self._means, "e_in", "e_out", "gap")
        card = self.right.card("HOW WIDE CAN THE GAP BE?")
        card.add(Formula(r"|E_\text{in} - E_\text{out}| \le \sqrt{\ln(2M/\delta) \,/\, 2N}"))
        self._grid, self._verdict = card.add(NumberGrid()), small_print(card, "verdict")

    def draw(self, study: Lines) -> None:
        found, experiment = study.numbers(), study.experiment
        m, asked, revealed = experiment.hoeffding.lines, experiment.bounds, study.revealed
        self._means.heading.say(f"MEANS OVER {text.count(study.done, 'run').upper()}")
        self._tiles.say_means(found)

        rows = [
            ("", "gap", "broken"),
            (f"{text.percent(1 - asked.delta)} of runs", text.error(found["wide_gap"]), ""),
            ("Hoeffding", text.error(found["hoeffding_epsilon"]), text.error(found["hoeffding_broken"])),
            ("Union", text.error(found["union_epsilon"]), text.error(found["union_broken"])),
        ]
        self._grid.set(rows, [GAP, "hoeffding", "union"])
        log_chance = bounds.hoeffding_log_probability(study.n, asked.epsilon, m)
        self._verdict.say(
            f"A bound may be broken in a share δ = {text.number(asked.delta)} of the runs. "
            + "Hoeffding, with M = 1, makes no such promise for a g that was picked. " * (m > 1)
            + f"\nBy the union bound, P[gap > {text.number(asked.epsilon)}] ≤ {text.from_log(log_chance, 3)}"
            + ", which says nothing" * (log_chance >= 0)
            + f". It reaches δ at **N = {found['n_needed']:,}**."
        )
        if self.plane.is_new("run", study, study.first is None, m, revealed):
            self.plane.show_picture(lambda width, height: _one_run(study, width, height))
        self._draw_curves(study)

    def _draw_curves(self, study: Lines) -> None:
        experiment, sizes = study.experiment, study.sizes
        union = [study.bound(m) for m in sizes.tolist()]
        errors: list[Mark] = [Rule(experiment.hoeffding.lines, width=1, role="ghost")]
        gaps: list[Mark] = [
            *errors,
            Curve(sizes, union, 2.5, role="union", label="union"),
            Rule(y=study.bound(1), width=2, dash="dash", role="hoeffding", label="Hoeffding"),
        ]
        if study.done:
            e_in, e_out = study.e_in.mean(axis=0), study.e_out.mean(axis=0)
            errors.append(Curve(sizes, e_in, 2.5, role="e_in", label="E_in"))
            if study.revealed:
                wide, sure = [study.wide_gap(i) for i in range(len(sizes))], text.percent(1 - experiment.bounds.delta)
                errors.insert(0, Area.between(sizes.astype(float), e_in, e_out, GAP, 0.15))
                errors.append(Curve(sizes, e_out, 2.5, role="e_out", label="E_out"))
                gaps += [
                    Curve(sizes, wide, 2.5, role=GAP, label=f"{sure} of runs"),
                    Area.between(sizes.astype(float), 0 * e_in, e_out - e_in, GAP, 0.15, "mean"),
                ]
        self.errors.set_range((1, sizes[-1] * 1.05), (0, 0.6))
        self.gaps.set_range((1, sizes[-1] * 1.05), (0, 1.08 * union[-1]))
        self.errors.draw(*errors)
        self.gaps.draw(*gaps)


def _one_run(study: Lines, width: float, height: float) -> list[Mark]:
    pane, shown, experiment = Panes.filling(1, (0, 0, width, height)).inset(6), study.first, study.experiment
    if shown is None:
        return [pane.frames(role="ghost")]
    listed = shown.lines[: min(experiment.hoeffding.lines, _LINES_SHOWN)]
    x, y, g = shown.x[:_POINTS_SHOWN], shown.y[:_POINTS_SHOWN], shown.lines[shown.best[[study.column]]]
    faint = min(2.5 / np.sqrt(len(listed)), 0.8)
    return [
        pane.boundaries([half_planes(listed).reshape(-1, 2)], 1, role="ghost", alpha=faint, label="H"),
        pane.frames(role="ghost"),
        *([parts.target_line(pane)] if study.revealed else []),
        pane.boundaries(list(half_planes(g)), 2.6, label="g"),
        *class_dots(*pane.in_each(x), y, False, point_size(6 * len(x))),
    ]
