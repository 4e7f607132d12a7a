"""Write iris.csv and digits.csv from the copies of the UCI data that scikit-learn carries.

Run it with the development environment's Python: `.venv/bin/python resources/samples/derive.py`.

Each digit is an 8 × 8 image with values from 0 to 16, divided here by 16. Its intensity is the mean
value. Its symmetry is minus the mean absolute difference between the image and its left-right mirror,
so 0 is perfectly symmetric.
"""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, load_iris


def iris() -> str:
    flowers = load_iris()
    rows = [
        ",".join([*map(str, sizes), flowers.target_names[kind]])
        for sizes, kind in zip(flowers.data.tolist(), flowers.target, strict=True)
    ]
    return "\n".join(["sepal length,sepal width,petal length,petal width,species", *rows, ""])


def digits() -> str:
    written = load_digits()
    images = written.images / 16
    intensity = images.mean(axis=(1, 2))
    symmetry = -np.abs(images - images[:, :, ::-1]).mean(axis=(1, 2))
    rows = [f"{a},{b},{digit}" for a, b, digit in zip(intensity, symmetry, written.target, strict=True)]
    return "\n".join(["intensity,symmetry,digit", *rows, ""])


if __name__ == "__main__":
    for table in (iris, digits):
        Path(__file__).with_name(f"{table.__name__}.csv").write_text(table())
