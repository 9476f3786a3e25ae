import numpy as np

from senta._core.arrays import Ids, Records, Singles, Totals

CODE: np.dtype[np.void]
COMPANY: np.dtype[np.void]
VECTOR_SIZE: int

def sample_uses(
    text: Ids, counts: Ids, starts: Totals, sample: Ids, first: int, stop: int
) -> None: ...
def attractions(
    sample: Ids, starts: Totals, context_of_code: Ids, context_shares: Singles
) -> Singles: ...
def project(rows: Singles, basis: Singles) -> Singles: ...
def companies(sample: Ids, starts: Totals, of_code: Records, first_mark: int) -> Records: ...
