"""A *cluster*: the bodies of one impact, and the contacts that touch among them."""

from typing import Annotated

from liberty.core.constraints.bodies import BODY_FIELDS
from liberty.core.language import (
    AXIAL,
    NONE,
    VECTOR,
    Plugin,
    Record,
    Struct,
    Table,
    inline,
    one,
    record,
    rows,
    table,
    virtual,
)
from liberty.core.maths.axial import no_spin
from liberty.core.model.state import MATERIAL

# A disk of a cluster, or a free piston. A fixed disk or any other piece has a row, of inverse mass
# 0, for each contact. A piece's spin times its radius is the speed at which its surface slides.
MEMBER = record(
    disk="i8",  # NONE for a piece
    piece="i8",  # NONE for a disk
    c2=VECTOR,  # half a piece's acceleration
    position=VECTOR,
    **BODY_FIELDS,
    radius="f8",
    before=VECTOR,  # its velocity at the start of a pass
    plastic=VECTOR,  # and after a plastic impact
    change=VECTOR,
    unstruck=VECTOR,  # its velocity and spin before the impact, where they are needed
    unstruck_spin=AXIAL,
)

# A contact's `fate`.
PASSING = 0
WILL_LAST = 1
SETTLED = 2  # it has been made a lasting one

TOUCH = record(
    key="i8",  # as of its event
    a="i8",  # members
    b="i8",
    line=VECTOR,  # along the normal, but not rounded to unit length
    normal=VECTOR,
    gap="f8",
    curvature="f8",
    **MATERIAL,
    heat="f8",  # the usual speed at which a thermal wall sends the disk off, or 0
    impulse="f8",  # in all
    grip=AXIAL,  # the tangential impulse
    gained="f8",  # the impulse of this pass, and of its plastic part
    plastic="f8",
    fate="i8",
    share="f8",  # the rest serves the projection in `reflections`
    closing="f8",
    direction="f8",
    response="f8",
    is_active="?",
)

Touch = Annotated[Record, TOUCH]

CLUSTER_HEAD = record(
    members="i8",
    touches="i8",
    age="f8",  # of the younger of the two segments that met
    closing="f8",  # the speed at which they did
    restarted="i8",  # members whose series have been seen to since
    has_rods="?",  # or other bonds that are rigid in an impact
    has_ticked="?",  # members
    is_abandoned="?",  # set from outside, when nobody waits for the answer
)


class Rods(Plugin):
    """The rods that hold a cluster's members."""

    @virtual
    def constrain(self, cluster: "Cluster") -> None:
        """Takes out of the members' `change` whatever would change the length of a rod."""
        raise NotImplementedError


class Cluster(Struct):
    head: Record = one(CLUSTER_HEAD)
    members: Table = rows(MEMBER)
    touches: Table = rows(TOUCH)
    rods: Rods  # None unless the state has a table of series


def new_cluster(dimensions: int, touches: int, rods: Rods | None) -> Cluster:
    return Cluster(
        dimensions,
        head=table(CLUSTER_HEAD, 1),
        members=table(MEMBER[dimensions], 2 * touches),
        touches=table(TOUCH[dimensions], touches),
        rods=rods,
    )


@inline
def is_movable_disk(member: Record) -> bool:
    return member.inverse_mass > 0.0 and member.disk != NONE


@inline
def members_of(cluster: Cluster) -> Table:
    return cluster.members[: cluster.head.members]


@inline
def touches_of(cluster: Cluster) -> Table:
    """The first is the one that was predicted."""
    return cluster.touches[: cluster.head.touches]


@inline
def take_back(cluster: Cluster) -> None:
    """Undoes an impact that has not been committed."""
    for member in members_of(cluster):
        member.velocity, member.spin = member.unstruck, member.unstruck_spin
    for touch in touches_of(cluster):
        touch.impulse, touch.grip = 0.0, no_spin(touch.normal)
