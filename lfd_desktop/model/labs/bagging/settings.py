"""The Bagging lab's settings."""

from typing import Annotated

from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Group, Setting

_SOURCES = {"pins": "The pinned runs", "orders": "Simple to complex", "xor": "Three lines on XOR"}


class BaggingSettings(Group, frozen=True):
    view: Annotated[str, Setting("View", choices={"bag": "Bagging", "blend": "Blending"})] = "bag"
    members: Annotated[
        int,
        Setting(
            "Members M",
            "Bootstrap M learners and blend them",
            1,
            limits.MEMBERS,
            flag="bag",
            slider=(1, 1000),
            log=True,
        ),
    ] = 25
    draws: Annotated[
        int | None,
        Setting(
            "Draws N′",
            "The size of each bootstrap sample; as many as there are training points by default",
            1,
            limits.ROWS,
            flag="draws",
            slider=(2, 10_000),
            log=True,
        ),
    ] = None
    added: Annotated[
        int | None, Setting("Members", "How many are in the bag so far; all by default", 1, limits.MEMBERS)
    ] = None
    source: Annotated[str, Setting("Blend", "The hypotheses to blend", choices=_SOURCES)] = "pins"
    weighting: Annotated[
        str,
        Setting(
            "Weights",
            "Equal, or the α ≥ 0 with the least squared error on the validation points",
            choices={"uniform": "Uniform", "linear": "Linear, α ≥ 0"},
        ),
    ] = "uniform"
