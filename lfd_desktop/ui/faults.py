"""An unexpected exception is logged, and the window carries on."""

import functools
import logging
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import Any, TypeVar

from lfd_desktop.ui import preferences

Kind = TypeVar("Kind", bound=type)
CALLED_BY_QT = re.compile(r"[a-zA-Z]+Event|event|eventFilter|paint")


def log_to_file(tell: Callable[[Path], object]) -> None:
    log = preferences.folder() / "faults.log"
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        handlers.append(logging.FileHandler(log, encoding="utf-8", delay=True))
    except OSError:
        pass  # standard error still gets it
    logging.basicConfig(handlers=handlers, format="%(asctime)s %(message)s", force=True)
    logging.captureWarnings(True)

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.error("Unexpected exception", exc_info=(kind, error, trace))
        tell(log)

    sys.excepthook = hook


def guarded(kind: Kind) -> Kind:
    """For each class with event handlers. PySide6 6.12 crashes when an exception leaves one, so they catch theirs."""
    for name, method in list(vars(kind).items()):
        if CALLED_BY_QT.fullmatch(name):
            setattr(kind, name, _catching(method))
    return kind


def _catching(handler: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(handler)
    def catching(*arguments: Any) -> Any:
        try:
            return handler(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False

    return catching
