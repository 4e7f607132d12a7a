"""`./run bench [NAME…]` runs every `bench_NAME.py` here, or those named, and prints a table."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import lfd_desktop  # noqa: F401 (before numpy, so that BLAS has one thread as in the app)


def amount(value, unit):
    if unit != "s":
        return f"{value:,.0f} {unit}"
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
print("| What | Ours | Beside | Ratio | Goal |\n|---|---|---|---|---|")
with tempfile.TemporaryDirectory() as os.environ["XDG_DATA_HOME"]:
    for name in names:
        for row in import_module(f"tests.benchmarks.bench_{name}").measure():
            cells = [row.what, amount(row.ours, row.unit), "", "", ""]
            if row.theirs is not None:
                ratio = row.theirs / row.ours
                cells[2:4] = f"{row.peer} {amount(row.theirs, row.unit)}", f"{ratio:.3g}"
                cells[4] = f"{row.goal:.3g}{'' if ratio >= row.goal else ', **missed**'}" if row.goal else ""
            print(f"| {' | '.join(cells)} |", flush=True)
