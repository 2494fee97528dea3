"""The methods that add obstacles."""

from __future__ import annotations  # so that `help` shows short signatures

from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from liberty.scene import checks
from liberty.scene.adding import Adding
from liberty.scene.contents import FROM_THE_START
from liberty.scene.obstacles import geometry
from liberty.scene.obstacles.behaviour import behaviour_of
from liberty.scene.plan import Obstacle

Shaking = Mapping[str, Any] | None


class AddingObstacles(Adding):
    """Each method returns an obstacle id."""

    def add_wall(
        self, start: ArrayLike, end: ArrayLike, *,
        restitution: float | None = None, friction: float | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        velocity: ArrayLike | None = None, shake: Shaking = None, surface_speed: float = 0.0,
        temperature: float | None = None, absorbs: bool = False, passes: str | None = None,
    ) -> int:  # fmt: skip
        """Adds a two-sided line segment with no thickness, and returns its obstacle id.

        It moves at `velocity`, and `shake={"amplitude": (ax, ay), "angular_frequency": w}` adds
        amplitude·sin(w·t). Its surface slides from start to end at `surface_speed`. A disk leaves
        it as if from a gas at the kT `temperature`, or is removed if it `absorbs`, or goes through
        if a condition such as `passes="vx > 0 and speed > 1"` holds when it touches.
        """
        return self._add_obstacle(geometry.wall, (start, end), locals())

    def add_plane(
        self, point: ArrayLike, normal: ArrayLike, *, velocity: ArrayLike | None = None,
        restitution: float | None = None, friction: float | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        shake: Shaking = None, surface_speed: float = 0.0, temperature: float | None = None,
        absorbs: bool = False, mass: float | None = None, force: float | None = None,
    ) -> int:  # fmt: skip
        """Adds a half-plane, with the disks on its normal's side. See `add_wall`.

        With a `mass` it is a free piston, which impacts, gravity and `force` move along its normal.
        """
        return self._add_obstacle(geometry.plane, (point, normal, mass, force), locals())

    def add_box(
        self, lower: ArrayLike, upper: ArrayLike, *,
        restitution: float | None = None, friction: float | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        velocity: ArrayLike | None = None, shake: Shaking = None, surface_speed: float = 0.0,
        temperature: float | None = None, absorbs: bool = False,
    ) -> int:  # fmt: skip
        """Adds a rectangular container between two corners. See `add_wall`."""
        return self._add_obstacle(geometry.box, (lower, upper), locals())

    def add_ring(
        self, center: ArrayLike, radius: float, *,
        restitution: float | None = None, friction: float | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        velocity: ArrayLike | None = None, shake: Shaking = None, surface_speed: float = 0.0,
        temperature: float | None = None, absorbs: bool = False,
    ) -> int:  # fmt: skip
        """Adds a round container, which `surface_speed` turns anticlockwise. See `add_wall`."""
        return self._add_obstacle(geometry.ring, (center, radius), locals())

    def add_arc(
        self, center: ArrayLike, radius: float, start: float, stop: float, *,
        restitution: float | None = None, friction: float | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        velocity: ArrayLike | None = None, shake: Shaking = None, surface_speed: float = 0.0,
        temperature: float | None = None, absorbs: bool = False, passes: str | None = None,
    ) -> int:  # fmt: skip
        """Adds a two-sided arc, anticlockwise from `start` to `stop` in radians. See `add_wall`."""
        return self._add_obstacle(geometry.arc, (center, radius, start, stop), locals())

    def add_outline(
        self, vertices: ArrayLike, *, closed: bool = True,
        restitution: float | None = None, friction: float | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        velocity: ArrayLike | None = None, shake: Shaking = None, surface_speed: float = 0.0,
        temperature: float | None = None, absorbs: bool = False, passes: str | None = None,
    ) -> int:  # fmt: skip
        """Adds a wall from each vertex to the next, all under one id. See `add_wall`."""
        return self._add_obstacle(geometry.outline, (vertices, closed), locals())

    def add_ellipse(
        self, center: ArrayLike, semi_axes: ArrayLike, *, angle: float = 0.0,
        restitution: float | None = None, friction: float | None = None,
        rolling_resistance: float | None = None, tangential_restitution: float | None = None,
        velocity: ArrayLike | None = None, shake: Shaking = None, surface_speed: float = 0.0,
        temperature: float | None = None, absorbs: bool = False,
    ) -> int:  # fmt: skip
        """Adds a two-sided ellipse, for point particles. Its first axis lies at `angle`."""
        return self._add_obstacle(geometry.ellipse, (center, semi_axes, angle), locals())

    def add_gate(
        self, start: ArrayLike, end: ArrayLike, *,
        velocity: ArrayLike | None = None, shake: Shaking = None,
    ) -> int:  # fmt: skip
        """Adds a line segment that stops nothing. `crossings` lists the centres that cross it."""
        return self._add_obstacle(geometry.gate, (start, end), locals())

    def _add_obstacle(
        self, make: Callable[..., Obstacle], shape: tuple, given: dict[str, Any]
    ) -> int:
        contents, settings = self._contents, self._contents.settings
        new, initial = len(contents.obstacles), self._time == FROM_THE_START
        with checks.naming(f"{make.__name__} (obstacle {new})"):
            obstacle = make(settings, *shape, **behaviour_of(given, settings), initial=initial)
            geometry.check_periodic(obstacle, settings, None, obstacle.velocity)
        with self._call():
            contents.add_obstacle(obstacle, self._time)
            if not initial:
                self._record("add_obstacle", id=new)
        return new
