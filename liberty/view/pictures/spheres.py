"""Paints a scene in space: shaded spheres from the back to the front, among their container."""

import numpy as np
from matplotlib import collections
from matplotlib.colors import to_rgba

from liberty.scene.plan import Floats, Ids, Ring
from liberty.view import space
from liberty.view.pictures.painter import Moment, Painter
from liberty.view.readings import obstacles_at

# A sphere is so many circles within each other, at most and at least, and all have about so many.
MOST_SHADES, FEWEST_SHADES, ALL_SHADES = 24, 3, 12_000
# In radii: where the light falls.
HIGHLIGHT = (-0.33, 0.38)
# The share of black at the rim, of white in the highlight, and of a sphere's colour before chains.
RIM, GLARE, VEILED = 0.45, 0.5, 0.12
RING_CORNERS = 120
TINT = 0.18  # of a face that is hot, absorbs or the like


class SpherePainter(Painter):
    def _paint(self, moment: Moment) -> None:
        obstacles = obstacles_at(self.timeline, moment.time)
        faces = space.faces_of(self.plan, obstacles, self.bounds)
        is_behind = [face.normal @ self.axes[2] >= 0 for face in faces]
        disks = moment.shown[np.argsort(moment.positions[moment.shown] @ self.axes[2])]
        centers = self._flat(moment.positions[disks])
        self._draw_rings([shape for shape in obstacles if isinstance(shape, Ring)])
        self._draw_faces([f for f, behind in zip(faces, is_behind, strict=True) if behind], True)
        self._draw_trails(moment)
        self._draw_bonds(moment)
        self._draw_spheres(disks, centers, moment.colors[disks], moment.has_chains)
        if moment.has_chains:
            self._draw_chains(moment)
        self._draw_overlays(moment, disks, centers)
        self._draw_faces(
            [f for f, behind in zip(faces, is_behind, strict=True) if not behind], False
        )

    def _draw_faces(self, faces: list[space.Face], is_behind: bool) -> None:
        if faces:
            edges = [self._stroke(f.owner)[0] if f.owner else self.theme["wall"] for f in faces]
            fills = [
                (self.theme["outside"], float(is_behind and face.owner is not None))
                if edge == self.theme["wall"]
                else (edge, TINT)
                for face, edge in zip(faces, edges, strict=True)
            ]
            self._add(
                collections.PolyCollection(
                    [self._flat(face.corners) for face in faces],
                    facecolors=[to_rgba(*fill) for fill in fills],
                    edgecolors=[to_rgba(edge, 0.7 if is_behind else 0.35) for edge in edges],
                    linestyles=["solid" if face.owner else (0, (5, 4)) for face in faces],
                    linewidths=0.8,
                )
            )

    def _draw_rings(self, rings: list[Ring]) -> None:
        angles = np.linspace(0, 2 * np.pi, RING_CORNERS)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        for ring in rings:
            center, wall = self._flat(np.array(ring.center)), self._stroke(ring)[0]
            outline, fill = center + ring.radius * circle, self.theme["outside"]
            self._add(collections.PolyCollection([outline], fc=fill, ec=wall, lw=0.8))
            equator = self._flat(circle @ space.upright(self.plan)[:2])
            self._lines([center + ring.radius * equator], [(wall, 0.35)], 0.8)

    def _draw_spheres(self, disks: Ids, centers: Floats, colors: Floats, is_veiled: bool) -> None:
        count = min(max(ALL_SHADES // (len(disks) + 1), FEWEST_SHADES), MOST_SHADES)
        inward = np.arange(1 if is_veiled else count)[:, None] / count
        sizes, radii = 1 - inward**1.3, self._visible(self.disks.radius[disks])[:, None, None]
        lit = colors[:, None, :3] * (1 - RIM * np.maximum(1 - 2 * inward, 0) ** 1.5)
        lit += (1 - lit) * GLARE * np.maximum(2 * inward - 1, 0) ** 1.5
        widths = (2 * radii * sizes).ravel()
        self._add(
            collections.EllipseCollection(
                widths, widths, np.zeros(len(widths)), units="xy", linewidths=0,
                offsets=(centers[:, None] + radii * (1 - sizes) * HIGHLIGHT).reshape(-1, 2),
                offset_transform=self.ax.transData, facecolors=lit.reshape(-1, 3),
                alpha=VEILED if is_veiled else None,
            )
        )  # fmt: skip
