"""An unexpected exception is logged, and the window carries on."""

import functools
import logging
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, TracebackType
from typing import Any

from PySide6.QtCore import QObject

from lfd_desktop.ui import preferences

_CALLED_BY_QT = re.compile(r"[a-zA-Z]+Event|event|eventFilter|paint")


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


def guard_handlers() -> None:
    """PySide6 6.12 crashes when an exception leaves an event handler, so those of every class loaded catch theirs."""
    for module in [module for name, module in sys.modules.items() if name.startswith("lfd_desktop.ui.")]:
        for kind in vars(module).values():
            if isinstance(kind, type) and kind.__module__ == module.__name__ and issubclass(kind, QObject):
                for name, method in list(vars(kind).items()):
                    if isinstance(method, FunctionType) and _CALLED_BY_QT.fullmatch(name):
                        setattr(kind, name, method if hasattr(method, "__wrapped__") else _guarded(method))


def _guarded(handler: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(handler)
    def guarded(*arguments: Any) -> Any:
        try:
            return handler(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False

    return guarded
