"""The hot path: typed Cython over numpy arrays. Kernels release the GIL and share no state."""
