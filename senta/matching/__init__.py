"""Find a list's units in text: as evidence in their own corpus, or to annotate another."""
