from typing import final

@final
class LayerList: ...
