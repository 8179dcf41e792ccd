from typing import final

@final
class Buffer: ...

@final
class Memo: ...
