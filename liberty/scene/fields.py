"""The methods that add force fields, and the checks of their arguments."""

from __future__ import annotations  # so that `help` shows short signatures

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from liberty.errors import SceneError
from liberty.scene import checks
from liberty.scene.adding import Adding, Disk
from liberty.scene.checks import AT_LEAST_0, show
from liberty.scene.contents import FROM_THE_START
from liberty.scene.formulas.programs import RESERVED, programs_of
from liberty.scene.plan import (
    Attraction,
    Attractor,
    Drag,
    Field,
    FormulaField,
    Formulas,
    Ids,
    TableFriction,
    field_label,
)

Disks = Disk | Sequence[Disk] | np.ndarray | None
Formula = str | float


class AddingFields(Adding):
    """Each method returns a field id. `disks=None` means every disk, later ones too.

    A fixed disk feels no field, but attracts others.
    """

    def add_drag(
        self, linear: float = 0.0, quadratic: float = 0.0, *, wind: ArrayLike | None = None,
        disks: Disks = None,
    ) -> int:  # fmt: skip
        """Adds the force -(linear + quadratic·|u|)·u, where u is the velocity less the `wind`.

        It acts on `disks`, or on all, later ones too. Returns the field id.
        """
        with self._adding_field("drag", disks) as common:
            linear = checks.number(linear, "linear", AT_LEAST_0)
            quadratic = checks.number(quadratic, "quadratic", AT_LEAST_0)
            wind = None if wind is None else checks.vector(wind, "wind", self._dimensions)
        return self._add_field(Drag(linear, quadratic, wind, **common))

    def add_attractor(self, center: ArrayLike, strength: float, *, disks: Disks = None) -> int:
        """Adds an acceleration of strength/d² toward a point. See `add_drag`."""
        with self._adding_field("attractor", disks) as common:
            center = checks.vector(center, "center", self._dimensions)
            strength = checks.number(strength, "strength")
        return self._add_field(Attractor(center, strength, **common))

    def add_attraction(
        self, strength: float, *, charges: ArrayLike | None = None, disks: Disks = None
    ) -> int:
        """Makes each pair attract with strength·q₁q₂/d². A strength below 0 is Coulomb's law.

        The charges q default to the masses. A list has one for each of `disks`, or else for each
        disk there is so far; later disks then take no part. Returns the field id.
        """
        with self._adding_field("attraction", disks) as common:
            if any(self._contents.settings.periodic):
                raise SceneError("a periodic scene cannot have it, since it would reach all images")
            if checks.is_many(charges) and disks is None:
                added = self._contents.disks.columns["added"].view()
                common["disks"] = _frozen(np.flatnonzero(added <= self._time))
            count = None if common["disks"] is None else len(common["disks"])
            given: Any = checks.numbers_or(None, charges, "charges", count, checks.ANY)
            strength = checks.number(strength, "strength")
        return self._add_field(Attraction(strength, _frozen(given), **common))

    def add_field(
        self, *, force: Sequence[Formula] | None = None, potential: Formula | None = None,
        constants: Mapping[str, float] | None = None, disks: Disks = None,
    ) -> int:  # fmt: skip
        """Adds a `force`, with a formula for each axis, or a `potential`, which counts in `energy`.

        A formula has numbers, + - * / **, sqrt, sin, cos, exp, log, pi, the names in `constants`,
        and x, y, z, vx, vy, vz, speed, t, mass and radius. See `add_drag` for the rest.

        >>> liberty.Scene().add_field(force=("b*vy", "-b*vx"), constants={"b": 2})
        0
        """
        with self._adding_field("field", disks) as common:
            formulas = _formulas(force, potential, constants, self._dimensions)
            programs_of(formulas)
        return self._add_field(FormulaField(formulas, **common))

    def add_table_friction(self, deceleration: float, *, disks: Disks = None) -> int:
        """Makes the plane a table seen from above. See `add_drag` for the rest.

        A moving disk slows at this rate until it stops, and stays until a larger pull moves it.
        """
        with self._adding_field("table_friction", disks) as common:
            deceleration = checks.number(deceleration, "deceleration", checks.SIZE)
        return self._add_field(TableFriction(deceleration, **common))

    @contextmanager
    def _adding_field(self, noun: str, disks: Disks) -> Iterator[dict[str, Any]]:
        """Names the field in errors, and gives the arguments that all kinds have."""
        with checks.naming(field_label(len(self._contents.fields), noun)):
            yield {"disks": self._exposed(disks), "initial": self._time == FROM_THE_START}

    def _exposed(self, disks: Disks) -> Ids | None:
        if disks is None:
            return None
        contents = self._contents
        ids = contents.disk_ids(disks if checks.is_many(disks) else [disks])
        for disk in ids[contents.disks.columns["added"].view()[ids] > self._time]:
            contents.disk_at(disk, self._time)
        unique, counts = np.unique(ids, return_counts=True)
        for disk in unique[counts > 1]:
            raise SceneError(f"{contents.label(disk)} is listed twice")
        return _frozen(ids)

    def _add_field(self, field: Field) -> int:
        new = len(self._contents.fields)
        with self._call():
            self._contents.add_field(field, self._time)
            if not field.initial:
                self._record("add_field", id=new)
        return new


def _frozen(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        values.flags.writeable = False
    return values


def _text(formula: Any, what: str) -> str:
    if isinstance(formula, str):
        return str(formula)
    return repr(checks.number(formula, f"{what}, if not text,"))


def _formulas(force: Any, potential: Any, constants: Any, dimensions: int) -> Formulas:
    if (force is None) == (potential is None):
        raise SceneError("give either a force or a potential; for both, add two fields")
    if not isinstance(constants, Mapping | None):
        raise SceneError(f'constants must be a dict such as {{"k": 2}}, got {show(constants)}')
    numbers = []
    for name, value in (constants or {}).items():
        if not (isinstance(name, str) and name.isidentifier()):
            raise SceneError(f"a constant's name must be one word, got {show(name)}")
        if name in RESERVED:
            raise SceneError(
                f"{show(name)} has a meaning in formulas; give the constant another name"
            )
        numbers.append((str(name), checks.number(value, f"the constant {show(name)}")))
    if force is None:
        return Formulas((), _text(potential, "potential"), tuple(numbers), dimensions)
    if not checks.is_many(force) or len(force) != dimensions:
        raise SceneError(
            f'force must be a formula for each axis in {dimensions} dimensions, such as "-k*x", '
            f"got {show(force)}"
        )
    texts = tuple(_text(part, "each force") for part in force)
    return Formulas(texts, None, tuple(numbers), dimensions)
