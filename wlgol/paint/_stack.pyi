from typing import final

@final
class Stack: ...
