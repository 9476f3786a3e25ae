"""Adapters for taggers. Each turns (form, no space after) pairs into a corpus's type lines."""
