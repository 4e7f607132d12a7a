"""The Repeat lab's settings."""

from typing import Annotated

from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Group, Setting

_VIEWS = {"runs": "Runs", "bounds": "Bounds", "size": "Against N", "shift": "Shifted test"}
_HYPOTHESIS = Setting(
    "Hypothesis",
    "Learn a new g from each sample, or judge the workbench's present g on them all",
    choices={"relearned": "Relearn g each time", "frozen": "Freeze one h"},
)


class RepeatSettings(Group, frozen=True):
    view: Annotated[str, Setting("View", choices=_VIEWS)] = "runs"
    runs: Annotated[
        int,
        Setting(
            "Runs",
            "Fresh samples to draw from the target; the figures are means",
            1,
            100_000,
            flag="repeat",
            slider=(1, 100_000),
            log=True,
        ),
    ] = 1000
    hypothesis: Annotated[str, _HYPOTHESIS] = "relearned"
    fresh_targets: Annotated[
        bool, Setting("A new f for each run", "Where the target is random, draw it afresh too, as homework does")
    ] = True
    histogram: Annotated[
        str,
        Setting(
            "Show",
            "The distributions beside the cloud",
            choices={"all": "Every distribution", "errors": "The errors", "gap": "The gap", "steps": "The updates"},
        ),
    ] = "all"
    largest: Annotated[
        int,
        Setting("Up to N", "The largest sample to measure", 10, limits.ROWS, slider=(20, limits.ROWS), log=True),
    ] = 1000
    d_vc: Annotated[
        int | None,
        Setting("d_vc", "Automatic is that of the hypothesis set", 1, 10_000, slider=(1, 1000), log=True),
    ] = None
    at: Annotated[int, Setting("At N", "Where to read off each bound's ε", 1, 10**12, slider=(1, 10**7), log=True)] = (
        10_000
    )
    shift_hypothesis: Annotated[str, _HYPOTHESIS] = "frozen"
    shift_kind: Annotated[
        str,
        Setting(
            "Test points",
            "How they differ from the training points",
            choices={"crowded": "Crowd the boundary", "moved": "Move along x₁"},
        ),
    ] = "crowded"
    shift: Annotated[
        float,
        Setting("Shift", "The share of easy points that is left out, or of the range that the points move by", 0, 0.99),
    ] = 0.95
