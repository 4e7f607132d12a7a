"""Reading a table into an experiment, beside `numpy.loadtxt` on the clean file."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

from lfd_desktop.files.opening import Request, resolve
from tests.benchmarks.timing import Row, median_seconds

FORMS = {
    "clean": lambda text: text,
    "blank-aligned": lambda text: text.replace(",", "   "),
    "decimal commas, text labels": lambda text: (
        text.replace(",-1\n", ",no\n").replace(",1\n", ",yes\n").replace(",", ";").replace(".", ",")
    ),
}


def table(path, rows, inputs):
    x = np.random.default_rng(0).normal(size=(rows, inputs))
    np.savetxt(path, np.c_[x, np.sign(x[:, 0])], ["%.6f"] * inputs + ["%d"], delimiter=",")
    return path


def seconds(path):
    return median_seconds(lambda _: resolve(Request(path)), 3)


def peak(path):
    tracemalloc.start()
    resolve(Request(path))
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / 1e6


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for inputs in (2, 20):
            clean, other = table(Path(folder, "clean.csv"), 100_000, inputs), Path(folder, "other.csv")
            peer = median_seconds(lambda _, clean=clean: np.loadtxt(clean, delimiter=","), 3)
            for form, spell in FORMS.items():
                other.write_text(spell(clean.read_text()))
                yield Row(f"100,000 rows of {inputs} inputs, {form}", seconds(other), peer, "loadtxt", 1 / 3.5)
        small = table(Path(folder, "small.csv"), 10_000, 20)
        yield Row("Time for 100,000 rows", seconds(clean), 10 * seconds(small), "10 × 10,000 rows", 0.9)
        yield Row("Memory for 100,000 rows", peak(clean), 10 * peak(small), "10 × 10,000 rows", 0.9, "MB")
