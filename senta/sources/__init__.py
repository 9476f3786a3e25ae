"""Reading runs one way: inputs → documents (from files, by formats) → pieces → builder → tag."""
