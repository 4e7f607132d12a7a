"""LFD Desktop: a workbench for the "Learning From Data" course."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lfd_desktop.fitting import fit as fit
# With more threads, OpenBLAS makes the window wait for any product on a worker, and crawls when a core is busy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """`fit` is imported on first use, so that the app starts without it."""
    if name != "fit":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lfd_desktop.fitting import fit

    return fit
