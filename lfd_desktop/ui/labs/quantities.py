"""How every lab shows a quantity: its colour, its symbol, its tile, and the marks that go with a bound."""

import math
from collections.abc import Callable, Mapping

from numpy.typing import ArrayLike

from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.study import Numbers
from lfd_desktop.ui.widgets.cards import Card, row
from lfd_desktop.ui.widgets.labels import Text, Tile
from lfd_desktop.ui.widgets.marks import Bars, Curve, Dots, Mark, Note, Rule

GAP = EXACT = "accent"  # no view has both
HIDDEN = "?", "T reveals it"
_BORROWED = {
    "gap": GAP,
    "steps": "muted",
    "e_oob": "e_cv",  # cross-validation by another route
    "e_shifted": "e_test",
    "validation": "hoeffding",  # the same bound, on E_val
    "sauer": "series4",
    "rademacher": "series1",
    "parrondo": "series2",
    "devroye": "series3",
}


def role_of(name: str) -> str:
    """Most quantities have a role of their own name in the theme."""
    return _BORROWED.get(name, name)


def symbol(name: str) -> str:
    """`e_in` as the markup for E_in."""
    return name.capitalize()


def small_print(card: Card, name: str = "") -> Text:
    """A sentence for the view to fill in."""
    label = card.add(Text("", "muted", "small"))
    label.setObjectName(name)
    return label


class Tiles(dict[str, Tile]):
    """A row of figures in large type. One that does not apply is left out."""

    def __init__(self, card: Card, *names: str, **titled: str) -> None:
        titles = {name: symbol(name) for name in names} | titled
        super().__init__({name: Tile(title, role_of(name)) for name, title in titles.items()})
        for name, tile in self.items():
            tile.value.setObjectName(f"lab_{name}")
        card.add(row(*self.values(), even=True))

    def say(
        self, values: Numbers, remarks: Mapping[str, str], spell: Callable[[float | None], str] = text.error
    ) -> None:
        """Only those with a remark are shown."""
        for name, tile in self.items():
            tile.setVisible(name in remarks)
            if name in remarks:
                tile.say(*HIDDEN if values[name] is text.HIDDEN else (spell(values[name]), remarks[name]))

    def say_means(self, numbers: Numbers, spell: Callable[[float | None], str] = text.error) -> None:
        """Each over its standard error, unless it is the same in every run."""
        errors = {name: numbers.get(f"{name}_se") or 0 for name in self}
        self.say(numbers, {name: f"± {text.number(se, 2)}" * (se > 1e-15) for name, se in errors.items()}, spell)


def dotted(x: ArrayLike, y: ArrayLike, role: str, label: str = "", dash: str = "", size: float = 6) -> list[Mark]:
    """A curve with a dot wherever it was measured."""
    return [Curve(x, y, dash=dash, role=role, label=label), Dots(x, y, size, role=role)]


def either_side(epsilon: float, role: str, label: str = "", about: float = 0, width: float = 2) -> list[Mark]:
    return [Rule(about + side * epsilon, width=width, dash="dash", role=role, label=label) for side in (-1, 1)]


def says_nothing() -> list[Mark]:
    """On a log plot of a bound, the part above 1."""
    return [
        Bars(0, math.inf, 1, math.inf, role="faint", alpha=0.6),
        Note(0.99, 0.995, "says nothing", (1, 0), pinned=True, role="muted"),
    ]


def asked(n: int, name: str, level: float) -> list[Mark]:
    """On a plot of a bound against N, the user's N and the δ or ε to be reached."""
    return [
        Rule(n, width=1, role="ghost"),
        Rule(y=level, width=1, dash="dot"),
        Note(1, level, f"{name} = {text.number(level)}", (0, 0), role="muted"),
    ]
