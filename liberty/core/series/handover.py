"""Doing the tasks that the event loop hands over, and answering the solver of lasting contact."""

from liberty.core.impact.fate import judge_contacts
from liberty.core.language import Vector, inline
from liberty.core.model.events import unpack
from liberty.core.model.outcomes import BROKEN, GOING, UNFIT
from liberty.core.model.paths import on_series
from liberty.core.response.cluster import members_of, touches_of
from liberty.core.series.fields import own_pull
from liberty.core.series.group import Group, find_group
from liberty.core.series.impacts import resolve_with_rods
from liberty.core.series.loading import is_too_stiff, load_group
from liberty.core.series.restart import restart_group
from liberty.core.world import CONTINUE, HANDLE, NO_TASK, SETTLE, SeriesSolver, World


class TaylorSolver(SeriesSolver):
    group: Group

    def take_over(self, world: World) -> int:
        if world.loop.task != CONTINUE:
            return _after_impact(world, self.group)
        outcome = restart_group(world, self.group, unpack(world.loop.event)[1], 0.0)
        if outcome not in (GOING, BROKEN, UNFIT):
            return outcome
        world.loop.task = HANDLE if outcome == UNFIT else NO_TASK
        return GOING

    def resolve(self, world: World) -> int:
        return resolve_with_rods(world, self.group)

    def offer(self, world: World, disk: int) -> int:
        state, group = world.state, self.group
        outcome = find_group(state, group, disk)
        outcome = load_group(state, group, 0.0) if outcome == GOING else outcome
        return (
            UNFIT
            if outcome == BROKEN or (outcome == GOING and is_too_stiff(state, group))
            else outcome
        )

    def pull(
        self, world: World, disk: int, position: Vector, velocity: Vector, time: float
    ) -> Vector:
        return own_pull(world.state, self.group, disk, position, velocity, time)


@inline
def _after_impact(world: World, group: Group) -> int:
    """A group that gets no series here is left to the event at the end of its empty segment."""
    state, cluster = world.state, world.cluster
    members, touches = members_of(cluster), touches_of(cluster)
    while cluster.head.restarted < len(members):
        disk = members[cluster.head.restarted].disk
        if on_series(state, disk) and state.series[disk].duration == 0.0:
            outcome = restart_group(world, group, disk, cluster.head.age)
            if outcome not in (GOING, BROKEN, UNFIT):
                return outcome
        cluster.head.restarted += 1
    world.loop.task = SETTLE if judge_contacts(state, members, touches) else NO_TASK
    return GOING
