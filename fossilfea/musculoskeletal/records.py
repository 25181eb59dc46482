"""What OpenSim is asked, and what it answers. Vectors are in the ground's axes unless they say."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fossilfea.base.errors import ResultWarning
from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.musculoskeletal.loads import PointLoad

GROUND = "ground"


@dataclass(frozen=True)
class Task:
    model: Path
    loads: tuple[PointLoad, ...]
    body_mass_kg: float | None
    muscle_forces: Path | None
    muscle_strength: float | Mapping[str, float]
    posture: Mapping[str, object] = field(default_factory=dict)
    motion: Path | None = None
    external_loads: Path | None = None
    time_s: tuple[float, float] | None = None
    cutoff_Hz: float | None = None
    angles: str | None = None


@dataclass(frozen=True, eq=False)
class MeshFile:
    """A surface that the model draws on a body."""

    name: str
    to_body: Floats
    """Four columns: a point p of the file lies at `to_body @ [*p, 1]` in the body."""


@dataclass(frozen=True, eq=False)
class Body:
    """The centre of mass, the inertia about it, and the markers are in the body's own frame."""

    mass_kg: float
    centre_m: Floats
    inertia_kg_m2: Floats
    markers_m: Mapping[str, Floats]
    meshes: tuple[MeshFile, ...]
    default_rotation: Floats
    origin_m: Floats
    rotation: Floats
    """At each instant, the body's axes as columns."""
    acceleration_m_s2: Floats
    """Of the origin."""
    angular_speed_rad_s: Floats
    angular_acceleration_rad_s2: Floats


@dataclass(frozen=True, eq=False)
class Joint:
    """`parent` is the body nearer the ground. The load acts on `child`, at `point_m`."""

    parent: str
    child: str
    centre_m: Mapping[str, Floats]
    """In the frame of each of the two bodies, in the model's default pose."""
    point_m: Floats
    force_N: Floats
    moment_N_m: Floats


@dataclass(frozen=True, eq=False)
class Cord:
    """A muscle or a ligament. Arrays are over the instants, then every point that it ever has."""

    name: str
    strength_N: float | None
    """None for a ligament."""
    tension_N: Floats
    labels: tuple[str, ...]
    bodies: tuple[str, ...]
    points_m: Floats
    pulls: Floats
    """The force on each point for unit tension. It is zero while the point is off the path."""
    order: Ints
    """Each point's place along the path, or -1."""


@dataclass(frozen=True, eq=False)
class Applied:
    """Any other load on a body: an external one, or that of a spring, a contact or a constraint."""

    name: str
    body: str
    is_external: bool
    point_m: Floats
    force_N: Floats
    moment_N_m: Floats
    is_placed: bool = True
    """False where the model does not say at which point it acts."""


@dataclass(frozen=True, eq=False)
class Coordinate:
    """Its loads are moments in N m, or forces in N if it slides."""

    joint: str
    slides: bool
    muscles: frozenset[str]
    """Those that can move it."""
    has_motor: bool
    net: Floats
    """What inverse dynamics asks of muscles, constraints and reserve together."""
    reserve: Floats
    shortfall: Floats
    """The reserve, but for any of it that only undoes the muscles' least activation."""


@dataclass(frozen=True, eq=False)
class Recording:
    name: str
    version: str
    """OpenSim's."""
    time_s: Floats
    cutoff_Hz: float | None
    """That at which the motion was filtered, whether it was given or chosen."""
    near_ends: Mask
    """The instants so near an end of the motion's file that the filter spoils accelerations."""
    gravity_m_s2: Floats
    body_mass_kg: float | None
    base_joints: frozenset[str]
    """Those by which a free animal hangs in space. Their reserves are the residuals."""
    bodies: Mapping[str, Body]
    joints: Mapping[str, Joint]
    coordinates: Mapping[str, Coordinate]
    cords: tuple[Cord, ...]
    applied: tuple[Applied, ...]
    warnings: tuple[ResultWarning, ...]
