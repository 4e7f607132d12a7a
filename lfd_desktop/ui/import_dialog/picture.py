"""The preview's plot: the points as they would open, or else the columns that help to answer the question."""

import numpy as np

from lfd_desktop.files.preview import Preview
from lfd_desktop.files.tables.grid import INPUT
from lfd_desktop.ui.import_dialog.columns import name_of
from lfd_desktop.ui.widgets.marks import Dots
from lfd_desktop.ui.widgets.markup import Verbatim
from lfd_desktop.ui.widgets.xspace import XSpace, point_size

_SHAPES = ("circle", "triangle", "square", "diamond")
_MOST_CLASSES = 20


def draw(plot: XSpace, preview: Preview) -> None:
    plot.forget_axes()
    data, label = preview.opened.experiment.data if preview.opened else None, preview.label
    inputs = [column for column, role in preview.roles.items() if role.name == INPUT and column.numeric]
    inputs.sort(key=lambda column: column.has_classes)  # measurements make a better picture than grades
    if preview.opened and data and not (data.is_regression and data.inputs > 1):
        plot.frame_data(data, preview.opened.experiment.view)
        plot.draw(*plot.points())
        return
    by_class = label is not None and not data and label.has_classes and label.distinct <= _MOST_CLASSES
    axes = [*inputs[:1], label] if label and label.numeric and (not by_class or len(inputs) < 2) else inputs[:2]
    plot.set_square(False)
    plot.set_titles(*([Verbatim(name_of(column)) for column in axes] if len(axes) == 2 else ("", "")))
    seen = np.isfinite(axes[0].values) & np.isfinite(axes[1].values) if len(axes) == 2 else np.zeros(0, dtype=bool)
    if not seen.any():
        plot.draw()
        return
    x, y, size = axes[0].values[seen], axes[1].values[seen], point_size(len(seen))
    plot.set_range((x.min(), x.max()), (y.min(), y.max()), pad=0.05)
    if not (label and by_class):
        plot.draw(Dots(x, y, size, role="plus" if data else "ghost"))
        return
    names, codes = label.classes[0], label.classes[1][seen]  # every class in a colour of its own, to choose among
    plot.draw(
        *(
            Dots(x[codes == k], y[codes == k], size, _SHAPES[k % 4], role=f"series{k % 5}", label=Verbatim(name[:24]))
            for k, name in enumerate(names)
        )
    )
