"""Times Orange's Polynomial Classification widget with the peer script that LFD_ORANGE_PEER names."""

import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from tests.benchmarks.timing import forked

PYTHON = Path(os.environ.get("LFD_ORANGE_PYTHON", Path.home() / ".cache/orange/bin/python"))
SCRIPT = Path(os.environ.get("LFD_ORANGE_PEER", Path(__file__).parents[3] / "shared/bench/orange_peer.py"))


@cache
def orange():
    """The median of three runs, after one that warms the disk cache. All None where the peer is not at hand."""
    if not (PYTHON.exists() and SCRIPT.exists()):
        print(f"No ratios to Orange: {PYTHON} or {SCRIPT} is missing. See docs/performance.md.", file=sys.stderr)
        return defaultdict(lambda: None)
    environment = {name: value for name, value in os.environ.items() if name != "PYQTGRAPH_QT_LIB"}
    runs = [subprocess.run(forked(PYTHON, SCRIPT), capture_output=True, check=True, env=environment) for _ in range(4)]
    found = [json.loads(run.stdout.splitlines()[-1]) for run in runs[1:]]
    median = {name: statistics.median(run[name] for run in found) for name in found[0]}
    return {
        "start": median["start_s"],
        "memory": median["memory_mb"],
        200: median["edit_200_ms"] / 1000,
        10_000: median["edit_10000_ms"] / 1000,
    }
