"""SENTA's search: sequences the counting and election kernels over a corpus."""
