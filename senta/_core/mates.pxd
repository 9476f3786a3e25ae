# A unit's mates are the units that differ from it in one given word: `six weeks` and `ten weeks`.

cdef enum:
    MATE_FIGURES = 8  # The floats of a Mates.
    ROLES = 3  # The word that differs is the first, the last, or the second of three or more.

cdef struct Mates:  # All but the first and the last are logarithms. Likeness weighs each mate.
    float likest  # The greatest cosine of its word and a mate's.
    float number
    float number_alike
    float uses_alike  # Over its own uses, as are the next two.
    float uses_of_stem  # Of mates whose word starts as its own does, such as inflections.
    float uses_of_shorter_stem
    float rank  # Among its mates, by count.
    float advantage  # How much more its word prefers the frame than like words do.
