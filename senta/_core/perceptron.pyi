from senta._core.arrays import Floats, Indices, Singles

BLOCK_SIZE: int

def log_odds(
    features: Singles, rows: Indices, bounds: Singles, weights: Singles, outputs: Singles
) -> Floats: ...
