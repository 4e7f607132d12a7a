"""Widgets bound to a setting by its path. The title, range and choices come from the setting's declaration."""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from lfd_desktop.model.edits import SETTINGS
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import Setting, get
from lfd_desktop.ui import theme
from lfd_desktop.ui.document import Document
from lfd_desktop.ui.faults import guarded
from lfd_desktop.ui.widgets import markup
from lfd_desktop.ui.widgets.labels import Text


@guarded
class Combo(QComboBox):
    """A click leaves the focus alone, so that Space still plays; and the wheel scrolls the column, not the choice."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._options: list[tuple[Any, str]] = []
        self.setAccessibleName(markup.spoken(name))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0]

    def offer(self, options: Mapping[Any, str], chosen: Any) -> None:
        if list(options.items()) != self._options:
            self._options = list(options.items())
            self.clear()
            self.addItems(list(options.values()))
        self.setCurrentIndex(list(options).index(chosen) if chosen in options else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


@guarded
class Track(QSlider):
    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(markup.spoken(name))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def put(self, position: int, last: int) -> None:
        with QSignalBlocker(self):
            self.setRange(0, last)
            self.setPageStep(max(1, last // 10))
            if not self.isSliderDown():
                self.setValue(position)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


@guarded
class Field(QLineEdit):
    """A line of text that an update from the document never overwrites while it is being typed."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.selectAll()
            event.accept()

    def put(self, value: str) -> None:
        if value != self.text() and not (self.hasFocus() and self.isModified()):
            self.setText(value)
            self.setCursorPosition(0)


class Control(QWidget):
    """A row for one setting. A refusal appears right under it, until the next change."""

    def __init__(self, document: Document, path: str, title: str | None = None) -> None:
        super().__init__()
        self.document, self.path, self.setting = document, path, SETTINGS[path]
        self.title = self.setting.title if title is None else title
        self.setObjectName(path)
        if self.setting.help:
            self.setToolTip(markup.rich(self.setting.help))
        self.row = QHBoxLayout()
        self.row.setSpacing(6)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(2)
        self._column.addLayout(self.row)
        self._complaint: Text | None = None

    def refresh(self, experiment: Experiment) -> None:
        if self._complaint:
            self._complaint.hide()
        self.display(experiment, get(experiment, self.path))

    def display(self, experiment: Experiment, value: Any) -> None:
        raise NotImplementedError

    def commit(self, value: Any, gesture: object = None) -> None:
        self.attempt(lambda: self.apply(value, gesture))

    def apply(self, value: Any, gesture: object) -> None:
        self.document.set({self.path: value}, gesture)

    def attempt(self, action: Callable[[], object]) -> None:
        self.document.refused.connect(self._complain)
        try:
            action()
        except Refusal as refusal:
            self.document.refused.emit(refusal)
        finally:
            self.document.refused.disconnect(self._complain)
        self.display(self.document.experiment, get(self.document.experiment, self.path))

    def add_title(self) -> Text:
        label = Text(self.title, wrap=False)
        if self.title:
            self.row.addWidget(label)
        return label

    def _complain(self, refusal: Refusal) -> None:
        if self._complaint is None:
            self._complaint = Text("", "warning", "small")
            self._column.addWidget(self._complaint)
        self._complaint.say_or_hide(markup.Verbatim(refusal))


class Choice(Control):
    """`options` narrows or renames the declared choices; it may depend on the experiment."""

    def __init__(
        self,
        document: Document,
        path: str,
        title: str | None = None,
        options: Callable[[Experiment], Mapping[Any, str]] | None = None,
    ) -> None:
        super().__init__(document, path, title)
        self._options = options
        self.combo = Combo(self.setting.title)
        self.combo.activated.connect(lambda: self.commit(self.combo.value))
        self.add_title()
        self.row.addWidget(self.combo, 1)

    def display(self, experiment: Experiment, value: Any) -> None:
        self.combo.offer(self._options(experiment) if self._options else self.setting.choices, value)


class Tabs(Control):
    """A choice as a row of buttons. A lesson step that does not use it hides it, as it does the rows of a card."""

    def __init__(self, document: Document, path: str) -> None:
        super().__init__(document, path)
        self.buttons = {value: QPushButton(title) for value, title in self.setting.choices.items()}
        self.row.setSpacing(3)
        for value, each in self.buttons.items():
            each.setCheckable(True)
            each.setProperty("kind", "tab")
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.clicked.connect(lambda _, value=value: self.commit(value))
            self.row.addWidget(each)

    def display(self, experiment: Experiment, value: Any) -> None:
        offered = self.document.shows(self.path)
        for name, each in self.buttons.items():
            each.setChecked(name == value)
            each.setVisible(offered or name == value)


class Toggle(Control):
    def __init__(self, document: Document, path: str, title: str | None = None) -> None:
        super().__init__(document, path, title)
        self.box = QCheckBox(markup.spoken(self.title))
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(lambda checked: self.commit(checked))
        self.row.addWidget(self.box)

    def display(self, experiment: Experiment, value: Any) -> None:
        self.box.setChecked(value)


class Entry(Control):
    """A typed value, taken on Enter or on leaving the field."""

    def __init__(self, document: Document, path: str, title: str | None = None) -> None:
        super().__init__(document, path, title)
        self.field = Field()
        self.field.setAccessibleName(markup.spoken(self.title or self.setting.title))
        self.field.editingFinished.connect(self._take_typed)
        self.label = self.add_title()
        self.row.addWidget(self.field)

    def display(self, experiment: Experiment, value: Any) -> None:
        self.field.put(self.spelled(experiment, value))

    def spelled(self, experiment: Experiment, value: Any) -> str:
        return "auto" if value is None else text.number(value, 6) if isinstance(value, float) else str(value)

    def read(self, typed: str) -> Any:
        return self.setting.read(typed)

    def _take_typed(self) -> None:
        if self.field.isModified():
            typed = self.field.text()
            self.field.setModified(False)
            self.attempt(lambda: self.apply(self.read(typed), None))
            if self.setting.kind is str and self._complaint and not self._complaint.isHidden():
                self.field.setText(typed)  # a long list is worth correcting
                self.field.setModified(True)


class Slider(Entry):
    """Round values to drag through, and a field that takes any value in the range. One drag is one undo step."""

    def __init__(self, document: Document, path: str, title: str | None = None) -> None:
        super().__init__(document, path, title)
        self._drag: object = None
        self.track = Track(self.title)
        self.track.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.track.valueChanged.connect(self._moved)
        self.track.sliderPressed.connect(self._grabbed)
        self.track.sliderReleased.connect(lambda: self.attempt(lambda: None))
        self.field.setProperty("kind", "value")
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.row.insertWidget(self.row.count() - 1, self.track, 1)
        self.restyle()

    def restyle(self) -> None:
        self.field.setFixedWidth(theme.px(58))
        self.label.setMinimumWidth(theme.px(66))

    def stops(self, experiment: Experiment) -> Sequence[Any]:
        return self._stops

    @cached_property
    def _stops(self) -> list[Any]:
        return stops_of(self.setting)

    def level(self, experiment: Experiment, value: Any) -> float:
        """A number that orders values as the slider does."""
        if value is None or (self.setting.log and value <= 0):
            return -1e9
        return math.log(value) if self.setting.log else value

    def display(self, experiment: Experiment, value: Any) -> None:
        super().display(experiment, value)
        stops = self.stops(experiment)
        self.track.put(nearest(stops, value, lambda stop: self.level(experiment, stop)), len(stops) - 1)

    def _grabbed(self) -> None:
        self._drag = object()

    def _moved(self, position: int) -> None:
        self.commit(self.stops(self.document.experiment)[position], self._drag if self.track.isSliderDown() else None)


def nearest(stops: Sequence[Any], value: Any, level: Callable[[Any], float]) -> int:
    """The place of the stop whose level is closest to the value's. Levels rise along the stops."""
    wanted = level(value)
    above = min(bisect_left(stops, wanted, key=level), len(stops) - 1)
    return min(max(above - 1, 0), above, key=lambda place: abs(level(stops[place]) - wanted))


def stops_of(setting: Setting) -> list[Any]:
    """Ten round values a decade on a log slider, after "auto" or an exact 0 where the setting has one."""
    low, high = setting.slider or (setting.low, setting.high)
    if setting.log:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        stops = [float(f"{lead}e{decade}") for decade in decades for lead in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)]
        stops = [0.0] * (setting.low == 0 and setting.kind is float) + [stop for stop in stops if low <= stop <= high]
    elif setting.kind is int:
        stops = list(range(int(low), int(high) + 1))
    else:
        step = 10 ** math.floor(math.log10((high - low) / 25))
        stops = [round(low + i * step, 12) for i in range(round((high - low) / step) + 1)]
    return [None] * setting.optional + list(dict.fromkeys(map(setting.kind, stops)))


def control(document: Document, path: str, title: str | None = None) -> Control:
    """The usual widget for this setting."""
    setting = SETTINGS[path]
    if setting.choices:
        return Choice(document, path, title)
    if setting.kind is bool:
        return Toggle(document, path, title)
    slides = setting.kind in (int, float) and (setting.slider or setting.high - setting.low <= 1000)
    return (Slider if slides else Entry)(document, path, title)
