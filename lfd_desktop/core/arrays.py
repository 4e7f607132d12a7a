"""Names for the kinds of array that the mathematics passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

Index = slice | Ints | Mask | list[int]  # picks some of a batch, and leaves it a batch
