"""Starting Qt: for the window, or with no display for an export."""

import ctypes
import gc
import os
import signal
import sys
from pathlib import Path

from lfd_desktop.core.work import finish
from lfd_desktop.files import disk, documents, opening
from lfd_desktop.files.imported import Imported
from lfd_desktop.files.opening import Request
from lfd_desktop.model.explain import notes
from lfd_desktop.model.families import family_of
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal

# Qt aborts the process when one of these is missing, so they are tried first. Library → Debian's package.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
_NO_DISPLAY = "There is no display to open a window on. `lfd-desktop report` prints the same figures without one."


def run_standard_input() -> int:
    """For `Fitted.show`. The experiment has no file of its own, so Save asks for one."""
    return run(Request(), Imported(documents.decode(sys.stdin.buffer.read()), "", ""))


def run(request: Request, opened: Imported | None = None) -> int:
    try:
        opened = opened or opening.resolve(request)
    except Refusal as refusal:
        if not opening.needs_choice(request, refusal):
            raise
        opened = None
    check_system(window=True)
    gc.disable()  # what is made at the start lives to the end, so looking for garbage in it is wasted, now and later
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from lfd_desktop.ui import faults
    from lfd_desktop.ui.jobs import timer
    from lfd_desktop.ui.window import MainWindow

    app = QApplication(["lfd-desktop"])
    window = MainWindow(opened.experiment if opened and not opened.lesson else None)
    faults.log_to_file(window.report_fault)
    window.show()
    gc.freeze()
    if opened is None:
        window.files.preview(request)
    elif request.path or request.test:
        window.files.take(request, opened)
    if opened and request.my_learner:
        window.own_learner.watch(request.my_learner)
    if opened and request.changes and opened.experiment.page == "workbench":
        for said in notes.idle(family_of(opened.experiment.setup), request.changes.keys())[:1]:
            window.status.say(said, "warning")
    if opened and _plays_at_once(request, opened.experiment):
        window.player.play()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, lambda: (window.close(), app.exit())))
    timer(app, 250, lambda: None).start()  # Python sees a signal only while Python code runs
    return app.exec()


def _plays_at_once(request: Request, experiment: Experiment) -> bool:
    """A command line that gives data and a learner asks to see it learn."""
    new_data = request.is_table or "data.target" in request.changes
    watchable = family_of(experiment.setup).is_stepped and experiment.page == "workbench"
    return new_data and watchable and experiment.step is None


def export(request: Request, out: Path, size: str) -> int:
    if request.changes.get("page") == "descent":
        raise Refusal("The command line draws only the workbench’s canvas. Export a lab’s plots from its window.")
    if request.path is None and "data.target" not in request.changes:
        raise Refusal("There is nothing to draw. Give a FILE before the picture's name, or a target.", "data.target")
    opened = opening.resolve(request)
    disk.protect([request.path, *opening.sources_of(request, opened.experiment)], out)
    os.environ["QT_QPA_PLATFORM"] = "offscreen" if sys.platform == "linux" else os.environ.get("QT_QPA_PLATFORM", "")
    check_system(window=False)
    from PySide6.QtWidgets import QApplication

    from lfd_desktop.ui import export, theme

    pixels = export.size_from(size, out.suffix.lower())
    _app = QApplication.instance() or QApplication(["lfd-desktop"])
    theme.apply(None, "light")
    of_run = list[str]()
    if out.suffix.lower() == ".gif":
        list(export.write_gif(finish(export.gif_frames(opened.experiment, pixels)), out))
    else:
        with export.unseen_canvas(opened.experiment) as canvas:
            canvas.player.finish()
            canvas.refresh()
            export.save_picture(canvas, pixels, out)
            of_run = canvas.player.run.remarks
    remarks = [opened.warning, *of_run, *notes.idle(family_of(opened.experiment.setup), request.changes.keys())]
    remarks += ["This is the workbench’s canvas. A lab’s plots export from its window."] * (
        opened.experiment.page != "workbench"
    )
    for said in filter(None, remarks):
        print(said, file=sys.stderr)
    return 0


def check_system(window: bool) -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    on_x11 = window and platform == "xcb"
    if on_x11 and not os.environ.get("DISPLAY"):
        raise Refusal(_NO_DISPLAY)
    missing = [package for library, package in (_ALWAYS | (_FOR_X11 if on_x11 else {})).items() if not _loads(library)]
    if missing:
        raise Refusal(f"Qt needs system libraries. On Debian or Ubuntu: sudo apt-get install {' '.join(missing)}")
    if on_x11 and not _x11_answers():
        raise Refusal(_NO_DISPLAY)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x11_answers() -> bool:
    """The connection stays open: a server with no other client resets when it closes, just as Qt connects."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
