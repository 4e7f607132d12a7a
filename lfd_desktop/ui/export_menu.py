"""The File menu's ways out: pictures, GIFs and CSV."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtWidgets import QApplication, QDialog, QFormLayout, QSpinBox

from lfd_desktop.files import csv_out
from lfd_desktop.model.runs.curves import Curves
from lfd_desktop.model.runs.run import Run
from lfd_desktop.ui import export
from lfd_desktop.ui.file_menu import FileMenu
from lfd_desktop.ui.jobs import in_one_step
from lfd_desktop.ui.widgets.cards import button, row
from lfd_desktop.ui.widgets.controls import Combo
from lfd_desktop.ui.widgets.plot import Plot


class ExportMenu(QObject):
    def __init__(self, files: FileMenu, plots: Callable[[], list[Plot]]) -> None:
        super().__init__(files)
        self._files, self._plots = files, plots

    def copy_picture(self, plot: Plot | None = None, size: QSize | None = None) -> None:
        """By default, the plot that was clicked last, at twice its size on screen."""
        plots = self._plots()
        if plot := plot or next((plot for plot in plots if plot.hasFocus()), plots[0] if plots else None):
            QApplication.clipboard().setImage(export.image_of(plot, size or plot.size() * 2))
            self._files.status.say(f"Copied “{plot.accessibleName()}” to the clipboard.")

    def export_picture(self) -> None:
        if plots := self._plots():
            _PictureDialog(self, self._files, plots).open()

    def export_points(self) -> None:
        if path := self._files.ask_where("Export the points", {"CSV": ".csv"}, "-points"):
            data = self._files.document.experiment.data
            self._files.write(path, in_one_step(csv_out.save_points, data, path), heavy=True)

    def export_trace(self) -> None:
        if path := self._files.ask_where("Export the trace", {"CSV": ".csv"}, "-trace"):
            self._files.write(path, _trace(Run(self._files.document.experiment.setup), path), heavy=True)

    def export_gif(self) -> None:
        if path := self._files.ask_where("Export the run", {"GIF": ".gif"}):
            self.save_gif(path)

    def save_gif(self, path: Path) -> None:
        self._files.start(
            f"Drawing {path.name}…",
            export.gif_frames(self._files.document.experiment, export.GIF_SIZE),
            lambda frames: self._files.write(path, export.write_gif(frames, path), heavy=True),
        )


class _PictureDialog(QDialog):
    def __init__(self, menu: ExportMenu, files: FileMenu, plots: list[Plot]) -> None:
        super().__init__(files.window)
        self.setObjectName("export_dialog")
        self.setWindowTitle("Export a plot")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._menu, self._files, self._which = menu, files, Combo("Plot")
        self._which.offer({plot: plot.accessibleName() for plot in plots}, plots[0])
        self._sides = [QSpinBox(minimum=export.SMALLEST, maximum=export.LARGEST, suffix=" px") for _ in range(2)]
        self._which.activated.connect(self._suggest_size)
        form = QFormLayout(self)
        for title, widget in zip(("&Plot", "&Width", "&Height"), (self._which, *self._sides), strict=True):
            form.addRow(title, widget)
        save = button("Save as PNG, SVG or PDF…", self._save, main=True)
        form.addRow(row(button("Cancel", self.reject), None, button("Copy", self._copy), save))
        save.setDefault(True)
        self._suggest_size()

    @property
    def _size(self) -> QSize:
        return QSize(self._sides[0].value(), self._sides[1].value())

    def _suggest_size(self) -> None:
        self._sides[0].setValue(2 * self._which.value.width())
        self._sides[1].setValue(2 * self._which.value.height())

    def _copy(self) -> None:
        self._menu.copy_picture(self._which.value, self._size)
        self.accept()

    def _save(self) -> None:
        plot, size, kinds = self._which.value, self._size, {end[1:].upper(): end for end in export.PICTURES}
        if path := self._files.ask_where("Export a plot", kinds):
            self._files.write(path, in_one_step(export.save_picture, plot, size, path))
        self.accept()


def _trace(run: Run, path: Path) -> Iterator[object]:
    curves = Curves(run)
    yield from run.grow()
    yield from curves.catch_up(every_e_out=True)
    csv_out.save_trace(curves, path)
