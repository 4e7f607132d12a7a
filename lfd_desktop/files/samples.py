"""The real data sets that come with the app. Their credits are in `resources/samples/CREDITS.txt`."""

from lfd_desktop.files.disk import RESOURCES
from lfd_desktop.files.opening import Request
from lfd_desktop.files.tables.answers import Reading

_IRIS, _DIGITS = RESOURCES / "samples" / "iris.csv", RESOURCES / "samples" / "digits.csv"

SAMPLES = {
    "Iris: virginica against versicolor, by petal": Request(
        _IRIS, Reading(inputs="petal length,petal width", positive="virginica", negative="versicolor")
    ),
    "Iris: choose classes and inputs…": Request(_IRIS),
    "Handwritten digits: 0 against 6": Request(_DIGITS, Reading(positive="0", negative="6")),
    "Handwritten digits: choose classes…": Request(_DIGITS),
}
