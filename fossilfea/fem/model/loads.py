"""Loads: a total force spread over a region, pressure, and gravity."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, choose, warn
from fossilfea.base.records import Floats, Ints, set_fields
from fossilfea.base.schema.forms import Choices, Family, Registered
from fossilfea.base.units import Direction, show_direction, show_number
from fossilfea.fem.model.conditions import Cases, Condition
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region, as_region
from fossilfea.geometry.regions.selection import Patch, select_elements, select_nodes, select_patch
from fossilfea.geometry.regions.true_centre import loaded_patch
from fossilfea.materials.assignment import Assignment

STANDARD_GRAVITY = "9.80665 m/s^2"
_SPREADS = ("uniform", "every-node")
_NORMAL_SENSES = {"inward": -1.0, "outward": 1.0}
# Below this length of the mean normal, a patch wraps too far round to have one inward direction.
_LEAST_FLATNESS = 0.3


@dataclass(frozen=True, eq=False)
class AppliedLoad:
    """One load on one mesh."""

    forces_N: Floats
    """Consistent forces, with a row for every node."""
    patch: Patch | None = None
    tractions_Pa: Floats | None = None
    """The traction at each point of the patch."""
    warnings: tuple[ResultWarning, ...] = ()
    is_diffuse: bool = False
    """Whether it is spread so as to make no peak of its own, however small its patch."""
    moments_N_m: Floats | None = None
    """With a row for every node. Only nodes that a link can rotate may have one."""
    on_insertion: tuple[Floats, Floats] | None = None
    """For a muscle with both ends in the model, the middle of its insertion and the force there."""

    @classmethod
    def on(cls, patch: Patch, tractions_Pa: Floats, *warnings: ResultWarning) -> AppliedLoad:
        tractions_Pa = np.broadcast_to(tractions_Pa, patch.points_m.shape)
        return cls(patch.nodal_forces(tractions_Pa), patch, tractions_Pa, warnings)

    @property
    def nodes(self) -> Ints:
        return np.flatnonzero(self.forces_N.any(1))

    @property
    def on_whole_body(self) -> bool:
        return self.patch is None and len(self.nodes) > len(self.forces_N) / 10

    @property
    def size_N(self) -> float:
        """The sum of the sizes of its parts, which is not zero for a couple."""
        return float(np.linalg.norm(self.forces_N, axis=1).sum())

    @property
    def total_N(self) -> Floats:
        total: Floats = self.forces_N.sum(0)
        return total


def twist_Pa_m(moment_N_m: Floats, arms_m: Floats, areas_m2: Floats) -> Floats:
    """Crossed with each arm from an area's centre, it is the linear traction with this moment."""
    second = (arms_m.T * areas_m2) @ arms_m
    return np.asarray(np.linalg.pinv(np.trace(second) * np.eye(3) - second) @ moment_N_m)


class Load(Condition, Registered, ABC):
    forms = Family("load", __package__)

    @abstractmethod
    def apply(self, mesh: Mesh, properties: Assignment) -> AppliedLoad:
        """What this load does to the nodes of `mesh`."""


@dataclass(frozen=True, eq=False, init=False)
class Force(Load, key="force"):
    """A total force, spread over a region's surface as a uniform traction.

    Parameters
    ----------
    where : Region
        The surface that takes the load.
    force : force
        The total: three components, or one size with a `direction`.
    direction : direction or {"inward", "outward"}, optional
        Which way it acts. "inward" and "outward" follow the region's mean normal.
    spread : {"uniform", "every-node"}
        "every-node" puts the whole force on each corner node, as Arbour & Snively (2009) did. The
        total then grows with the mesh, so it serves only to show what that does.
    name, cases : optional
        Its name in reports, and the load cases in which it acts (all, by default).

    Examples
    --------
    >>> ff.Force(ff.End("+z", "1 mm"), "2 kN", "-z").size_N
    2000.0
    """

    where: Region
    size_N: float
    direction: Floats | str
    spread: str

    def __init__(
        self,
        where: Region,
        force: units.Force,
        direction: Direction | None = None,
        *,
        spread: Annotated[str, Choices(_SPREADS)] = "uniform",
        name: str | None = None,
        cases: Cases = None,
    ) -> None:
        Condition.__init__(self, as_region(where), name, cases)
        set_fields(self, spread=choose(spread, _SPREADS, "spread"))
        values = units.size_or_vector(force, units.FORCE, "force", direction)
        if direction is None:
            size = float(np.linalg.norm(values))
            set_fields(self, size_N=size, direction=values / size if size else np.eye(3)[0])
        elif isinstance(direction, str) and direction.lower() in _NORMAL_SENSES:
            set_fields(self, size_N=float(values[0]), direction=direction.lower())
        else:
            along = units.direction(direction, 'Unless it is "inward" or "outward", direction')
            set_fields(self, size_N=float(values[0]), direction=along)

    def apply(self, mesh: Mesh, properties: Assignment) -> AppliedLoad:
        patch = loaded_patch(self.where, mesh)
        force_N = self.size_N * self.direction_on(patch)
        if self.spread == "uniform":
            return AppliedLoad.on(patch, force_N / patch.area_m2)
        nodes = np.intersect1d(select_nodes(self.where, mesh), mesh.topology.polygons)
        if not len(nodes):  # the region lies between corners, so the nearest takes the force
            corners = np.intersect1d(patch.nodes, mesh.topology.polygons)
            away_m = np.linalg.norm(mesh.points_m[corners] - patch.centre_m, axis=1)
            nodes = corners[[away_m.argmin()]]
        forces = np.zeros((mesh.node_count, 3))
        forces[nodes] = force_N
        message = (
            f"A force of {show_number(self.size_N, 6)} N acts on each of {len(nodes):,} nodes, "
            f"{show_number(self.size_N * len(nodes), 6)} N in all. This shows a method, not "
            "a real load."
        )
        tractions = np.broadcast_to(len(nodes) * force_N / patch.area_m2, patch.points_m.shape)
        return AppliedLoad(forces, patch, tractions, (warn("force-on-every-node", message),))

    def direction_on(self, patch: Patch) -> Floats:
        if not isinstance(self.direction, str):
            return self.direction
        normal = patch.areas_m2 @ patch.normals / patch.area_m2
        if (flatness := float(np.linalg.norm(normal))) < _LEAST_FLATNESS:
            raise InputError(
                f"The region wraps round the specimen, so it has no one '{self.direction}' "
                "direction. Give the direction as three numbers, or use a pressure."
            )
        return _NORMAL_SENSES[self.direction] * normal / flatness

    def __str__(self) -> str:
        way = self.direction
        way = way if isinstance(way, str) else f"along {show_direction(way)}"
        each = " on every node" * (self.spread == "every-node")
        return f"a force of {show_number(self.size_N, 6)} N {way}{each}"


@dataclass(frozen=True, eq=False, init=False)
class Pressure(Load, key="pressure"):
    """A pressure on a region's surface.

    Parameters
    ----------
    where : Region
        The surface that takes the load.
    pressure : stress
        A positive one pushes on the surface.
    name, cases : optional
        Its name in reports, and the load cases in which it acts (all, by default).
    """

    where: Region
    pressure_Pa: float

    def __init__(
        self, where: Region, pressure: units.Stress, *, name: str | None = None, cases: Cases = None
    ) -> None:
        Condition.__init__(self, as_region(where), name, cases)
        set_fields(self, pressure_Pa=units.scalar(pressure, units.STRESS, "pressure"))

    def apply(self, mesh: Mesh, properties: Assignment) -> AppliedLoad:
        patch = select_patch(self.where, mesh)
        tractions_Pa = -self.pressure_Pa * patch.normals
        if mesh.staircase is None:
            return AppliedLoad.on(patch, tractions_Pa)
        # The steps' own area vectors have the same resultant, and balance exactly all round.
        forces = patch.nodal_forces(-self.pressure_Pa * mesh.staircase.pressed[patch.faces])
        return AppliedLoad(forces, patch, tractions_Pa)

    def __str__(self) -> str:
        return f"a pressure of {show_number(self.pressure_Pa / 1e6, 6)} MPa"


@dataclass(frozen=True, eq=False, init=False)
class Gravity(Load, key="gravity"):
    """The weight of the specimen.

    Parameters
    ----------
    direction : direction, optional
        Which way gravity pulls. With none, `gravity` has three components.
    gravity : acceleration
        Its size. The default is the Earth's.
    where : Region, optional
        The elements that have weight (all, by default).
    name, cases : optional
        Its name in reports, and the load cases in which it acts (all, by default).
    """

    acceleration_m_s2: Floats

    def __init__(
        self,
        direction: Direction | None = None,
        gravity: units.Acceleration = STANDARD_GRAVITY,
        *,
        where: Region | None = None,
        name: str | None = None,
        cases: Cases = None,
    ) -> None:
        Condition.__init__(self, where, name, cases)
        pull = units.size_or_vector(gravity, units.ACCELERATION, "gravity", direction)
        if direction is not None:
            size = units.positive(gravity, units.ACCELERATION, "gravity", or_zero=True)
            pull = size * units.direction(direction, "direction")
        set_fields(self, acceleration_m_s2=pull)

    def apply(self, mesh: Mesh, properties: Assignment) -> AppliedLoad:
        heavy = np.arange(mesh.element_count)
        if self.where is not None:
            heavy = heavy[select_elements(self.where, mesh)]
        density = np.zeros(mesh.element_count)
        density[heavy] = properties.require_density(heavy)
        masses = np.zeros(mesh.node_count)
        for block, span in mesh.chunks():
            shape, volumes = mesh.volume_rule(block)
            shares = density[span, None] * (volumes @ shape)
            masses += np.bincount(block.nodes.ravel(), shares.ravel(), mesh.node_count)
        return AppliedLoad(np.outer(masses, self.acceleration_m_s2))

    def __str__(self) -> str:
        size = float(np.linalg.norm(self.acceleration_m_s2))
        way = f" along {show_direction(self.acceleration_m_s2 / size)}" if size else ""
        return f"gravity of {size:.6g} m/s²{way}"
