"""The encoded corpus: integer arrays and a table of strings, in memory and on disk."""
