"""The materials of a contact, from those of its two sides."""

import numpy as np

from liberty.core.language import Record, inline


@inline
def combined(first: float, second: float, default: float) -> float:
    """Combines a material value, such as friction, of a contact's two sides.

    NaN means not stated.
    """
    if np.isnan(first):
        return default if np.isnan(second) else second
    return first if np.isnan(second) else min(first, second)


@inline
def set_material(contact: Record, a: Record, b: Record, scene: Record) -> None:
    contact.restitution = combined(a.restitution, b.restitution, scene.restitution)
    contact.friction = combined(a.friction, b.friction, scene.friction)
    contact.rolling_resistance = combined(
        a.rolling_resistance, b.rolling_resistance, scene.rolling_resistance
    )
    contact.tangential_restitution = combined(
        a.tangential_restitution, b.tangential_restitution, scene.tangential_restitution
    )
