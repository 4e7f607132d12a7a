"""The Growth lab's settings."""

from typing import Annotated

from lfd_desktop.model.labs.growth import places
from lfd_desktop.model.settings.schema import Group, Setting

SET_TITLES = {
    "rays": "Positive rays",
    "intervals": "Positive intervals",
    "lines": "Lines",
    "rectangles": "Axis-aligned rectangles",
    "convex": "Convex sets",
    "circles": "Centred circles",
    "ellipses": "Centred circles and ellipses",
    "quadratic": "Quadratic curves, Φ₂",
    "cubic": "Cubic curves, Φ₃",
}


class GrowthSettings(Group, frozen=True):
    view: Annotated[
        str, Setting("View", choices={"labelings": "Labelings", "growth": "Growth function", "bound": "VC bound"})
    ] = "labelings"
    hypotheses: Annotated[
        str, Setting("Hypothesis set", "The set H whose dichotomies are counted", choices=SET_TITLES)
    ] = "lines"
    thickness: Annotated[
        float, Setting("Thickness ρ", "A thick line keeps every point at least ρ from its middle", 0, 6, slider=(0, 5))
    ] = 0.0
    points: Annotated[
        str, Setting("At", "Up to 10 points, each as x₁,x₂ from −6 to 6, such as 3,4 0,-5", verify=places.read)
    ] = "-5,-2 1,-3 4,2 -2,6"
    snap: Annotated[
        bool, Setting("Snap to the grid", "Whole numbers make it easy to put points exactly on a line or on the circle")
    ] = True
    labeling: Annotated[
        int, Setting("Labeling", "The one shown large: point n is +1 if bit n − 1 is set", 0, 2**places.MOST - 1)
    ] = 3
    show: Annotated[
        str,
        Setting(
            "Show",
            "Which labelings the gallery holds",
            choices={"all": "All labelings", "possible": "The possible ones", "impossible": "The impossible ones"},
        ),
    ] = "all"
    n: Annotated[int, Setting("N", "The sample size in the VC bound", 1, 10**9, slider=(1, 10**7), log=True)] = 10_000

    @property
    def rho(self) -> int:
        """In the points' own small units. Only lines have a thickness."""
        return round(self.thickness * places.UNIT) * (self.hypotheses == "lines")
