from typing import final

@final
class ThreadPool:
    def __new__(cls, threads: int) -> ThreadPool: ...
    @property
    def started(self) -> int: ...
