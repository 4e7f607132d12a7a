"""LFD Desktop: a workbench for the "Learning From Data" course."""

import os

# With more threads, OpenBLAS makes the window wait for any product on a worker, and crawls when a core is busy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "0.1.0"
