from wlgol.kernels._diagram import Diagram
from wlgol.life.families.tables._builder import DiagramBuilder

def lay_out(builder: DiagramBuilder, root: int, classes: bytes) -> Diagram: ...
