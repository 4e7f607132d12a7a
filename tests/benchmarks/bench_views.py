"""What each view beside the canvas adds to a frame, and to a move of the λ slider."""

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.settings.experiment import BESIDE
from tests.benchmarks.bench_workbench import CIRCLE, frame
from tests.benchmarks.timing import Row, median_seconds, paint, settle, window_with


def lambda_move(window):
    def move(i):
        window.document.set({"learner.lam": 0.01 * 1.25**i}, gesture="drag")
        paint()
        while not window.player.at_end:
            paint()

    return median_seconds(move, 20)


def views(n):
    """Each view beside the canvas, against the same action with the canvas alone."""
    scene = CIRCLE | {"data.n": n, "model.order": 10}
    for action, name, learner in ((frame, "Frame", "gd"), (lambda_move, "λ move", "solve")):
        with window_with(scene | {"learner.name": learner, "learner.lam": 0.1}) as window:
            times = {}
            for view in BESIDE | LinearModels.views:
                window.document.set({"view.beside": view})
                settle(window)
                times[view] = action(window)
                settle(window)
            plain = times.pop("nothing")
            for view, seconds in times.items():
                title = SETTINGS["view.beside"].choices[view]
                yield Row(f"{name} with “{title}”, N = {n:,}", seconds, plain, "canvas only", 0.5)


def measure():
    for n in (200, 10_000):
        yield from views(n)
