"""The numbers on screen as a command, or as Python, that makes them again."""

import os
import shlex
import subprocess
from typing import Any

from lfd_desktop.files.flags import FLAGS, as_flags
from lfd_desktop.files.opening import Request
from lfd_desktop.model.settings.experiment import Experiment

KEYWORDS = {"lambda": "lam", "from": "from_"}  # Python keeps these words for itself


def keyword(flag: str) -> str:
    return KEYWORDS.get(flag, flag.replace("-", "_"))


def as_command(experiment: Experiment, start: Request) -> str | None:
    if (found := as_flags(experiment, start)) is None:
        return None
    words = [
        "lfd-desktop",
        "report",
        *[str(start.path)] * bool(start.path),
        *["--test", str(start.test)] * bool(start.test),
    ]
    for path, value in found[0].items():
        words += [f"--{FLAGS[path].flag}", *[str(value)] * (value is not True)]
    for path, value in found[1].items():
        words += ["--set", f"{path}={'auto' if value is None else value}"]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def as_python(experiment: Experiment, start: Request) -> str | None:
    if (found := as_flags(experiment, start)) is None:
        return None
    named = {keyword(FLAGS[path].flag): value for path, value in found[0].items()}
    named |= {"test": str(start.test)} if start.test else {}
    arguments = [
        *[repr(str(start.path))] * bool(start.path),
        *(f"{name}={_literal(value)}" for name, value in named.items()),
    ]
    if found[1]:
        arguments.append(
            f"settings={{{', '.join(f'{path!r}: {_literal(value)}' for path, value in found[1].items())}}}"
        )
    return f"from lfd_desktop import fit\n\ng = fit({', '.join(arguments)})\nprint(g.values)\n"


def _literal(value: Any) -> str:
    return "'inf'" if value == float("inf") else repr(value)
