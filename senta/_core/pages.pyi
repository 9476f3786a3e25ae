from typing import Any

import numpy as np

from senta._core.layout import Array

def zero_pages(length: int, dtype: np.dtype[Any]) -> Array: ...
