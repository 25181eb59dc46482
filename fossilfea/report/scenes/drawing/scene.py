"""What a picture shows, in millimetres, apart from how it is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.geometry.vectors import perpendiculars
from fossilfea.report.charts.colours import BONE


@dataclass(frozen=True)
class ColourScale:
    label: str
    low: float
    high: float
    colour_map: str

    def passed_by(self, values: Floats) -> tuple[bool, bool]:
        """Whether values go below it, and above it, by more than rounding."""
        spare = 1e-4 * (self.high - self.low)
        return bool(values.min() < self.low - spare), bool(values.max() > self.high + spare)


@dataclass(frozen=True, eq=False)
class Shape:
    """Triangles, coloured by `values` at the points, or else by `colours`."""

    points_mm: Floats
    triangles: Ints
    values: Floats | None = None
    colours: Any = BONE
    """One colour, or a row of red, green and blue from 0 to 1 for each triangle."""


@dataclass(frozen=True, eq=False)
class Mark:
    """A sign at a point, perhaps at the end of a line from another."""

    at_mm: Floats
    style: Literal["ring", "dot", "badge"]
    colour: str
    text: str = ""
    from_mm: Floats | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    shapes: tuple[Shape, ...]
    scale: ColourScale | None = None
    legend: tuple[tuple[str, str], ...] = ()
    """Pairs of a label and a colour."""
    marks: tuple[Mark, ...] = ()
    window: tuple[Floats, float] | None = None
    """The middle and the width of what is shown, if not everything."""

    @property
    def points_mm(self) -> Floats:
        return np.vstack([*(s.points_mm for s in self.shapes), *(m.at_mm for m in self.marks)])


def compact(points_mm: Floats, triangles: Ints, values: Floats | None = None, **look: Any) -> Shape:
    """A shape that holds only the points that its triangles use."""
    used, renumbered = np.unique(triangles, return_inverse=True)
    kept = None if values is None else values[used]
    return Shape(points_mm[used], renumbered.reshape(-1, 3), kept, **look)


def spread_out(points: Floats, count: int) -> Ints:
    """The most central point, then each time the one furthest from those chosen."""
    chosen = [int(np.linalg.norm(points - points.mean(0), axis=1).argmin())]
    distances = np.full(len(points), np.inf)
    while len(chosen) < min(count, len(points)):
        distances = np.minimum(distances, np.linalg.norm(points - points[chosen[-1]], axis=1))
        chosen.append(int(distances.argmax()))
    return np.array(chosen)


def turned(outline: Sequence[tuple[float, float]], sides: int = 16) -> Shape:
    """The solid that a line of (x, radius) points sweeps as it turns about the x axis."""
    along, radii = np.array(outline).T[:, :, None]
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    points = np.dstack([along + 0 * angles, radii * np.cos(angles), radii * np.sin(angles)])
    ring = np.arange(len(outline) * sides).reshape(-1, sides)
    a, b, c, d = ring[:-1], np.roll(ring[:-1], -1, 1), np.roll(ring[1:], -1, 1), ring[1:]
    triangles = np.dstack([a, b, c])[radii[:-1, 0] > 0], np.dstack([a, c, d])[radii[1:, 0] > 0]
    return Shape(points.reshape(-1, 3), np.vstack(triangles).reshape(-1, 3))


def cylinder(radius: float, length: float, sides: int = 6) -> Shape:
    half = length / 2
    return turned([(-half, 0), (-half, radius), (half, radius), (half, 0)], sides)


def glyphs(template: Shape, places_mm: Floats, vectors_mm: Floats, colours: Any) -> Shape:
    """Copies of a shape, each with its x axis turned and scaled to a vector."""
    lengths = np.linalg.norm(vectors_mm, axis=1, keepdims=True)
    side = perpendiculars(vectors_mm)
    turns = np.stack([vectors_mm, side * lengths, np.cross(vectors_mm, side)], axis=1)
    points = places_mm[:, None] + template.points_mm @ turns
    triangles = template.triangles + points.shape[1] * np.arange(len(points))[:, None, None]
    return Shape(points.reshape(-1, 3), triangles.reshape(-1, 3), colours=colours)
