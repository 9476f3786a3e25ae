"""From scored candidates to a ranked list: the scores, the refit to a lexicon, and the order."""
