"""Frames as extended XYZ, in the plane z = 0."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from liberty.files.exports.snapshots import snapshots
from liberty.scene.plan import Ids, Plan
from liberty.timeline.queries.streams import BATCH_ROWS, Frames

# ASE takes its velocities from `momenta` and `masses`.
PROPERTIES = (
    "species:S:1:pos:R:3:velo:R:3:momenta:R:3:radius:R:1:masses:R:1:angle:R:1:spin:R:1:id:I:1"
)
# X is the symbol for no element.
LINE = "X %r %r 0.0 %r %r 0.0 %r %r 0.0 %r %r %r %r %d\n"


def write_frames(file: Path, plan: Plan, ids: Ids, batches: Iterable[Frames]) -> None:
    wraps = " ".join("T" if period else "F" for period in plan.settings.periodic)
    # The cell needs a third side, and the thickest disk gives it one.
    thickness = 2 * float(plan.disks.radius.max(initial=0.0))
    with file.open("w", encoding="ascii", newline="") as opened:
        for shot in snapshots(plan, ids, batches):
            (x, y), (width, height) = shot.lower.tolist(), (shot.upper - shot.lower).tolist()
            depth = thickness or min(width, height)
            opened.write(
                f'{len(shot.disks)}\nLattice="{width!r} 0.0 0.0 0.0 {height!r} 0.0 0.0 0.0 '
                f'{depth!r}" Origin="{x!r} {y!r} {-0.5 * depth!r}" Properties={PROPERTIES} '
                f'Time={shot.time!r} pbc="{wraps} F"\n'
            )
            radii, masses = plan.disks.radius[shot.disks], plan.disks.mass[shot.disks]
            motion = shot.positions, shot.velocities, masses[:, None] * shot.velocities
            rows = np.column_stack([*motion, radii, masses, shot.angles, shot.spins, shot.disks])
            for first in range(0, len(rows), BATCH_ROWS):
                part = rows[first : first + BATCH_ROWS].tolist()
                opened.writelines(LINE % tuple(row) for row in part)
