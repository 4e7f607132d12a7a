"""The Descent lab's settings, and its ready-made surfaces."""

from collections.abc import Mapping
from typing import Annotated, Any

from lfd_desktop.core.data.features import Function
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import expressions, limits
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Group, Setting

FAR = 1e12  # a path that gets this far from the origin has run off
METHODS = {
    "gradient": "Gradient descent",
    "coordinate": "Coordinate descent",
    "momentum": "Momentum",
    "newton": "Newton’s method",
}
_EXAMPLE = ("surface", "start", "low_eta", "eta", "high_eta", "steps", "stop_below")
EXAMPLES = {
    title: {f"descent.{name}": value for name, value in zip(_EXAMPLE, values, strict=True)}
    for title, values in {
        "Bowl": ("u^2 + 2*v^2", "-2, 1.5", 0.01, 0.1, 0.49, 30, None),
        "Ravine": ("u^2/10 + 4*v^2", "-2.5, 1", 0.02, 0.2, 0.255, 60, None),
        "Saddle": ("u^2 - v^2 + v^4/8", "-2.5, 0.02", 0.02, 0.15, 0.62, 40, None),
        "Two minima": ("u^4/4 - u^2 + u/2 + v^2", "2, 1.5", 0.01, 0.1, 0.6, 30, None),
    }.items()
}


def surface_of(typed: str) -> Function:
    if not typed.strip():
        raise Refusal("Type a surface in u and v, such as u^2 + v^2.")
    return expressions.formula(typed, ("u", "v"))


def start_of(typed: str) -> tuple[float, float]:
    try:
        u, v = map(float, typed.replace("−", "-").strip("() ").replace(",", " ").split())
    except ValueError:
        raise Refusal(f"The start is two numbers u,v, such as 1,-0.5, not {text.quoted(typed)}.") from None
    if not (abs(u) < FAR and abs(v) < FAR):
        raise Refusal(f"The start must lie within ±{text.number(FAR)}.")
    return u, v


def with_own_flags(changes: Mapping[str, Any]) -> dict[str, Any]:
    """On this page, --eta, --steps and --step are the lab's and not the workbench's. A goal gets all the steps."""
    own = {"learner.eta": "descent.eta", "learner.steps": "descent.steps", "step": "descent.step"}
    patient = {"descent.steps": limits.STEPS} if changes.get("descent.stop_below") is not None else {}
    return patient | {own.get(path, path): value for path, value in changes.items()}


def _rate(title: str) -> Setting:
    return Setting(title, "A step is η times the slope", 1e-100, 1e12, slider=(1e-3, 10), log=True)


class DescentSettings(Group, frozen=True):
    view: Annotated[str, Setting("View", choices={"path": "One path", "rates": "Three rates"})] = "path"
    surface: Annotated[
        str, Setting("E(u, v)", "The surface to descend, as arithmetic in u and v", flag="surface", verify=surface_of)
    ] = "u^2 + 2*v^2"
    start: Annotated[str, Setting("From", "Where descent starts, as u,v", flag="from", verify=start_of)] = "-2, 1.5"
    method: Annotated[str, Setting("Method", "How to descend the surface", choices=METHODS, flag="method")] = "gradient"
    eta: Annotated[float, _rate("Rate η")] = 0.1
    low_eta: Annotated[float, _rate("First η")] = 0.01
    high_eta: Annotated[float, _rate("Third η")] = 0.49
    beta: Annotated[
        float, Setting("β", "The share of the last move that momentum keeps", 0, 0.999, flag="beta", slider=(0, 0.99))
    ] = 0.9
    steps: Annotated[int, Setting("Steps", "The most steps", 0, limits.STEPS, slider=(1, 10_000), log=True)] = 30
    stop_below: Annotated[
        float | None, Setting("Stop below", "Stop descending once E is below this", -1e300, 1e300, flag="stop-below")
    ] = None
    step: Annotated[int | None, Setting("Step", "Where the playhead is; at the end by default", 0, limits.STEPS)] = None
    in_3d: Annotated[bool, Setting("In 3-D", "Show the surface itself, and drag to turn it")] = False
