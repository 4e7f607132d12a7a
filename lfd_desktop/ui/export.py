"""A plot as PNG, SVG or PDF, and a run as a GIF."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from lfd_desktop.core.work import Work
from lfd_desktop.files import disk
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.player import Player
from lfd_desktop.ui.widgets.marks import Note
from lfd_desktop.ui.widgets.plot import Plot
from lfd_desktop.ui.workbench.canvas import RunCanvas
from lfd_desktop.ui.workbench.selection import Selection

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURES = (".png", ".svg", ".pdf")
SMALLEST, LARGEST, LARGEST_GIF = 100, 8000, 2000
PICTURE_SIZE, GIF_SIZE = QSize(1600, 1400), QSize(640, 580)
_LAID_OUT_WITHIN = 720  # a larger picture is this layout magnified, so that type and lines keep their proportions
_GIF_FRAMES = 60


def size_from(typed: str, suffix: str) -> QSize:
    if not typed:
        return GIF_SIZE if suffix == ".gif" else PICTURE_SIZE
    largest = LARGEST_GIF if suffix == ".gif" else LARGEST
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})\s*", typed.lower())
    if not match or not all(SMALLEST <= int(side) <= largest for side in match.groups()):
        raise Refusal(f"--size takes WxH, each from {SMALLEST} to {largest:,} pixels, not {text.quoted(typed)}.")
    return QSize(int(match[1]), int(match[2]))


def image_of(plot: Plot, size: QSize) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    with _laid_out(plot, size):
        _render(plot, image, size)
    return image


def save_picture(plot: Plot, size: QSize, path: Path) -> None:
    buffer, suffix = QBuffer(), path.suffix.lower()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix not in PICTURES:
        raise Refusal(f"{path.name}: a picture's name must end in {', '.join(PICTURES)} or .gif.")
    if suffix == ".png":
        if not image_of(plot, size).save(buffer, "PNG", 70):  # type: ignore[call-overload]
            raise Refusal(f"{path.name} could not be drawn at this size.")
    else:
        with _laid_out(plot, size):
            _render(plot, _svg(buffer, size, plot) if suffix == ".svg" else _pdf(buffer, size, plot), size)
    disk.write(path, [bytes(buffer.data().data())])


@contextmanager
def unseen_canvas(experiment: Experiment) -> Iterator[RunCanvas]:
    """A canvas of its own, so that exporting neither needs a window nor disturbs one."""
    holder = QWidget()
    document = Document(experiment, holder)
    canvas = RunCanvas(Player(document), Selection(document))
    canvas.setParent(holder)
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.show()
    canvas.refresh()
    try:
        yield canvas
    finally:
        canvas.player.stop()
        holder.deleteLater()


def gif_frames(experiment: Experiment, size: QSize) -> Work[list["Image"]]:
    """At most 60 steps, closest together at the start, where most of the learning is."""
    with unseen_canvas(experiment) as canvas:
        return (yield from _frames_on(canvas, size))


def _frames_on(canvas: RunCanvas, size: QSize) -> Work[list["Image"]]:
    from PIL import Image  # slow to import

    player, frames, caption = canvas.player, [], canvas.layer()
    while player.learning.running:
        player.hurry()
        yield 0.0
    even = np.arange(min(player.run.last + 1, _GIF_FRAMES))
    steps = (even + (player.run.last - even[-1]) * (even / max(even[-1], 1)) ** 3).round().astype(int).tolist()
    with _laid_out(canvas, size):
        for t in steps:
            player.jump(t)
            canvas.refresh()
            assert player.measured
            said = f"step {t:,} of {player.run.last:,},  E_in {text.error(player.measured.e_in.value)}"
            caption.draw(Note(0.01, 0.99, said, (0, 0), pinned=True, boxed=True, size=1.05))
            image = QImage(size, QImage.Format.Format_RGBX8888)
            _render(canvas, image, size)
            frames.append(
                Image.frombytes("RGB", (size.width(), size.height()), bytes(image.constBits()), "raw", "RGBX")
            )
            yield len(frames) / len(steps)
    return frames


def write_gif(frames: list["Image"], path: Path) -> Iterator[None]:
    """Touches no Qt, so it can run on a thread. It yields before the file is written, which lets it be cancelled."""
    from PIL import Image  # slow to import

    # One palette for all, so that each frame holds only what changed.
    some = Image.fromarray(np.vstack([np.asarray(frames[i * (len(frames) - 1) // 3])[::2] for i in range(4)]))
    palette = Image.new("P", (1, 1))
    methods = Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE  # for the smooth shading, and for the rare colours
    palette.putpalette([level for method in methods for level in some.quantize(127, method).getpalette() or ()])
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    content, pause = io.BytesIO(), min(8000 // len(frames), 600)
    durations = [pause] * (len(frames) - 1) + [2000]
    frames[0].save(content, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    yield
    disk.write(path, [content.getvalue()])


@contextmanager
def _laid_out(plot: Plot, size: QSize) -> Iterator[None]:
    before, least, most = plot.size(), plot.minimumSize(), plot.maximumSize()
    scale = max(1, (size.width() * size.height()) ** 0.5 / theme.px(_LAID_OUT_WITHIN))
    if most.height() == least.height():  # a strip, such as the intervals, is magnified from its own size
        scale = size.width() / before.width()
    plot.setFixedSize((QSizeF(size) / scale).toSize())
    plot.set_exporting(True)
    plot.plotItem.layout.activate()
    QApplication.sendPostedEvents(plot.plotItem)
    try:
        yield
    finally:
        plot.setMinimumSize(least)
        plot.setMaximumSize(most)
        plot.resize(before)
        plot.set_exporting(False)


def _render(plot: Plot, device: QPaintDevice, size: QSize) -> None:
    plot.plotItem.layout.activate()
    area = QRectF(0, 0, size.width(), size.height())
    with QPainter(device) as painter:
        painter.fillRect(area, theme.colour("paper"))
        plot.scene().prepareForPaint()
        plot.scene().render(painter, area, QRectF(plot.rect()), Qt.AspectRatioMode.IgnoreAspectRatio)


def _svg(buffer: QBuffer, size: QSize, plot: Plot) -> QSvgGenerator:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # SVG Tiny cannot clip
    svg.setOutputDevice(buffer)
    svg.setResolution(plot.logicalDpiY())  # the axes are recorded at the screen's, and would be stretched to any other
    svg.setSize(size)
    svg.setViewBox(QRect(0, 0, size.width(), size.height()))
    svg.setTitle(plot.accessibleName())
    svg.setDescription("Drawn by LFD Desktop")
    return svg


def _pdf(buffer: QBuffer, size: QSize, plot: Plot) -> QPdfWriter:
    pdf = QPdfWriter(buffer)
    pdf.setResolution(plot.logicalDpiY())
    points = QSizeF(size) * (72 / plot.logicalDpiY())
    pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    pdf.setCreator("LFD Desktop")
    return pdf
