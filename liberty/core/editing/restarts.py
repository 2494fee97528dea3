"""Starting new segments at the time of an edit."""

from liberty.core.language import Table, kernel
from liberty.core.maths.clock import is_same
from liberty.core.model.devices import restart_device
from liberty.core.model.paths import fit_curve, restart
from liberty.core.model.state import State


@kernel
def restart_disks(state: State, disks: Table) -> None:
    """Starts new segments with the same motion, under the forces that apply now."""
    now = state.clock.now
    for disk in disks:
        state.clock.segments += not is_same(state.motions[disk].start, now)
        restart(state, disk, now)
        fit_curve(state, disk)


@kernel
def restart_devices(state: State, devices: Table) -> None:
    for device in devices:
        restart_device(state, state.devices[device], state.clock.now)
