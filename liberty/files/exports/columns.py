"""Structured arrays as flat tables."""

import numpy as np

from liberty.core.language import Table
from liberty.scene.plan import AXES


def flattened(table: Table) -> Table:
    """A view in which a vector such as `point` is the fields `point_x`, `point_y` and so on."""
    fields = []
    for name in table.dtype.names or ():
        kind = table.dtype[name]
        names = [f"{name}_{axis}" for axis in AXES[: kind.shape[0]]] if kind.shape else [name]
        fields += [(part, kind.base) for part in names]
    return table.view(np.dtype(fields))
