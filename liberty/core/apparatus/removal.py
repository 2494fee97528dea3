"""Taking a disk out of a run, with its constraints."""

from liberty.core.changes import change_mode, change_velocity, forget
from liberty.core.constraining import break_bond, end_constraint, refresh_segment, tick_now
from liberty.core.language import inline, outline
from liberty.core.log.entries import VELOCITY
from liberty.core.model.constraints import count_constraints, first_constraint, is_bond
from liberty.core.model.paths import (
    charges_of,
    field_targets_of,
    is_present,
    is_ticked,
    on_series,
    velocity_at,
)
from liberty.core.model.state import ABSENT, State
from liberty.core.world import World, now_of


@inline
def entries_to_remove(state: State, disk: int) -> int:
    return 4 + 5 * count_constraints(state, disk) + 2 * len(state.charges)


@inline
def _disturb_attracted(world: World, disk: int) -> None:
    state = world.state
    for own in field_targets_of(state, disk):
        for other in charges_of(state, own):
            if is_present(state, other.disk) and is_ticked(state, other.disk):
                refresh_segment(world, other.disk)
                tick_now(world, other.disk)
            elif on_series(state, other.disk):
                velocity = velocity_at(state, other.disk, now_of(world))
                change_velocity(world, VELOCITY, other.disk, velocity)


@outline
def remove_disk(world: World, disk: int) -> None:
    state = world.state
    while first_constraint(state, disk) >= 0:
        row = first_constraint(state, disk)
        if is_bond(state.constraints[row]):
            break_bond(world, row)
        else:
            end_constraint(world, row)
    _disturb_attracted(world, disk)
    change_mode(world, disk, ABSENT)
    forget(world, disk)
