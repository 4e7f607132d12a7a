"""The Overfitting lab's settings."""

from typing import Annotated

from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Group, Setting

_VIEWS = {"fits": "Two fits", "message": "Complexity", "curves": "Against N", "bias": "Bias, variance", "map": "Map"}
_CASES = {
    "auto": "The workbench if it regresses, else ax + b",
    "workbench": "The workbench’s experiment",
    "b": "sin(πx) with h = b",
    "ax": "sin(πx) with h = ax",
    "line": "sin(πx) with h = ax + b",
    "ax2": "sin(πx) with h = ax²",
    "ax2b": "sin(πx) with h = ax² + b",
}


def _runs(most: int) -> Setting:
    return Setting("Runs", "Fresh samples to draw each time", 1, most, slider=(1, most), log=True)


class OverfittingSettings(Group, frozen=True):
    view: Annotated[str, Setting("View", choices=_VIEWS)] = "fits"
    simple: Annotated[int, Setting("Simple Q", "How rich the simple fit is", 0, limits.ORDER)] = 2
    complex: Annotated[int, Setting("Complex Q", "How rich the complex fit is", 0, limits.ORDER)] = 10
    exact: Annotated[
        bool, Setting("Solve for the optimum", "In the place of the workbench’s learner, which may stop long before it")
    ] = True
    average: Annotated[
        str,
        Setting(
            "Average",
            "Rare disasters drive the mean; the median is the typical run",
            choices={"mean": "Mean", "median": "Median"},
        ),
    ] = "mean"

    against: Annotated[str, Setting("Against", choices={"order": "The order Q", "lambda": "The penalty λ"})] = "order"
    order: Annotated[int | None, Setting("Show Q", "Automatic is the best one", 0, limits.ORDER)] = None
    lam: Annotated[
        float | None, Setting("Show λ", "Automatic is the best one", 1e-8, 1e3, slider=(1e-8, 1e3), log=True)
    ] = None
    inputs: Annotated[
        int | None, Setting("Inputs d", "For the count of features; automatic is the data’s", 1, limits.INPUTS)
    ] = None

    largest: Annotated[int, Setting("Up to N", "The largest sample", 4, 10_000, slider=(10, 10_000), log=True)] = 200
    curve_runs: Annotated[int, _runs(100_000)] = 200

    case: Annotated[str, Setting("Case", "What is fitted to what", choices=_CASES)] = "auto"
    points: Annotated[int, Setting("N", "Points in each sample of sin(πx)", 1, 1000, slider=(1, 100), log=True)] = 2
    decay: Annotated[
        float, Setting("λ", "Weight decay on every weight of h", 0, 1e15, slider=(1e-3, 100), log=True)
    ] = 0.0
    bias_runs: Annotated[int, _runs(100_000)] = 50_000

    map_of: Annotated[
        str,
        Setting(
            "Map of",
            choices={"classic": "Least squares, polynomial f", "workbench": "The workbench’s f and learner"},
        ),
    ] = "classic"
    map_runs: Annotated[int, _runs(10_000)] = 300
    cell_map: Annotated[
        str,
        Setting("Cell of", "The map that the run is from", choices={"noise": "Noise", "complexity": "Target order"}),
    ] = "noise"
    cell_row: Annotated[int, Setting("Row", "From the bottom", 0, 10)] = 3
    cell_column: Annotated[int, Setting("Column", "From the left", 0, 11)] = 0
    example: Annotated[
        str, Setting("Show", "Which of the cell’s runs", choices={"typical": "A typical run", "worst": "The worst run"})
    ] = "typical"
