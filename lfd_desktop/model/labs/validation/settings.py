"""The Validation lab's settings."""

from typing import Annotated

from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.schema import Group, Setting

CANDIDATES = 500
_VIEWS = {"folds": "Folds", "select": "Selection", "optimism": "Optimism", "size": "Size K"}
_METHODS = {"holdout": "Hold-out", "folds": "V-fold", "loo": "Leave-one-out"}
_AVERAGES = {"auto": "Automatic", "mean": "Mean", "median": "Median"}
_JUDGES = {"e_in": "Training error", "e_val": "Validation error", "e_cv": "Cross-validation", "e_out": "True error"}


class ValidationSettings(Group, frozen=True):
    view: Annotated[str, Setting("View", choices=_VIEWS)] = "folds"
    method: Annotated[str, Setting("Method", "How points are kept from training", choices=_METHODS)] = "folds"
    folds: Annotated[
        int,
        Setting(
            "Folds V",
            "Cross-validate on V parts of the training points; V = N is leave-one-out",
            2,
            limits.ROWS,
            flag="folds",
            slider=(2, 20),
        ),
    ] = 10
    fold: Annotated[int, Setting("Fold", "The fold on the canvas", 1, limits.ROWS)] = 1
    ridge: Annotated[
        bool,
        Setting("Fit by ridge", "In the place of a perceptron, which has no λ and stops long before it can overfit"),
    ] = True
    lowest: Annotated[int, Setting("Simplest Q", "The simplest set to try", 0, limits.ORDER)] = 1
    highest: Annotated[
        int | None,
        Setting(
            "Richest Q",
            "The richest set to try; automatic is Q = 10, or the last with at most 45 weights",
            0,
            limits.ORDER,
        ),
    ] = None
    least: Annotated[
        float, Setting("λ from", "The least λ above 0 to try", 1e-15, 1e15, slider=(1e-10, 1e3), log=True)
    ] = 1e-4
    most: Annotated[float, Setting("λ up to", "The greatest λ to try", 1e-15, 1e15, slider=(1e-10, 1e3), log=True)] = (
        100.0
    )
    lambdas: Annotated[
        int, Setting("λ values", "How many, evenly spaced on a log scale", 1, CANDIDATES, slider=(1, 30))
    ] = 7
    zero: Annotated[bool, Setting("Also try λ = 0")] = True
    by: Annotated[
        str, Setting("Select by", "The error that colours the grid and picks the winner", choices=_JUDGES)
    ] = "e_cv"
    candidate: Annotated[
        int | None, Setting("Candidate", "The one on the canvas; the winner by default", 0, CANDIDATES - 1)
    ] = None
    retrain: Annotated[
        bool, Setting("Retrain on all the points", "Show g, which also learns from the validation points, not g⁻")
    ] = False
    runs: Annotated[int, Setting("Runs", "Fresh samples to select on", 1, 100_000, slider=(10, 10_000), log=True)] = 200
    average: Annotated[
        str,
        Setting("Average", "Rare disasters drive a mean of squared errors, so they get the median", choices=_AVERAGES),
    ] = "auto"
