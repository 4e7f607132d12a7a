"""A network's own settings."""

import re
from collections.abc import Iterable

from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting

MOST_LAYERS, MOST_UNITS = 6, 32


def layers_of(hidden: str) -> tuple[int, ...]:
    """`8,4` as (8, 4). `0` is no hidden layer."""
    if hidden.strip() == "0":
        return ()
    if not re.fullmatch(r"\s*[0-9]{1,9}((\s*[,-]\s*|\s+)[0-9]{1,9})*\s*", hidden):
        raise Refusal(f"Give the units of each hidden layer, such as 8,4, or 0 for none, not {text.quoted(hidden)}.")
    layers = tuple(map(int, re.findall("[0-9]+", hidden)))
    if len(layers) > MOST_LAYERS:
        raise Refusal(f"A network can have at most {MOST_LAYERS} hidden layers, not {len(layers):,}.")
    for units in layers:
        if not 1 <= units <= MOST_UNITS:
            raise Refusal(f"A hidden layer can have from 1 to {MOST_UNITS} units, not {units:,}.")
    return layers


def spelled(layers: Iterable[int]) -> str:
    return ",".join(map(str, layers)) or "0"


INPUTS = Setting(
    "Inputs",
    "The features Φ that the first layer sees",
    choices={"lines": "x itself", "circles": "Squares", "polynomial": "Polynomial", "custom": "My own features"},
    path="model.inputs",
    default="lines",
)
HIDDEN = Setting(
    "Hidden layers",
    f"A network's units in each hidden layer: up to {MOST_LAYERS} layers of up to {MOST_UNITS}, or 0 for none",
    flag="hidden",
    verify=layers_of,
    path="model.hidden",
    default="8,8",
)
ACTIVATION = Setting(
    "Activation",
    "What each hidden unit does to its signal",
    choices={"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "Linear"},
    flag="activation",
    path="model.activation",
    default="tanh",
)
INIT_RANGE = Setting(
    "Range R",
    "A network's weights start uniform between −R and R; automatic suits R to each layer",
    0,
    1000,
    flag="init-range",
    slider=(0.001, 10),
    log=True,
    path="learner.init_range",
    kind=float,
    optional=True,
)
BY_HAND = Setting(
    "Start from the chosen weights",
    "Those set by hand, or taken from one of many starts, in the place of random ones",
    path="learner.by_hand",
    kind=bool,
    default=False,
)
