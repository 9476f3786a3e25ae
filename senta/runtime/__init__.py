"""Where work runs and what memory it may use. Nothing here knows about words."""
