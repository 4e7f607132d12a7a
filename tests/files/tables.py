"""Small made-up tables for the reader's tests."""

import numpy as np
import pytest

from lfd_desktop.model.settings.limits import Refusal

N = 40
A, B = np.random.default_rng(1).uniform(1, 9, (2, N)).round(2)
Y = (A > B).astype(int)


def cycle(*values):
    return [values[i % len(values)] for i in range(N)]


def table(header, *columns, sep=","):
    rows = [sep.join(map(str, row)) for row in zip(*columns, strict=True)]
    return "\n".join([header.replace(",", sep), *rows] if header else rows) + "\n"


def question(read, *arguments, **reading):
    with pytest.raises(Refusal) as refusal:
        read(*arguments, **reading)
    return refusal.value
