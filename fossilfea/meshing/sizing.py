"""How large elements should be: overall, and within regions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.base.runtime.memory import require_memory
from fossilfea.base.units import show_mm
from fossilfea.geometry.boundary.cavities import Cavities
from fossilfea.geometry.regions.base import Places, Region, Setting
from fossilfea.geometry.regions.near import Near
from fossilfea.geometry.regions.painted import OnPatch
from fossilfea.geometry.regions.shapes import Box, Facing
from fossilfea.meshing.options import Layer, Refine
from fossilfea.meshing.surface.outline import Outline
from fossilfea.meshing.surface.shell import Shell
from fossilfea.meshing.surface.winding import Grid
from fossilfea.meshing.volume.solid import Solid

DEFAULT_ELEMENTS = 50_000
BYTES_PER_ELEMENT = 1500
WIDEST = 4.0
"""Elements on a layer are at most this many times as wide as it is thick."""

# The volume of a tetrahedron and the area of a triangle, with edges of mean length one.
_TET, _TRIANGLE = 0.11, 0.42
_TETS_PER_TRIANGLE = 0.7
_GROWTH = 0.3
_TETS_PER_LAYER_TRIANGLE = 6
_NARROWER, _MOST_FOR_NARROW_LAYER = 2.5, 100_000
_PROBES, _LATTICE_PROBES = 4000, 50_000


def expected_elements(volume: float, area: float, size: float) -> float:
    return volume / (_TET * size**3) + _TETS_PER_TRIANGLE * area / (_TRIANGLE * size**2)


def size_for(volume: float, area: float, elements: float) -> float:
    """The inverse of `expected_elements`."""
    roots = np.roots([elements, 0, -_TETS_PER_TRIANGLE * area / _TRIANGLE, -volume / _TET])
    return float(roots.real.max())


def narrower(layer: Layer, size: float, outline: Outline) -> float | None:
    """The next size to try for a layer that came out too small, unless that is too dear."""
    area = Zone(layer.where, outline.shell, outline).area()
    elements = expected_elements(0, area * _TETS_PER_LAYER_TRIANGLE, size := size / _NARROWER)
    return size if elements < _MOST_FOR_NARROW_LAYER else None


def _require_room(elements: float, job: str, remedy: str) -> None:
    require_memory(BYTES_PER_ELEMENT * elements, job, remedy)


class Zone:
    """A region, read against a closed surface and its inside."""

    def __init__(self, where: Region, shell: Shell, outline: Outline) -> None:
        self._where, self._shell, self._outline = where, shell, outline
        contents = outline.contents
        surface = outline.scale.metres(shell.points), shell.triangles[:, [0, 1, 2, 2]]
        self._setting = Setting(
            *surface,
            values=contents.values if contents else None,
            labels=contents.labels if contents else {},
            cavities=Cavities(*surface),
        )
        self._test = where.bind(self._setting)

    def over(self, points: Floats) -> Mask:
        """Whether the surface nearest to each point is in the region."""
        _, faces, nearest = self._shell.closest(points)
        return self._holds(nearest, normals=self._shell.normals[faces], faces=faces)

    def inside(self, points: Floats) -> Mask:
        if any(isinstance(part, Facing | OnPatch) for part in self._where.simple_parts()):
            return np.zeros(len(points), dtype=bool)
        return self._holds(points)

    def area(self) -> float:
        """Roughly, from points spread over the surface."""
        return len(self.outer_probes) / _PROBES * self._shell.area

    def volume(self) -> float:
        """Roughly, from a lattice."""
        return len(self.inner_probes) / _LATTICE_PROBES * self._shell.volume

    @cached_property
    def outer_probes(self) -> Floats:
        """Those of many points on the surface that are in the region."""
        points = self._shell.scattered(_PROBES)[1]
        return np.asarray(points[self.over(points)])

    @cached_property
    def inner_probes(self) -> Floats:
        """Those of many points within the surface that are in the region."""
        grid = Grid.about(self._shell, (self._shell.volume / _LATTICE_PROBES) ** (1 / 3))
        points = grid.positions(np.argwhere(grid.inside(self._shell)))
        return np.asarray(points[self.inside(points)])

    @cached_property
    def hints(self) -> Floats:
        """Points that a region too small to hold any vertex may still hold."""
        parts = list(self._where.simple_parts())
        hints = [part.point_m for part in parts if isinstance(part, Near)]
        hints += [(part.low_m + part.high_m) / 2 for part in parts if isinstance(part, Box)]
        return self._outline.scale.working(np.reshape(hints, (-1, 3)))

    def empty(self, subject: str) -> InputError:
        why = self._where.why_empty(self._setting)
        return InputError(f"{subject}: nothing is {self._where}. {why}".strip())

    def _holds(
        self, points: Floats, normals: Floats | None = None, faces: Ints | None = None
    ) -> Mask:
        points_m, contents = self._outline.scale.metres(points), self._outline.contents
        if not len(points):
            return np.zeros(0, dtype=bool)
        owners = contents.voxels_at(points_m) if contents else None
        return self._test(Places(points_m, owners, normals, faces))


@dataclass(frozen=True, eq=False)
class RefinementZone:
    zone: Zone
    size: float
    reaches_inside: bool


@dataclass(frozen=True, eq=False)
class Sizes:
    """Each call tests the vertices afresh, so a region is found better as the mesh gets finer."""

    shell: Shell
    size: float
    finer: Sequence[RefinementZone]

    @classmethod
    def of(
        cls, outline: Outline, size: float, refine: Sequence[Refine], layers: Mapping[Layer, float]
    ) -> Sizes:
        """Each layer has the size of its elements. Raises at once if there is too little memory."""
        shell, unit_m, finer = outline.shell, outline.scale.unit_m, []
        for each in refine:
            zone, wanted = Zone(each.where, shell, outline), each.element_size_m / unit_m
            finer.append(RefinementZone(zone, wanted, reaches_inside=True))
            _require_room(
                expected_elements(zone.volume(), zone.area(), wanted),
                f"Refining to {show_mm(each.element_size_m)}",
                "Refine a smaller region, or raise its element_size.",
            )
        for layer, wanted in layers.items():
            zone, thickness = Zone(layer.where, shell, outline), layer.thickness_m / unit_m
            area = zone.area()
            if wanted < size:
                finer.append(RefinementZone(zone, wanted, reaches_inside=False))
            grown = thickness * (area + 4 * thickness**2) if layer.grows_outward else 0.0
            _require_room(
                expected_elements(grown, area * _TETS_PER_LAYER_TRIANGLE, wanted),
                f"The layer '{layer.name}', {show_mm(layer.thickness_m)} thick,",
                "Check its thickness, or confine it to a region with where.",
            )
        return cls(shell, size, finer)

    def require_found(self, solid: Solid) -> None:
        for each in self.finer:
            if each.reaches_inside and not len(self._held(each, solid)):
                raise each.zone.empty("refine")

    def on_surface(self, points: Floats) -> Floats:
        sizes = np.full(len(points), self.size)
        for each in self.finer:
            tried = np.vstack([points, self.shell.closest(each.zone.hints)[2]])
            held = np.vstack([tried[each.zone.over(tried)], each.zone.outer_probes])
            sizes = np.minimum(sizes, self._graded(points, held, each.size))
        return sizes

    def in_solid(self, solid: Solid) -> Floats:
        """Infinite where the overall size holds."""
        sizes = np.full(len(solid.points), np.inf)
        for each in self.finer:
            if each.reaches_inside:
                graded = self._graded(solid.points, self._held(each, solid), each.size)
                sizes = np.minimum(sizes, np.where(graded < self.size, graded, np.inf))
        reached = solid.touched(np.isfinite(sizes[solid.tets]).any(1))
        return np.where(reached, np.minimum(sizes, self.size), np.inf)

    def _held(self, finer: RefinementZone, solid: Solid) -> Floats:
        """Points of the solid that are in a region. Probes find parts that hold no vertex yet."""
        zone, matter = finer.zone, solid.touched(solid.regions > 0)
        hints = zone.hints[self.shell.winding(zone.hints) > 0.5]
        inner = np.vstack([solid.points[matter], hints])
        bare = solid.points[matter & solid.touched(solid.regions <= 0)]
        outer = np.vstack([bare, self.shell.closest(zone.hints)[2]])
        probes = zone.inner_probes, zone.outer_probes
        return np.vstack([inner[zone.inside(inner)], outer[zone.over(outer)], *probes])

    def _graded(self, points: Floats, held: Floats, size: float) -> Floats:
        from scipy.spatial import KDTree

        if not len(held) or size >= self.size:
            return np.full(len(points), np.inf)
        reach = (self.size - size) / _GROWTH
        return np.asarray(
            size + _GROWTH * KDTree(held).query(points, distance_upper_bound=reach)[0]
        )
