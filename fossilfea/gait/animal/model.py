"""A planar biped: a trunk, two like legs with their muscles, and two arms that are carried."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.beams.section import Section
from fossilfea.chains.model.chain import Contact
from fossilfea.gait.animal.rules import FILTER_HZ, FILTER_LEG_M

GRAVITY_M_S2 = 9.81
TRUNK = "trunk"

Point = tuple[float, float]


@dataclass(frozen=True)
class Mass:
    """A rigid body's mass, its centre in the segment's axes, and its inertia about that centre."""

    mass_kg: float
    centre_m: Point
    inertia_kg_m2: float


@dataclass(frozen=True, eq=False)
class Bone:
    """A long bone's section at mid-shaft. The section's y is the segment's y, forward.

    Its centroid lies `bow_m` in front of the line between the joints.
    """

    name: str
    section: Section
    bow_m: float


@dataclass(frozen=True, eq=False)
class LegSegment:
    """One segment of the leg, with the hinge at its upper end."""

    name: str
    length_m: float
    mass: Mass
    range_rad: tuple[float, float]
    standing_rad: float
    damping_N_m_s_rad: float
    contacts: tuple[Contact, ...]
    bone: Bone | None


@dataclass(frozen=True)
class ArmSegment:
    """One segment of the arm, held at `angle_rad` to the one before, at `at_m` in its axes."""

    name: str
    length_m: float
    mass: Mass
    at_m: Point
    angle_rad: float


@dataclass(frozen=True)
class Muscle:
    """A muscle and its tendon. Each point of the path is on a segment: 0 is the trunk.

    A point with a radius is a pulley. The fibres are at their best length, `fibre_m`, when the path
    is `optimal_path_m` long and the tendon is just taut. Only version 1 controls use `curvature`.
    """

    name: str
    group: str
    path: tuple[tuple[int, Point], ...]
    radii_m: tuple[float, ...]
    mass_kg: float
    optimal_path_m: float
    activation_s: float
    deactivation_s: float
    strength_N: float
    fibre_m: float
    tendon_m: float
    tendon_stiffness_N_m: float
    fastest_m_s: float
    curvature: float


@dataclass(frozen=True, eq=False, repr=False)
class Animal:
    """What `read_animal` returns.

    `document` is its file's content. `rules` is 1 only for the replay of version 1 controls.
    """

    name: str
    body_mass_kg: float
    trunk: Mass
    pitch_rad: tuple[float, float]
    outline_m: Floats
    leg: tuple[LegSegment, ...]
    arm: tuple[ArmSegment, ...]
    muscles: tuple[Muscle, ...]
    files: tuple[Path, ...]
    document: Mapping[str, Any]
    rules: int = 2

    @property
    def filter_Hz(self) -> float:
        """The cut-off at which stress is filtered before it meets the limit."""
        legs = FILTER_LEG_M / sum(part.length_m for part in self.leg)
        return FILTER_HZ * (1 if self.rules == 1 else round(math.sqrt(legs), 9))

    @property
    def weight_N(self) -> float:
        return self.body_mass_kg * GRAVITY_M_S2

    @property
    def bones(self) -> dict[int, Bone]:
        """The long bones, by the number of their segment in the leg."""
        return {number: part.bone for number, part in enumerate(self.leg) if part.bone}

    @property
    def flat_toes_rad(self) -> float | None:
        """The toes' angle when they lie flat. None if the last segment is a whole foot.

        Their end spheres then both touch the ground. With only one, the standing pose must say.
        """
        if len(self.leg) < 4 or self.leg[-1].bone:
            return None
        spheres = sorted(self.leg[-1].contacts, key=lambda sphere: sphere.centre_m[0])
        x, y = np.subtract(spheres[-1].centre_m, spheres[0].centre_m)
        if x <= abs(growth := spheres[-1].radius_m - spheres[0].radius_m):
            return sum(part.standing_rad for part in self.leg)
        return math.asin(growth / math.hypot(x, y)) - math.atan2(y, x)

    @property
    def hip_height_m(self) -> float:
        """The height of the hip in the standing pose, on which the Froude number is based."""
        return self.hip_height_at([part.standing_rad for part in self.leg])

    @property
    def froude_speed_m_s(self) -> float:
        """The speed at which the Froude number is 1."""
        return math.sqrt(GRAVITY_M_S2 * self.hip_height_m)

    def hip_height_at(self, joint_angles: list[float]) -> float:
        """How high the hip of a level trunk is when a leg in this pose just touches the ground."""
        depth, lowest = 0.0, -math.inf
        for part, angle in zip(self.leg, np.cumsum(joint_angles).tolist(), strict=True):
            for contact in part.contacts:
                x, y = contact.centre_m
                below = contact.radius_m - x * math.sin(angle) - y * math.cos(angle)
                lowest = max(lowest, depth + below)
            depth -= part.length_m * math.sin(angle)
        return lowest

    def __repr__(self) -> str:
        return (
            f"Animal('{self.name}', {self.body_mass_kg:g} kg, "
            f"{1 + 2 * len(self.leg) + 2 * len(self.arm)} segments, "
            f"{len(self.muscles)} muscles a leg, hip at {self.hip_height_m:.3g} m)"
        )


def turned(point: Point, angle: float) -> Point:
    """A vector turned anticlockwise."""
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * point[0] - sin * point[1], sin * point[0] + cos * point[1]


def carried_mass(animal: Animal) -> Mass:
    """The trunk and both arms as one body."""
    parts = [(animal.trunk.mass_kg, np.array(animal.trunk.centre_m), animal.trunk.inertia_kg_m2)]
    joint, angle = np.zeros(2), 0.0
    for part in animal.arm:
        joint = joint + turned(part.at_m, angle)
        angle += part.angle_rad
        centre = joint + turned(part.mass.centre_m, angle)
        parts.append((2 * part.mass.mass_kg, centre, 2 * part.mass.inertia_kg_m2))
    total = sum(mass for mass, _, _ in parts)
    middle = np.sum([mass * at for mass, at, _ in parts], axis=0) / total
    inertia = sum(own + mass * float(np.sum((at - middle) ** 2)) for mass, at, own in parts)
    return Mass(total, (float(middle[0]), float(middle[1])), inertia)


def halves(part: LegSegment) -> tuple[Mass, Mass]:
    """The segment cut at mid-shaft into two bodies with its own mass, centre and inertia.

    Both centres are in the whole segment's axes.
    """
    whole, (x, y) = part.mass, part.mass.centre_m
    above, below = x - min(part.length_m / 4, x / 2), max(0.75 * part.length_m - x, x / 4)
    # The halves move closer together if their distance would take up all of the inertia.
    shrink = min(1.0, math.sqrt(0.9 * whole.inertia_kg_m2 / (whole.mass_kg * above * below)))
    above, below = shrink * above, shrink * below
    own = whole.inertia_kg_m2 - whole.mass_kg * above * below
    share = below / (above + below)
    return (
        Mass(share * whole.mass_kg, (x - above, y), share * own),
        Mass((1 - share) * whole.mass_kg, (x + below, y), (1 - share) * own),
    )
