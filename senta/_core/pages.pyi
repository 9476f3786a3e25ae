from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Scalar = TypeVar("_Scalar", bound=np.generic)

def zero_pages(length: int, dtype: np.dtype[_Scalar]) -> NDArray[_Scalar]: ...
