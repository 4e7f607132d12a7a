"""Running the user's own learner. Only a file that the user has picked, or named by its flag, ever comes here."""

import inspect
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from lfd_desktop.core.work import Work
from lfd_desktop.files import disk, learner_process
from lfd_desktop.model.explain.listing import plainly
from lfd_desktop.model.families import family_of
from lfd_desktop.model.families.linear.family import LinearModels
from lfd_desktop.model.families.linear.own import fingerprint
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put
from lfd_desktop.model.settings.setup import Setup, Trace


def built_in(setup: Setup) -> LinearModels:
    family = family_of(put(setup, {"learner.own": None}))
    if type(family) is not LinearModels:
        raise Refusal(
            "Your own learner stands beside PLA, pocket, gd, sgd or solve. Choose one of those.", "learner.name"
        )
    return family


def prepared(experiment: Experiment, keeps_pick: bool = False) -> Experiment:
    """The built-in learner starts from w = 0 and goes in row order, as a learner that has no seed must."""
    built_in(experiment.setup)
    pick = (
        {} if keeps_pick else {"learner.pick": "cyclic"} if "learner.pick" in family_of(experiment.setup).uses else {}
    )
    return put(experiment, {"learner.start": "zero", **pick})


def run(file: Path, setup: Setup) -> Work[Trace]:
    """Dropping this work ends the process."""
    family = built_in(setup)
    with disk.naming(file.name):
        disk.read(file)
    z, y = Run(family.setup).train.through(family.features)
    if not y.size:
        raise Refusal("Your learner needs training points. Place some, or choose a target.", "data.n")
    limit = min(family.algorithm.limit, limits.KEPT_NUMBERS // family.dimension)
    with tempfile.TemporaryDirectory() as name:
        folder, quiet = Path(name), subprocess.DEVNULL
        np.savez(folder / "given.npz", z=z[0], y=y[0], limit=limit)
        command = [sys.executable, "-P", "-B", learner_process.__file__, str(file.absolute()), name]
        process, deadline = (
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet),
            time.monotonic() + learner_process.SECONDS + 2,
        )
        try:
            while process.poll() is None and time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.002)
                yield 0.0
        finally:
            process.kill()
            process.wait()
        try:
            return Trace(
                file.name,
                fingerprint(family),
                (folder / "weights").read_bytes(),
                *json.loads((folder / "said.json").read_text()),
            )
        except (OSError, ValueError):
            return Trace(
                file.name, fingerprint(family), problem=f"{file.name} ended its process, or froze it, without a word."
            )


def starter(run: Run) -> str:
    """The built-in learner as in the textbook, to change."""
    family = built_in(run.setup)
    first, *others = family.textbook
    values = {"z": "z", "y": "y", "gradient": others[0].__name__ if others else "", "lam": family.objective.lam}
    values["eta"] = run.eta or family.setup.learner.eta or 0.1
    call = ", ".join(f"{name}={values[name]}" for name in list(inspect.signature(first).parameters)[2:])
    learn = (
        "# z has a row of features for each point, and y the labels.\n"
        "# Start from w = 0, and yield w after each update.\n"
        f"def learn(z, y):\n    yield from {first.__name__}(z, y{', ' * bool(call)}{call})"
    )
    return "\n\n\n".join(["import numpy as np", learn, *(plainly(each, 100) for each in family.textbook)]) + "\n"
