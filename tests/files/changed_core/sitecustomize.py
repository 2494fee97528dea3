"""With this folder on its path, Python changes the core as it is imported, as a release might.

Each record of the state gains a field, and has the others in reverse order. With
`CHANGED_CORE=revision` the physics is another too. The source is the same, so the compiled code
gets a cache of its own, in `CHANGED_CORE_CACHE`.
"""

import os
import sys
from importlib.machinery import SourceFileLoader

STATE = "liberty.core.model.state"
RECORDS = "liberty.core.model.records."
os.environ["NUMBA_CACHE_DIR"] = os.environ["CHANGED_CORE_CACHE"]


def change_records(language):
    record = language.record

    def changed(**fields):
        # Views of the same bytes, which `also` gives, depend on the order.
        if (
            sys._getframe(1).f_globals["__name__"].startswith((STATE, RECORDS))
            and "also" not in fields
        ):
            fields = {"gained": "f8", **dict(reversed(fields.items()))}
        return record(**fields)

    language.record = changed


def raise_revision(state):
    state.PHYSICS_REVISION += 1


def shorten_ticks(time_scales):
    from liberty.core.language import outline

    forced_tick = time_scales.forced_tick

    @outline
    def shorter_tick(state, disk, slop):
        return 0.9 * forced_tick(state, disk, slop)

    time_scales.forced_tick = shorter_tick


CHANGES = {"liberty.core.language": change_records}
if os.environ["CHANGED_CORE"] == "revision":
    CHANGES |= {STATE: raise_revision, "liberty.core.model.time_scales": shorten_ticks}


def run_and_change(loader, module, run=SourceFileLoader.exec_module):
    run(loader, module)
    if module.__name__ in CHANGES:
        CHANGES[module.__name__](module)


SourceFileLoader.exec_module = run_and_change
