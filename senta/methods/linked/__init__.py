"""What `clause` and `syntax` share. They differ only in which tokens are linked to a verb.

pooling, fusion ─► text ─► frames, shares ─► levels, rule ─► counting ─► features ─► scoring
                                                                └──────► entries
"""
