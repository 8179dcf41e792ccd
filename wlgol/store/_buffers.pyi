from typing import final

@final
class Buffer:
    def __new__(cls, charged: bool = True) -> Buffer: ...

@final
class Memo:
    def __new__(cls, charged: bool = True) -> Memo: ...
