"""The diagrams that a lesson step can name: boxes and arrows on a square from 0 to 10."""

from typing import NamedTuple


class Box(NamedTuple):
    x: float
    y: float
    title: str
    symbols: str
    role: str = "accent"


class Diagram(NamedTuple):
    boxes: dict[str, Box]
    arrows: tuple[tuple[str, str], ...]


_FLOW = Diagram(
    {
        "f": Box(1.7, 8.7, "Unknown target", "f : X → Y", "e_out"),
        "data": Box(1.7, 5, "Examples", "(x_1, y_1) … (x_N, y_N)", "minus"),
        "learner": Box(5, 5, "Learner", "PLA, descent, …"),
        "set": Box(5, 1.3, "Hypothesis set", "H"),
        "g": Box(8.3, 5, "Final hypothesis", "g ≈ f", "vc"),
    },
    (("f", "data"), ("data", "learner"), ("set", "learner"), ("learner", "g")),
)

DIAGRAMS = {
    "learning": _FLOW,
    "statistical": Diagram(
        _FLOW.boxes | {"p": Box(6.6, 8.7, "Unknown distribution", "x ~ P, to train and to test", "e_out")},
        (*_FLOW.arrows, ("p", "data"), ("p", "g")),
    ),
    "selection": Diagram(
        {
            "data": Box(5, 8.8, "All N points", "D", "minus"),
            "train": Box(1.7, 6.3, "Training part", "N − K points", "minus"),
            "held": Box(8.3, 6.3, "Validation part", "K points", "e_val"),
            "fits": Box(1.7, 3.7, "M candidates", "g_1⁻ … g_M⁻"),
            "best": Box(8.3, 3.7, "The winner", "lowest E_val", "e_val"),
            "g": Box(5, 1.2, "Retrained on all N", "g", "vc"),
        },
        (("data", "train"), ("data", "held"), ("train", "fits"), ("held", "best"), ("fits", "best"), ("best", "g")),
    ),
}
