"""A frozen, checked snapshot of a scene: all that the other layers read of it.

Start at `plan.py`. The other files have the records of one subject each. Arrays are read-only and
may be shared between plans, or be broadcast views of one value.

Import from this package. The pickles of earlier releases look for their classes here too.
"""

from liberty.scene.arrays import AXES, Floats, Ids, Point
from liberty.scene.plan.bonds import GROUND, BondKind, Bonds, Joint, connected
from liberty.scene.plan.disks import FORCE_TERMS, Disks, Hull, default_inertia, disk_label, kinds_in
from liberty.scene.plan.edits import Edit, traits_set
from liberty.scene.plan.fields import (
    Attraction,
    Attractor,
    Drag,
    Field,
    FormulaField,
    Formulas,
    TableFriction,
    Thermostat,
    field_label,
)
from liberty.scene.plan.laws import MOST_KINDS, Interaction, Reaction, Step, code_of
from liberty.scene.plan.obstacles import (
    PLACES,
    Arc,
    Box,
    Cylinder,
    Ellipse,
    FlatGate,
    Gate,
    Mesh,
    Obstacle,
    Outline,
    Plane,
    Ring,
    Shake,
    Wall,
    pivot_of,
)
from liberty.scene.plan.plan import Plan
from liberty.scene.plan.settings import Settings

__all__ = [
    "AXES",
    "FORCE_TERMS",
    "GROUND",
    "MOST_KINDS",
    "PLACES",
    "Arc",
    "Attraction",
    "Attractor",
    "BondKind",
    "Bonds",
    "Box",
    "Cylinder",
    "Disks",
    "Drag",
    "Edit",
    "Ellipse",
    "Field",
    "FlatGate",
    "Floats",
    "FormulaField",
    "Formulas",
    "Gate",
    "Hull",
    "Ids",
    "Interaction",
    "Joint",
    "Mesh",
    "Obstacle",
    "Outline",
    "Plan",
    "Plane",
    "Point",
    "Reaction",
    "Ring",
    "Settings",
    "Shake",
    "Step",
    "TableFriction",
    "Thermostat",
    "Wall",
    "code_of",
    "connected",
    "default_inertia",
    "disk_label",
    "field_label",
    "kinds_in",
    "pivot_of",
    "traits_set",
]
