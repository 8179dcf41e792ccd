"""HashLife: long jumps, by remembering what became of each square.

`_recursion` is the algorithm, for any rule. `_hashlife` gives it a base case for two states, and
`_multistate` for more.
"""
