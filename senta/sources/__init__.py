"""From files and Python objects to a `Corpus`: sources → blocks → pieces → builder."""
