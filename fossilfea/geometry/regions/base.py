"""What a region is: a description that is tested against places once the geometry is known."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fossilfea.base.errors import InputError, choose, suggest
from fossilfea.base.records import Floats, Ints, Mask, set_fields
from fossilfea.base.schema.forms import Choices, Family, Registered
from fossilfea.geometry.boundary.cavities import Cavities
from fossilfea.geometry.boundary.normals import RoundedTriangles
from fossilfea.geometry.boundary.staircase import Staircase
from fossilfea.geometry.topology import split_polygons


@dataclass(frozen=True, eq=False)
class Setting:
    """The geometry that a region is read against: a mesh, a surface or a segmented scan."""

    points_m: Floats
    """Points that span the specimen, which `polygons` index."""
    polygons: Ints | None = None
    """Four corners for each face of its surface. A triangle repeats its last."""
    values: NDArray[Any] | None = None
    """The scan value of each element or voxel, in one dimension."""
    labels: Mapping[str, Mask] = field(default_factory=dict)
    """Named sets of those elements or voxels."""
    node_sets: Mapping[str, Mask] = field(default_factory=dict)
    """Named sets of `points_m`."""
    cavities: Cavities | None = None
    side: str | None = None
    """Which surface is meant, if the region says."""
    staircase: Staircase | None = None
    face_sets: Mapping[str, Mask] = field(default_factory=dict)
    """The faces of those node sets that are surfaces."""
    owners: Ints | None = None
    """The element behind each face."""
    cut: Mask | None = None
    """The faces that a cut between bodies made."""
    body: str | None = None
    """The label on which ends and nearest points are sought, if the region names one."""

    @cached_property
    def body_faces(self) -> Mask | None:
        """Those on which ends and nearest points are sought, if not all."""
        uncut = None if self.cut is None else ~self.cut
        if self.body is None or self.body not in self.labels or self.owners is None:
            return uncut
        faces = self.labels[self.body][self.owners] & (True if uncut is None else uncut)
        return faces if faces.any() else uncut

    @cached_property
    def outline_m(self) -> Floats:
        if self.polygons is None:
            return self.points_m
        faces = slice(None) if self.body_faces is None else self.body_faces
        return self.points_m[np.unique(self.polygons[faces])]

    def triangles(self) -> tuple[Ints, Ints]:
        """The surface as triangles, and the face that each is part of."""
        assert self.polygons is not None
        return split_polygons(self.polygons)

    @cached_property
    def rounded(self) -> RoundedTriangles | None:
        """If the surface is all triangles."""
        if self.polygons is None or (self.polygons[:, 2] != self.polygons[:, 3]).any():
            return None
        return RoundedTriangles(self.points_m, self.polygons[:, :3])

    def on_side(self, chosen: Mask, places: Places) -> Mask:
        """Those of the chosen places that are on `side`, or else outside. A volume has no sides."""
        if places.faces is None or self.cavities is None or self.side == "both":
            return chosen
        kept = chosen.copy()
        kept[chosen] = self.cavities.among(places.faces[chosen]) == (self.side == "inner")
        return kept

    @cached_property
    def slack_m(self) -> float:
        """A point this close to a region's edge is inside, whichever way it was rounded."""
        return 1e-7 * float(np.ptp(self.outline_m, axis=0).max())


@dataclass(frozen=True, eq=False)
class Places:
    """Points to test. Those on the surface also have an outward normal and a face."""

    points_m: Floats
    owners: Ints | None = None
    """The element or voxel of each, as an index into the setting's values and labels."""
    normals: Floats | None = None
    faces: Ints | None = None
    nodes: Ints | None = None
    """The node that each is, when nodes are being chosen."""


Test: TypeAlias = Callable[[Places], Mask]


class Region(Registered, ABC):
    """A place on or in a specimen. Combine regions with `&`, `|` and `~`."""

    forms = Family("region", __package__, combines=True, shorthand="region")

    @abstractmethod
    def bind(self, setting: Setting) -> Test:
        """The test of which places are inside."""

    def why_empty(self, setting: Setting) -> str:
        """What would help someone whose region selected nothing."""
        return ""

    def simple_parts(self) -> Iterator[Region]:
        """The regions that this one is combined from."""
        yield self

    def __and__(self, other: Region) -> Region:
        return All(self, other)

    def __or__(self, other: Region) -> Region:
        return AnyOf(self, other)

    def __invert__(self) -> Region:
        return Not(self)

    def __bool__(self) -> bool:
        # Python's own `and`, `or` and `not` would silently keep one region and drop the other.
        raise InputError("Combine regions with &, | and ~, not with 'and', 'or' and 'not'.")


def as_region(value: object, name: str = "where") -> Region:
    if not isinstance(value, Region):
        raise InputError(f'{name} must be a region, such as End("-z", "2 mm"), not {value!r}.')
    return value


@dataclass(frozen=True, eq=False)
class Everywhere(Region):
    """The whole specimen, or its whole surface."""

    def bind(self, setting: Setting) -> Test:
        return lambda places: np.ones(len(places.points_m), dtype=bool)

    def __str__(self) -> str:
        return "everywhere"


_SIDES = {"outer": "on the outside", "inner": "on a cavity's wall", "both": "inside or out"}


@dataclass(frozen=True, eq=False, init=False)
class Side(Region, key="side"):
    """The outer surface, the walls of cavities, or both.

    `End`, `Near` and `Facing` take the outside, unless they are combined with this by `&`.

    Parameters
    ----------
    side : {"outer", "inner", "both"}
        A cavity is a chamber whose openings, if any, are under 3% of the area of its wall.

    Notes
    -----
    Cavities are found by casting rays from the surface. A foramen makes no difference, and a fossa,
    an orbit and the inside of a jaw are outside. A shaft that is broken open counts as a cavity
    only where it is long and narrow, so select its outside with `Near` or `OnPatch`.
    """

    side: str

    def __init__(self, side: Annotated[str, Choices(tuple(_SIDES))]) -> None:
        set_fields(self, side=choose(side, _SIDES, "side"))

    def bind(self, setting: Setting) -> Test:
        own = replace(setting, side=self.side)

        def test(places: Places) -> Mask:
            if places.faces is None and self.side == "inner":
                raise InputError("'side' describes a surface, and a volume is needed here.")
            return own.on_side(np.ones(len(places.points_m), dtype=bool), places)

        return test

    def why_empty(self, setting: Setting) -> str:
        return "The specimen has no cavity. An open hollow counts as outside."

    def __str__(self) -> str:
        return _SIDES[self.side]


@dataclass(frozen=True, eq=False)
class Body(Region, key="body"):
    """One body, or a label that serves as one.

    Combined with it by `&`, `End` is that body's end, and `Near` starts from that body's surface.

    Parameters
    ----------
    name : str
        The body's name.
    """

    name: str

    def bind(self, setting: Setting) -> Test:
        if self.name not in setting.labels:
            remedy = suggest(str(self.name), setting.labels)
            raise InputError(f"There is no body '{self.name}'. {remedy}")

        def test(places: Places) -> Mask:
            if places.owners is None:
                raise InputError("Bodies are not known here. Give the region by position.")
            return setting.labels[self.name][places.owners]

        return test

    def __str__(self) -> str:
        return f"on '{self.name}'"


def body_of(region: Region) -> str | None:
    """The body that a region is confined to, if it names one."""
    if isinstance(region, All):
        return next(filter(None, map(body_of, region.parts)), None)
    return region.name if isinstance(region, Body) else None


@dataclass(frozen=True, eq=False, init=False)
class _Combination(Region):
    parts: tuple[Region, ...]

    def __init__(self, *parts: Region) -> None:
        if not parts:
            raise InputError("A combination of regions needs at least one region.")
        set_fields(self, parts=tuple(as_region(part, "Each part") for part in parts))

    def simple_parts(self) -> Iterator[Region]:
        for part in self.parts:
            yield from part.simple_parts()


def _grouped(part: Region) -> str:
    return f"({part})" if isinstance(part, _Combination) and len(part.parts) > 1 else str(part)


class All(_Combination, key="all", takes=None):
    """Inside every one of the parts."""

    def bind(self, setting: Setting) -> Test:
        side, body = self._side() or setting.side, body_of(self) or setting.body
        setting = replace(setting, side=side, body=body)
        tests = [part.bind(setting) for part in self.parts]
        return lambda places: np.logical_and.reduce([test(places) for test in tests])

    def _side(self) -> str | None:
        sides = [part.side for part in self.parts if isinstance(part, Side)]
        inner = (part._side() for part in self.parts if isinstance(part, All))
        return next(filter(None, [*sides, *inner]), None)

    def __str__(self) -> str:
        return " and ".join(map(_grouped, self.parts))


class AnyOf(_Combination, key="any", takes=None):
    """Inside at least one of the parts."""

    def bind(self, setting: Setting) -> Test:
        tests = [part.bind(setting) for part in self.parts]
        return lambda places: np.logical_or.reduce([test(places) for test in tests])

    def __str__(self) -> str:
        return " or ".join(map(_grouped, self.parts))


class Not(_Combination, key="not"):
    """Outside the part."""

    def bind(self, setting: Setting) -> Test:
        test = AnyOf(*self.parts).bind(setting)
        return lambda places: ~test(places)

    def __str__(self) -> str:
        return " and ".join(f"not {_grouped(part)}" for part in self.parts)
