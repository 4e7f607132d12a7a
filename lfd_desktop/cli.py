"""The command line: arguments → Experiment → the window, a report or a picture."""

import argparse
import io
import json
import sys
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NoReturn

from lfd_desktop import __version__
from lfd_desktop.files import disk, documents, flags
from lfd_desktop.files.opening import Request, check_destination, resolve
from lfd_desktop.model.explain import text
from lfd_desktop.model.report import report
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting

_COMMANDS = {
    "": "Open the window. Also: `lfd-desktop report` and `lfd-desktop export`, each with its own --help.",
    "report": "Print the side panel, or a lab's results. Needs no display.",
    "export": "Draw the canvas into a PNG, SVG or PDF, or the run into a GIF. Needs no display.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] and words[0] in _COMMANDS else ""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # the report has Greek in it, and a Windows pipe would not
    try:
        arguments = _parser(command).parse_intermixed_args(_joined(words))
        request = _request(arguments)
        if command == "report":
            return _report(request, arguments)
        from lfd_desktop.ui import app  # `report` must not import Qt

        return app.export(request, arguments.out, arguments.size) if command else app.run(request)
    except Refusal as refusal:
        print(f"lfd-desktop: {' '.join(str(refusal).split())}{_flags_for(refusal)}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        return 130


def _joined(words: list[str]) -> list[str]:
    """A value such as the -1,2 of `--from -1,2` is tied to its flag, or argparse would take it for another."""
    takes_value = {f"--{setting.flag}" for setting in flags.FLAGS.values() if setting.kind is not bool}
    joined = list[str]()
    for word in words:
        if joined and joined[-1] in takes_value and word[:1] == "-" and word[:2] != "--":
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"lfd-desktop {command}".strip(), description=_COMMANDS[command], allow_abbrev=False)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table, an experiment or a lesson")
    parser.add_argument("--version", action="version", version=f"LFD Desktop {__version__}")
    parser.add_argument("--test", type=Path, metavar="FILE", help="A test set in the same layout")
    parser.add_argument("--view", metavar="NAME", help="The view of the lab that --page names")
    parser.add_argument("--my-learner", type=Path, metavar="FILE.py", help="Run the file's generator learn(z, y)")
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE", help="Any setting of a saved file")
    if command == "report":
        parser.add_argument("--json", action="store_true", help="Print one JSON object")
        parser.add_argument("--save", type=Path, metavar="OUT.lfd", help="Also save the experiment")
    if command == "export":
        parser.add_argument("out", type=Path, metavar="OUT", help="a .png, .svg, .pdf or .gif")
        parser.add_argument("--size", default="", metavar="WxH", help="In pixels, such as 1600x1200")
    for setting in flags.FLAGS.values():
        parser.add_argument(f"--{setting.flag}", dest=setting.path, default=None, **_options(setting))
    return parser


def _options(setting: Setting) -> dict[str, Any]:
    said = setting.help or setting.title
    if setting.kind is bool:
        return {"action": "store_true", "help": said}
    default = "" if setting.default in (None, "") else f" ({setting.default})"
    metavar = "|".join(filter(None, setting.choices)) or setting.flag.upper()
    return {"metavar": metavar, "help": (said + default).replace("%", "%%")}


def _request(arguments: argparse.Namespace) -> Request:
    given: dict[str, Any] = {
        path: value if value is True else setting.read(value)
        for path, setting in flags.FLAGS.items()
        if (value := getattr(arguments, path)) is not None
    }
    return flags.request_of(
        given,
        arguments.view,
        dict(map(flags.read_assignment, arguments.set)),
        path=arguments.file,
        test=arguments.test,
        my_learner=arguments.my_learner,
    )


def _report(request: Request, arguments: argparse.Namespace) -> int:
    flags.check_has_data(request, "report on")
    opened = resolve(request)
    if out := arguments.save:
        check_destination(request, out)
    stamp = out and disk.stamp_of(out)
    with _TimeLeft() as watch:
        found = report(opened.experiment, watch, request.changes.keys())
    if out and disk.stamp_of(out) != stamp:
        raise Refusal(f"{out.name} was not saved: another program has changed it meanwhile.")
    if out:
        documents.save(opened.experiment, out)
    if opened.warning:
        print(opened.warning, file=sys.stderr)
    if arguments.json:
        print(json.dumps(opened.json_of(found), allow_nan=False))
    else:
        print("\n".join([opened.how, *found.lines]).strip())
    return 0


class _TimeLeft(AbstractContextManager["_TimeLeft"]):
    """Tells standard error how long the work has to go: in one place on a terminal, and now and then in a log."""

    def __init__(self) -> None:
        self._start, self._next, self._shown = time.monotonic(), 0.0, ""

    def __call__(self, share: float) -> None:
        spent = time.monotonic() - self._start
        if spent >= self._next and (said := text.time_left(spent, share)):
            self._next = spent + (1 if sys.stderr.isatty() else 60)
            self._show(f"{said} ({share:.0%} done).")

    def __exit__(self, *_: object) -> None:
        if self._shown and sys.stderr.isatty():
            self._show("")

    def _show(self, said: str) -> None:
        print(said.ljust(len(self._shown)), end="\r" if sys.stderr.isatty() else "\n", file=sys.stderr, flush=True)
        self._shown = said.strip()


def _flags_for(refusal: Refusal) -> str:
    named = [f"--{flags.FLAGS[path].flag}" for path in (refusal.path or "").split() if path in flags.FLAGS]
    return f" ({' or '.join(named)})" if named else ""
