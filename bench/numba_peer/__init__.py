"""The lattice model in Numba, as a skilled user would write it for speed. It is the baseline for Neurula's.

It evaluates one gene at a time over a block of neurons, in float32 throughout, and gives the same bits as
`neurula score`. It knows the paper's notation, with `C:` and `E:`, and schedules, and checks neither.
"""
