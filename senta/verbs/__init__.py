"""Verb expressions: language profiles, the two methods, the ranking model and lexicons."""
