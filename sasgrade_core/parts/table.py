"""Every kind of part, in the order in which they are built."""

from typing import Any

from sasgrade_core.discovery import declared_in
from sasgrade_core.parts.kind import PartKind

_DECLARED: list[PartKind[Any, Any]] = declared_in("sasgrade_core.parts", "PART", ("kind", "table", "toolkit"))
PARTS = {kind.name: kind for kind in sorted(_DECLARED, key=lambda kind: kind.position)}
