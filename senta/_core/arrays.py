"""Names for the kinds of array that pass between Python and the kernels, and one helper."""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.uint32]  # Words, types, positions and counts, as the kernels hold them.
Shapes = NDArray[np.uint16]
Flags = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Totals = NDArray[np.int64]  # Sums and byte offsets, which may pass 32 bits.
Integers = NDArray[np.integer]  # Of any width.
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Records = NDArray[np.void]  # Structured: a kernel's structs, or the rows of a table.


def distinct_rows(matrix: Integers) -> tuple[Indices, Indices]:
    """The index of the first of each distinct row, and each row's number among those."""
    keys = np.ascontiguousarray(matrix).view((np.void, matrix.shape[1] * matrix.itemsize))
    _, first, inverse = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    return first, inverse
