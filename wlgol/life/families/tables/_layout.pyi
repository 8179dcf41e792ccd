from wlgol.kernels._diagram import Diagram
from wlgol.life.families.tables._builder import Builder

def lay_out(builder: Builder, root: int, classes: bytes) -> Diagram: ...
