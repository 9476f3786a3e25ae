"""The arrays behind a `Tagged`, which linker.pxd describes."""

cimport cython

from senta._core.types cimport MAX_OFFSET

MOST_PARTNERS = MAX_PARTNERS
FARTHEST = RADIUS


@cython.final
cdef class Linker:
    """With `heads` it links by arcs, and else by clauses. `roles` has a row for each type."""

    def __init__(
        self,
        const uint32_t[::1] text not None,
        const Role[::1] roles not None,
        int reach,
        const int16_t[::1] heads=None,
        const uint8_t[::1] labels=None,
        const uint8_t[::1] relations=None,
    ):
        cdef Py_ssize_t size = text.shape[0] - MAX_OFFSET
        if not 0 < reach <= RADIUS or size < 0 or not roles.shape[0]:
            raise ValueError("bad reach, text or roles")
        self.arrays = text, roles, heads, labels, relations
        self.tagged = Tagged(&text[0], size, &roles[0], reach, NULL, NULL, NULL)
        if heads is not None and size:
            if not heads.shape[0] == labels.shape[0] == size or relations.shape[0] != 256:
                raise ValueError("need an arc for each token, and a relation for each label")
            self.tagged.heads, self.tagged.labels = &heads[0], &labels[0]
            self.tagged.relations = &relations[0]
