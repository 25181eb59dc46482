"""The same strike with one assumed input changed at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from fossilfea.base.errors import InputError, SolveError
from fossilfea.base.records import evolve
from fossilfea.base.runtime.progress import progress
from fossilfea.chains.impact.result import Impact
from fossilfea.chains.impact.target import Bending, Target
from fossilfea.club_strike.club import RigidClub
from fossilfea.club_strike.restress import Stresses, peak_stresses
from fossilfea.club_strike.swing import swing, swing_warnings
from fossilfea.club_strike.tail import Tail
from fossilfea.fem.results.dynamic.response import Response

_STIFFNESS_FACTORS = (0.1, 0.3, 3, 10)
_RESTITUTIONS = (0.1, 0.3, 0.5, 0.7, 0.9)
_MASS_FACTORS = (0.01, 0.1, 10)
_TAIL_FACTORS = {
    "torque": ("torque_N_m", (0.5, 2)),
    "damping": ("damping_N_m_s_rad", (0.5, 2)),
    "stop_moment": ("stop_moment_N_m", (0.1, 10)),
}


@dataclass(frozen=True, eq=False)
class Variation:
    """A strike that could not be simulated has an `error`, and no figures."""

    key: str
    """As in a study file."""
    value: float
    """In `unit`. The tail's values are those of the joint at the hips."""
    unit: str
    impact: Impact | None
    stresses: Stresses | None
    warnings: tuple[str, ...]
    """The codes of its warnings."""
    error: str | None = None


def vary(
    tail: Tail, club: RigidClub, target: Target, bending: Bending | None, response: Response
) -> tuple[Variation, ...]:
    changes, found = list(_changes(tail, target)), []
    with progress("Varying the contact and the tail") as done:
        for number, (key, value, unit, other_tail, other_target) in enumerate(changes, start=1):
            try:
                impact = swing(other_tail, club, other_target, bending)
            except (InputError, SolveError) as error:
                found.append(Variation(key, value, unit, None, None, (), str(error)))
            else:
                codes = tuple(warning.code for warning in swing_warnings(impact))
                found.append(Variation(key, value, unit, impact, None, codes))
            done(number / len(changes))
        stresses = iter(peak_stresses(response, club, [v.impact for v in found if v.impact]))
    return tuple(_stressed(each, next(stresses)) if each.impact else each for each in found)


def own_values(tail: Tail, target: Target) -> dict[str, tuple[float, str]]:
    """The value and the unit of each key that is varied."""
    return {
        "target.stiffness": (target.stiffness_N_m / 1e3, "N/mm"),
        "target.restitution": (target.restitution, ""),
        "target.mass": (target.mass_kg, "kg"),
        "tail.torque": (float(tail.torque_N_m[0]), "N*m"),
        "tail.damping": (float(tail.damping_N_m_s_rad[0]), "N*m*s/rad"),
        "tail.stop_moment": (float(tail.stop_moment_N_m[0]), "N*m"),
    }


def _changes(tail: Tail, target: Target) -> Iterator[tuple[str, float, str, Tail, Target]]:
    others = [
        *(
            ("target.stiffness", tail, evolve(target, stiffness_N_m=factor * target.stiffness_N_m))
            for factor in _STIFFNESS_FACTORS
        ),
        *(
            ("target.restitution", tail, evolve(target, restitution=restitution))
            for restitution in _RESTITUTIONS
            if restitution != target.restitution
        ),
        *(
            ("target.mass", tail, evolve(target, mass_kg=factor * target.mass_kg))
            for factor in _MASS_FACTORS
        ),
        *(
            (f"tail.{key}", evolve(tail, **{field: factor * getattr(tail, field)}), target)
            for key, (field, factors) in _TAIL_FACTORS.items()
            for factor in factors
            if getattr(tail, field).any()
        ),
    ]
    for key, other_tail, other_target in others:
        yield key, *own_values(other_tail, other_target)[key], other_tail, other_target


def _stressed(variation: Variation, stresses: Stresses | None) -> Variation:
    warnings = variation.warnings + (stresses.warnings if stresses else ())
    return evolve(variation, stresses=stresses, warnings=warnings)
