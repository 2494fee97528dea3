"""Reading the chains of lasting contacts and bonds, and the tolerances that they share."""

from liberty.core.compile.decorators import inline, wide
from liberty.core.compile.tables import NONE, Record, Table
from liberty.core.model.events import across
from liberty.core.model.state import CONTACT, GHOST, INVERSE, Paths

# Each guard event may deepen an overlap by this share of the slack, so that time moves on.
CREEP = 1e-6


@inline
def slack_of(settings: Record) -> float:
    """How far a lasting contact may overlap, and a rod stretch."""
    return settings.max_overlap * settings.length


@inline
def is_spring(link: Record) -> bool:
    return link.kind <= INVERSE


@inline
def is_bond(link: Record) -> bool:
    return link.kind < GHOST


@inline
def next_link(link: Record, disk: int) -> int:
    return wide(link.next_a if link.a == disk else link.next_b)


@inline
def other_end(link: Record, disk: int) -> int:
    return wide(link.b if link.a == disk else link.a)


@inline
def turns_for(paths: Paths, a: int, b: int, image: int) -> tuple[int, int]:
    """A link's turns, if b's `image` lies beside a now. They hold as the disks cross seams."""
    if len(paths.wraps) == 0 or b == NONE:
        return 0, 0
    across_x, across_y = across(image)
    wrap_a, wrap_b = paths.wraps[a], paths.wraps[b]
    return across_x + wrap_a.x - wrap_b.x, across_y + wrap_a.y - wrap_b.y


@inline
def link_shift(paths: Paths, link: Record) -> tuple[float, float]:
    """What to add to b's position to bring it beside a."""
    if len(paths.wraps) == 0:
        return 0.0, 0.0
    wrap_a, wrap_b, settings = paths.wraps[link.a], paths.wraps[link.b], paths.settings[0]
    return (
        (link.turns_x + wrap_b.x - wrap_a.x) * settings.period_x,
        (link.turns_y + wrap_b.y - wrap_a.y) * settings.period_y,
    )


@inline
def pair_link(paths: Paths, links: Table, rests: Table, disk: int, other: int, image: int) -> int:
    """The bond between two disks, or their lasting contact in this image, or NONE."""
    # A fixed disk keeps no chain, so the other's is read.
    owner = disk if paths.motions[disk].inverse_mass > 0.0 else other
    row = wide(rests[owner].first_link)
    while row >= 0:
        link = links[row]
        if other_end(link, owner) == disk + other - owner:
            turns_x, turns_y = turns_for(paths, disk, other, image)
            side = 1 if link.a == disk else -1
            same_image = link.turns_x == side * turns_x and link.turns_y == side * turns_y
            if same_image or link.kind != CONTACT:
                break
        row = next_link(link, owner)
    return row


@inline
def piece_link(links: Table, rests: Table, disk: int, piece: int) -> int:
    row = wide(rests[disk].first_link)
    while row >= 0 and links[row].piece != piece:
        row = next_link(links[row], disk)
    return row


@inline
def guard_gap(settings: Record, allowed: float, gap: float, blur: float) -> float:
    """The gap at which a link is guarded: its slack beyond `allowed`, and always beyond `gap`."""
    slack = slack_of(settings)
    return min(allowed - slack, gap - max(CREEP * slack, blur))
