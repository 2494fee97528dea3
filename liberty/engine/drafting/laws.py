"""Writing kinds, growth and the laws of kinds into a draft."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from liberty.core.language import NONE, table
from liberty.core.language.tables import table_of
from liberty.core.laws.levels import LEVEL_MASK, disks_of
from liberty.core.model.records import laws as records
from liberty.core.model.state import ABSENT, Tables
from liberty.engine.drafting.draft import Draft, has_own_sizes, merged, room_in_period
from liberty.engine.drafting.modes import recount_charges
from liberty.errors import SceneError
from liberty.scene.plan import Floats, Ids, Interaction, Plan, Reaction, Thermostat, code_of


def _numbers_of(draft: Draft, kinds: Iterable[str | None]) -> dict[str | None, int]:
    """Returns the kinds' rows in `species`, and adds those that are new."""
    codes, kinds = draft.tables["species"]["code"].tolist() or [0.0], set(kinds)
    codes += sorted({float(code_of(kind)) for kind in kinds}.difference(codes))
    if len(codes) > len(draft.tables["species"]):
        draft.change("species", len(codes))["code"], draft.has_new_laws = codes, True
    return {kind: codes.index(code_of(kind)) for kind in kinds}


def lack_kind(draft: Draft, ids: Ids, kind: str | None) -> Ids:
    """Returns those of the disks that have another kind."""
    if len(draft.tables["kinds"]) == 0:
        return ids
    codes = draft.tables["species"]["code"][draft.tables["kinds"]["number"][ids]]
    return ids[codes != code_of(kind)]


def give_kinds(draft: Draft, ids: Ids, kinds: Sequence[str | None]) -> None:
    """Gives the disks a kind each, or all the same one."""
    if len(draft.tables["kinds"]) or any(kinds):
        numbers = _numbers_of(draft, kinds)
        draft.use("kinds")["number"][ids] = [numbers[kind] for kind in kinds]


def give_growth(draft: Draft, ids: Ids, growth: float | Floats) -> None:
    """The disks must have just started their segments."""
    if len(draft.tables["growths"]) or np.any(growth):
        draft.has_new_laws |= len(draft.tables["growths"]) == 0
        draft.use("growths")["rate"][ids] = growth


def laws_in_force(plan: Plan, edits: int) -> tuple[list[Interaction], list[int], list[int]]:
    """Returns the interactions, and the ids of the reactions and thermostats, after some edits."""
    ids = {
        "interaction": [id for id, each in enumerate(plan.interactions) if each.initial],
        "reaction": [id for id, each in enumerate(plan.reactions) if each.initial],
        "field": [id for id, each in enumerate(plan.fields) if each.initial],
    }
    for edit in plan.changes[:edits]:
        verb, _, noun = edit.do.partition("_")
        if noun in ids and verb == "add":
            ids[noun].append(edit.values["id"])
        elif noun in ids:
            ids[noun] = [id for id in ids[noun] if id != edit.values["id"]]
    latest = {
        frozenset((law.a, law.b)): law
        for law in map(plan.interactions.__getitem__, ids["interaction"])
    }
    thermostats = [id for id in ids["field"] if isinstance(plan.fields[id], Thermostat)]
    return list(latest.values()), ids["reaction"], thermostats


def kinds_in_force(plan: Plan, edits: int) -> list[str]:
    """Returns those that the laws name, after some edits."""
    interactions, reacting, _ = laws_in_force(plan, edits)
    laws: list[Interaction | Reaction] = [*interactions, *(plan.reactions[id] for id in reacting)]
    return [kind for law in laws for kind in law.kinds]


def _reaction_rows(
    id: int, reaction: Reaction, number: dict[int, int]
) -> Iterator[tuple[int, int, dict[str, float]]]:
    """Yields the reactants and a row, for each order in which two disks may have them."""
    reactants = [number[code_of(kind)] for kind in reaction.reactants]
    products = [number[code_of(kind)] for kind in reaction.products]
    orders = {(*reactants, NONE)[:2] + (*products, NONE, NONE)[:2]}
    if reaction.rate is None:
        orders.add((*reactants[::-1], *products[::-1], NONE)[:4])
    chance = reaction.chance if reaction.rate is None else reaction.rate
    chance /= len(orders) if len(set(reactants)) == 1 else 1
    law = dict(id=id, chance=chance, activation=reaction.activation, heat=reaction.heat)
    for a, b, first, second in sorted(orders):
        yield a, b, dict(law, first=first, second=second)


def law_tables(plan: Plan, tables: Tables) -> Tables:
    """Returns the tables of the laws in force. `species` must have all their kinds."""
    interactions, reacting, heating = laws_in_force(plan, tables["clock"][0].edits)
    species = table(records.SPECIES, len(tables["species"]), code=tables["species"]["code"])
    number = {int(code): row for row, code in enumerate(species["code"])}
    size = len(species) if interactions or reacting else 0
    laws = table(records.LAW, size * size, restitution=np.nan, friction=np.nan)
    steps = list[dict[str, float]]()
    for law in interactions:
        a, b = number[code_of(law.a)], number[code_of(law.b)]
        both = [a * size + b, b * size + a]
        laws["first_step"][both], laws["steps"][both] = len(steps), len(law.steps)
        for name, value in (("restitution", law.restitution), ("friction", law.friction)):
            laws[name][both] = np.nan if value is None else value
        energies = pairwise([0.0, *(step.energy for step in law.steps)])
        steps += [
            dict(distance=step.distance, rise=inner - outer)
            for step, (outer, inner) in zip(law.steps, energies, strict=True)
        ]
    rows = [
        row for id in sorted(reacting) for row in _reaction_rows(id, plan.reactions[id], number)
    ]
    rows.sort(key=lambda row: row[:2])
    for place, (a, b, _) in reversed(list(enumerate(rows))):
        owner = species[a] if b == NONE else laws[a * size + b]
        owner["first_reaction"], owner["reactions"] = place, owner["reactions"] + 1
    made = dict(species=species, laws=laws, steps=table_of(records.STEP, steps))
    made["reactions"] = table_of(records.REACTION, [row for _, _, row in rows])
    return made | _thermostat_tables(plan, heating, len(tables["bodies"]))


def _thermostat_tables(plan: Plan, ids: list[int], count: int) -> Tables:
    acts, rows = np.zeros((count, len(ids)), bool), []
    for column, id in enumerate(ids):
        field = plan.fields[id]
        assert isinstance(field, Thermostat)
        acts[slice(None) if field.disks is None else field.disks, column] = True
        rows.append(dict(id=id, temperature=field.temperature, rate=field.rate))
    couplings = table(records.COUPLING, acts.size, acts=acts.ravel())
    return {"thermostats": table_of(records.THERMOSTAT, rows), "couplings": couplings}


def forget_levels(draft: Draft, disks: Ids) -> None:
    """Takes disks out of all steps. Call it before their kinds change."""
    entries = draft.tables["levels"]["entry"][: None if len(disks) else 0]
    a, b = disks_of(entries)  # type: ignore[arg-type]
    is_gone = np.isin(a, disks) | np.isin(b, disks)
    if is_gone.any():
        kinds, entries = draft.tables["kinds"]["number"].astype(np.int64), entries[is_gone]
        laws = (kinds[a] * math.isqrt(len(draft.tables["laws"])) + kinds[b])[is_gone]
        first, pairs = draft.tables["laws"]["first_step"][laws], draft.change("occupancy")["pairs"]
        for step in range(int((entries & LEVEL_MASK).max())):
            np.subtract.at(pairs, first[entries & LEVEL_MASK > step] + step, 1)
        draft.replace("levels", draft.tables["levels"][~is_gone])


def _renew_laws(draft: Draft) -> None:
    plan, tables = draft.plan, draft.tables
    interactions, reacting, _ = laws_in_force(plan, tables["clock"][0].edits)
    reactions = [plan.reactions[id] for id in reacting]
    if named := kinds_in_force(plan, tables["clock"][0].edits):
        _numbers_of(draft, named)
        draft.use("kinds")
    for name, values in law_tables(plan, tables).items():
        draft.replace(name, values)
    recount_charges(draft)
    if any(law.friction for law in interactions) or any(each.merges for each in reactions):
        draft.use("turns")
    if len(tables["laws"]) + len(tables["thermostats"]) + len(tables["growths"]):
        draft.use("timers")
    if len(tables["occupancy"]) != len(tables["steps"]):
        draft.replace("occupancy", table(records.OCCUPANCY, len(tables["steps"])))


def finish_laws(draft: Draft) -> None:
    """Renews the laws after all edits, and has the engine set up the disks that have changed."""
    are_first = len(draft.tables["laws"]) > 0 and len(draft.tables["timers"]) == 0
    if draft.has_new_laws or (draft.added and (are_first or len(draft.tables["thermostats"]))):
        _renew_laws(draft)
    if len(draft.tables["timers"]) == 0:
        return
    placed = draft.placed if len(draft.tables["steps"]) else []
    altered = merged([*draft.altered, *draft.added, *placed])
    forget_levels(draft, altered)
    if len(changed := merged([altered, *draft.retimed])):
        timers, is_present = draft.change("timers"), draft.modes[changed] != ABSENT
        timers["due"][changed] = np.where(is_present[:, None], draft.now, (np.inf, 0.0))
        timers["purpose"][changed[timers["purpose"][changed] != records.SETTING_UP]] = (
            records.RESETTING
        )
        timers["purpose"][altered] = records.SETTING_UP


def refuse_long_steps(draft: Draft) -> None:
    """The scene can judge its steps only against the radii that it states."""
    tables, present = draft.tables, draft.working.present()
    if len(tables["steps"]) and has_own_sizes(tables):
        radii = draft.sizes_of(present)
        radii = np.where(draft.are_bodies(present), tables["motions"]["radius"][present], radii)
        if radii.max(initial=0.0) > (room := room_in_period(tables)):
            raise SceneError(
                f"{draft.plan.label(int(present[radii.argmax()]))} has the radius {radii.max():g} "
                f"at t = {draft.time!r}, but where disks grow or merge, these steps allow only "
                f"{room:g}; shorten the steps or enlarge the periodic region"
            )
