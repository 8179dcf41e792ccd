from typing_extensions import disjoint_base

from wlgol.hashlife._multistate import MultiStateHashLife

@disjoint_base
class StateHashLife(MultiStateHashLife):
    def __init__(self, rule: tuple[bytes, int, str, int], threads: int) -> None: ...
