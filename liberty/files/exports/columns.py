"""Structured arrays as flat tables."""

import numpy as np

from liberty.core.compile import Table


def flattened(table: Table) -> Table:
    """A view in which a pair such as `point` is the two fields `point_x` and `point_y`."""
    fields = []
    for name in table.dtype.names or ():
        kind = table.dtype[name]
        fields += [(f"{name}_{axis}", kind.base) for axis in "xy"] if kind.shape else [(name, kind)]
    return table.view(np.dtype(fields))
