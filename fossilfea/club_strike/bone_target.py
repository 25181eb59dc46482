"""A strike on another meshed bone, in which both deform."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError, ResultWarning, about, warn_all, with_warnings
from fossilfea.base.records import Floats, evolve
from fossilfea.base.units import Quantity, show_direction, show_mm
from fossilfea.chains.impact.result import Impact
from fossilfea.chains.impact.target import Face
from fossilfea.club_strike.bending import bending_of, joint_basis
from fossilfea.club_strike.club import CLUB, RigidClub
from fossilfea.club_strike.result import as_text, swing_figures
from fossilfea.club_strike.swing import swing, swing_warnings
from fossilfea.club_strike.tail import Tail
from fossilfea.fem.impact.basis import Basis
from fossilfea.fem.impact.flesh import Flesh
from fossilfea.fem.impact.interface import Interface
from fossilfea.fem.impact.meeting import Meeting, Record, Settled, settle
from fossilfea.fem.impact.response import response_of, struck_system
from fossilfea.fem.impact.result import bodies_text
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.solid_model import Model
from fossilfea.fem.system.system import System

_MOST_SLANT_DEG = 25


@dataclass(frozen=True, eq=False)
class BoneTarget:
    """Another bone, posed beside the knob in the club's coordinates.

    Parameters
    ----------
    model : Model
        With supports it is held, and may bear steady loads. With none it is free, and at rest.
    flesh : Flesh
        What lies between it and the club.
    name : str
        Its name in results.
    """

    model: Model
    flesh: Flesh
    name: str = "target"

    def __post_init__(self) -> None:
        if not (isinstance(self.model, Model) and isinstance(self.flesh, Flesh)):
            raise InputError("A BoneTarget takes a Model and a Flesh, in that order.")
        if self.name == CLUB:
            raise InputError(f"The target cannot be named '{CLUB}'. Give it another name.")


@dataclass(frozen=True, eq=False, repr=False)
class BoneStrike:
    """A club's blow on another bone, and the stress in both."""

    tail: Tail
    club: RigidClub
    target: BoneTarget
    impact: Impact
    settled: Settled
    responses: Mapping[str, Transient]
    """The stress over time and the verdict of the "club", and of the target by its name."""
    warnings: tuple[ResultWarning, ...]

    def summary(self) -> dict[str, Any]:
        """The blow's figures in summary.json. Each of the `responses` has a summary of its own.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        return {**swing_figures(self.impact, self.club), "contact": self.settled.figures()}

    def __repr__(self) -> str:
        lines = [as_text(self.summary()), *bodies_text(self.responses)]
        return with_warnings("\n".join(lines), self.warnings)


def posed(model: Model, club: RigidClub, target: BoneTarget) -> tuple[System, System, Interface]:
    """The club's system and the target's, and where they will meet."""
    own = struck_system(model)
    with about(f"body '{target.name}'"):
        other = struck_system(target.model)
    interface = Interface.of((own.mesh, other.mesh), way := club.axes[1])
    slant_deg = np.degrees(np.arccos(min(interface.normal(target.flesh.thickness_m) @ way, 1)))
    if slant_deg > _MOST_SLANT_DEG:
        at_m = interface.patches[0].points_m[interface.gaps_m.argmin()]
        raise InputError(
            f"Swung along {show_direction(way)}, the club meets '{target.name}' at "
            f"{show_mm(at_m)}, {slant_deg:.0f}° from square on, and would glance off. Move it "
            f"opposite the knob, to within {_MOST_SLANT_DEG}°."
        )
    return own, other, interface


def strike_bone(
    model: Model,
    tail: Tail,
    club: RigidClub,
    target: BoneTarget,
    damping_ratio: float,
    margin: Quantity | None,
    length: Quantity | None,
) -> BoneStrike:
    own, other, interface = posed(model, club, target)
    bases = joint_basis(own, club), Basis(other)

    def places_m(meeting: Meeting) -> Floats:
        return np.asarray((meeting.cells.points_m(0) - club.base_m) @ club.axes.T)

    def follow(meeting: Meeting) -> tuple[Impact, Record]:
        points, struck = places_m(meeting), meeting.reduced[1]
        sliding = np.zeros(len(struck.angular))
        if struck.rigid:
            sliding[:3] = interface.way / np.sqrt(other.mass.rigid.mass_kg)
        rows = meeting.rows(1)
        face = Face(points[:, :2], meeting.cushion, struck.angular, damping_ratio, rows, sliding)
        bending = bending_of(meeting.reduced[0], club, meeting.cells.shapes(0), damping_ratio)
        aimed = evolve(club, contact_m=points[meeting.cushion.gaps_m.argmin()])
        impact = swing(tail, aimed, face, bending)
        slid = (impact.path_m - impact.path_m[impact.touch]) @ (impact.way[::-1] * (1, -1))
        positions, departures = (
            (first, second[:, struck.rigid :])
            for first, second in (impact.positions, impact.departures)
        )
        time_s, forces = impact.motion.time_s, impact.cell_forces_N
        return impact, Record(time_s, forces, positions, departures, np.abs(slid))

    impact, settled = settle(bases, interface, target.flesh, follow)
    shares = impact.cell_forces_N / np.where(impact.force_N > 0, impact.force_N, 1)[:, None]
    loads = club.loads(impact, shares @ places_m(settled.meeting))
    responses = {}
    for side, (name, more) in enumerate(((CLUB, loads), (target.name, []))):
        with about(f"body '{name}'"):
            named = {str(load.name): load for load in more}
            responses[name] = response_of(
                bases[side], settled, side, damping_ratio, margin, length, named
            )
    raised = warn_all((*swing_warnings(impact), *settled.warnings()))
    return BoneStrike(tail, club, target, impact, settled, responses, raised)
