def interest(text, novelty, shape, ranks, grams, ne):
    return grams["spread"]
