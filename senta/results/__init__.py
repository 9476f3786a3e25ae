"""`Units`, and everything that users do with them."""
