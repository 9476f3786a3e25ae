"""Output: tables, the review page and annotated text."""
