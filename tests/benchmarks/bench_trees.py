"""AdaBoost and forests beside scikit-learn, and their frames in the window beside a perceptron's."""

from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from lfd_desktop.model.labs.bagging.bag import Bag
from lfd_desktop.model.runs.run import Run
from tests.benchmarks.bench_validation import table
from tests.benchmarks.bench_workbench import CIRCLE, frame
from tests.benchmarks.timing import Row, median_seconds, window_with

FRAMES = {
    "AdaBoost": {"learner.name": "adaboost", "learner.steps": 300},
    "Tree": {"learner.name": "tree", "data.noise": 0.4, "data.n": 600, "view.beside": "tree"},
    "Forest": {"learner.name": "tree", "model.bagged": 300},
}


def beside(what, experiment, ours, peer, goal=None):
    points = experiment.data.points
    seconds = median_seconds(lambda _: ours(experiment).finish())
    return Row(what, seconds, median_seconds(lambda _: peer.fit(points.x, points.y), 3), type(peer).__name__, goal)


def run(experiment):
    return Run(experiment.setup)


def measure():
    for n in (200, 2000):
        boosted = table("circle", n, FRAMES["AdaBoost"])
        yield beside(f"AdaBoost, 300 rounds, N = {n:,}", boosted, run, AdaBoostClassifier(n_estimators=300), 20)
    for n, goal in ((200, 3), (2000, None)):
        forest = table("circle", n, {"learner.name": "tree", "bagging.members": 300})
        peer = RandomForestClassifier(300, max_features=None, oob_score=True, random_state=0)
        yield beside(f"A forest of 300 trees with E_oob, N = {n:,}", forest, Bag, peer, goal)
    tree = table("circle", 100_000, {"learner.name": "tree"})
    yield beside("One tree and all its steps, N = 100,000", tree, run, DecisionTreeClassifier())
    with window_with(CIRCLE | {"data.n": 200, "learner.name": "pla"}) as window:
        plain = frame(window)
    for name, changes in FRAMES.items():
        with window_with(CIRCLE | {"data.n": 200} | changes) as window:
            yield Row(f"{name} frame, N = {window.document.experiment.data.n}", frame(window), plain, "PLA frame")
