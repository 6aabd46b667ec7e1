"""Names for the arrays that the core passes about."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.int64]
type Flags = NDArray[np.bool_]


def read_only(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Documents share their arrays, so none may change. An array that still could is copied."""
    if isinstance(values, np.ndarray) and values.dtype == dtype and not values.flags.writeable:
        return values
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array
