"""Training networks beside scikit-learn's MLPClassifier, and the cost of their diagram in playback."""

import warnings

from sklearn.neural_network import MLPClassifier

from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import circle, draw
from lfd_desktop.core.work import finish
from lfd_desktop.model.edits import change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.networks.by_hand import start_from
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from tests.benchmarks.bench_workbench import frame
from tests.benchmarks.timing import Row, median_seconds, settle, window_with

CIRCLE = {"data.target": "circle", "data.n": 250}
EPOCHS = CIRCLE | {"model.hidden": "8,8", "learner.batch": 10, "learner.steps": 2500, "learner.pick": "shuffled"}


def theirs(x, y):
    peer = MLPClassifier((8, 8), "tanh", alpha=0, batch_size=10, max_iter=100, n_iter_no_change=100, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # it has not converged
        assert peer.fit(x, y).n_iter_ == 100


def measure():
    setup = change(Experiment(), EPOCHS).setup
    x, y = draw(circle(), Streams(0), 100, 250, 0)
    peer = median_seconds(lambda i: theirs(x[i], y[i]))
    ours = median_seconds(lambda _: Run(setup).finish())
    yield Row("100 epochs of a 2-8-8-1 network, N = 250, batches of 10, Adam", ours, peer, "MLPClassifier", 5)
    ours = median_seconds(lambda _: finish(family_of(setup).algorithm.fit(Sample(x, y), Streams(0))), 3)
    yield Row("100 such networks", ours, 100 * peer, "100 × its median", 50)
    with window_with(CIRCLE | {"model.order": 2, "learner.name": "gd"}) as window:
        plain = frame(window)
    with window_with(CIRCLE | {"model.hidden": "8,8,8,8,8,8"}) as window:
        yield Row("Frame with six layers of eight and their pictures", frame(window), plain, "A plain frame", 0.5)
        window.document.edit(lambda experiment: start_from(experiment, window.player.run.g().numbers()))
        settle(window)
        yield Row("The same once trained, with wider edges", frame(window), plain, "A plain frame", 0.5)
    run = Run(change(Experiment(), CIRCLE | {"model.hidden": "32,32,32", "learner.steps": 100_000}).setup).finish()
    yield Row("Jump to any of 100,000 steps, 2-32-32-32-1", median_seconds(lambda i: run.g(i * 3571), 20))
    kept, whole = run.frames.bytes_kept / 1e6, 100_001 * run.g().numbers().nbytes / 1e6
    yield Row("Memory of that run", kept, whole, "Every step's weights", unit="MB")
