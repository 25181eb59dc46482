"""Whether a result leans on loads that no muscle supplies. The limits are assumed.

A reserve is what a joint needs beyond its muscles. A residual is what holds a free animal up, where
its motion and the external loads disagree.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.constants import g as GRAVITY_M_S2

from fossilfea.base.errors import InputError, ResultWarning
from fossilfea.base.records import Floats
from fossilfea.base.units import show_number
from fossilfea.musculoskeletal.records import Recording

POSTURE_PERCENT, MOTION_PERCENT, GIVEN_FORCES_PERCENT, RESIDUAL_PERCENT = 2.0, 20.0, 40.0, 25.0
_NOTABLE_PERCENT = 5.0
# A moment is small beside that of the joint's force at this share of the bone's length.
_LEVER = 0.1
# A joint that carries next to nothing is judged by this share of the greatest load elsewhere.
_UNRELATED = 0.1
_SLIGHT = 0.005


@dataclass(frozen=True, eq=False)
class Reserves:
    recording: Recording
    limit_percent: float
    is_posture: bool
    forces_given: bool

    def rows(self) -> list[dict[str, Any]]:
        """Each coordinate but those of the base."""
        return [
            {
                "coordinate": name,
                "unit": "N" if each.slides else "N m",
                "peak_net": float(np.abs(each.net).max()),
                "peak_reserve": float(np.abs(each.reserve).max()),
                "muscles": len(each.muscles),
                "percent": float(self._percent(name).max()) if each.muscles else None,
            }
            for name, each in self.recording.coordinates.items()
            if each.joint not in self.recording.base_joints
        ]

    def residuals(self) -> dict[str, float] | None:
        """None for a model that is fixed to the ground."""
        recording = self.recording
        if not recording.base_joints:
            return None
        base = [c for c in recording.coordinates.values() if c.joint in recording.base_joints]
        none = np.zeros(len(recording.time_s))
        force, moment = (
            np.linalg.norm([none, *(c.reserve for c in base if c.slides == slides)], axis=0)
            for slides in (True, False)
        )
        external = sum((a.force_N for a in recording.applied if a.is_external), np.zeros((1, 3)))
        weight_N = GRAVITY_M_S2 * sum(body.mass_kg for body in recording.bodies.values())
        scale_N = max(weight_N, _rms(np.linalg.norm(external, axis=1)))
        places = [b.origin_m[0] + b.rotation[0] @ b.centre_m for b in recording.bodies.values()]
        places += [joint.point_m[0] for joint in recording.joints.values()]
        lever_m = float(np.linalg.norm(np.ptp(places, axis=0))) / 2 or 1.0
        return {
            "peak_force_N": float(force.max()),
            "peak_moment_N_m": float(moment.max()),
            "percent": 100 * max(_rms(force), _rms(moment) / lever_m) / scale_N,
        }

    def require_small_residuals(self, limit_percent: float) -> None:
        if (left := self.residuals()) is None or left["percent"] <= limit_percent:
            return
        loaded = any(each.is_external for each in self.recording.applied)
        remedy = "Give the ground's forces as external_loads."
        if loaded:
            remedy = "Check that the external loads cover every foot, in N and m, in the same axes."
        if cutoff_Hz := self.recording.cutoff_Hz:
            remedy += f" If the motion is noisy, give a cutoff below {cutoff_Hz:.3g} Hz."
        force, moment = (show_number(left[key], 3) for key in ("peak_force_N", "peak_moment_N_m"))
        raise InputError(
            f"The motion and the external loads disagree: residuals of up to {force} N and {moment}"
            f" N m hold the animal up, {left['percent']:.0f}% of its load. {remedy} If the model "
            f"is only part of the animal, raise residual_limit from {limit_percent:g}%."
        )

    def require_held(self) -> None:
        """At every joint that has muscles, but for loads that are small in the model as a whole."""
        self._require(self._everywhere())

    def warnings(self) -> Iterator[ResultWarning]:
        """A motion that one limb cannot make may still serve for another."""
        if excess := self._excess(self._everywhere()):
            yield ResultWarning(
                "muscles-fall-short",
                f"{self._shortfall(*excess)} Do not use the muscle and joint forces in that part "
                "of the model. Its bones are refused.",
            )

    def judge(self, body: str, length_m: float) -> Iterator[ResultWarning]:
        """The joints of `body`, and every other that shares a muscle with it or with them."""
        recording = self.recording
        joints = {n: j for n, j in recording.joints.items() if body in (j.parent, j.child)}
        own = {name: each for name, each in recording.coordinates.items() if each.joint in joints}
        muscles = {cord.name for cord in recording.cords if body in cord.bodies}
        muscles.update(*(each.muscles for each in own.values()))
        shares = {
            name: self._percent(name)
            for name, each in recording.coordinates.items()
            if each.muscles & muscles
        }
        force_N = max(np.linalg.norm(joint.force_N, axis=1).max() for joint in joints.values())
        force_N = max(force_N, _LEVER * GRAVITY_M_S2 * recording.bodies[body].mass_kg)
        turning = (np.abs(each.net).max() for each in own.values() if not each.slides)
        moment_N_m = max([_LEVER * force_N * length_m, *turning])
        driven, held = [], False
        for name, each in own.items():
            share = self._share(name, force_N if each.slides else moment_N_m)
            if each.joint in recording.base_joints:
                held |= share.max() > _NOTABLE_PERCENT
            elif each.muscles or not (each.has_motor or self._is_slight(name)):
                shares[name] = np.maximum(share, shares.get(name, 0))
            elif share.max() > _NOTABLE_PERCENT:
                driven.append(name)
        self._require(shares)
        if driven:
            yield ResultWarning(
                "no-muscle",
                f"{body}: No muscle crosses {', '.join(driven)}, so a pure moment drives it. "
                "Muscles would compress the bone and change its bending, so give the model some.",
            )
        if held:
            yield ResultWarning(
                "residuals-on-bone",
                f"{body}: It is the model's base, so it bears the residuals, which no real bone "
                "does. Its stress is only a rough guide.",
            )
        worst = max(shares, key=lambda name: shares[name].max(), default=None)
        if worst and shares[worst].max() > _NOTABLE_PERCENT:
            yield ResultWarning(
                "reserves",
                f"{self._shortfall(worst, shares[worst])} The muscle forces and the stress then "
                "are uncertain by about as much.",
            )

    def _percent(self, name: str, unrelated: float = _UNRELATED) -> Floats:
        """Of the greatest load on any like coordinate of its joint, or with a muscle in common."""
        own = self.recording.coordinates[name]
        nets = (
            np.abs(each.net).max()
            * (1 if each.joint == own.joint or each.muscles & own.muscles else unrelated)
            for each in self.recording.coordinates.values()
            if each.slides == own.slides and each.joint not in self.recording.base_joints
        )
        return self._share(name, max(nets, default=0))

    def _is_slight(self, name: str) -> bool:
        """Like the weight of toes that bear no load."""
        own, every = self.recording.coordinates[name], self.recording.coordinates.values()
        nets = [np.abs(c.net).max() for c in every if c.muscles and c.slides == own.slides]
        return bool(np.abs(own.net).max() < _SLIGHT * max(nets, default=0))

    def _share(self, name: str, scale: float) -> Floats:
        shortfall = np.abs(self.recording.coordinates[name].shortfall)
        return np.asarray(100 * shortfall / max(scale, 1e-9))

    def _everywhere(self) -> dict[str, Floats]:
        moved = (name for name, each in self.recording.coordinates.items() if each.muscles)
        return {name: self._percent(name, 1.0) for name in moved}

    def _excess(self, shares: dict[str, Floats]) -> tuple[str, Floats] | None:
        """The coordinate that is farthest over the limit, with its shares."""
        near_ends = self.recording.near_ends
        judged = {name: s if near_ends.all() else s * ~near_ends for name, s in shares.items()}
        worst = max(judged, key=lambda name: judged[name].max(), default=None)
        if worst is None or judged[worst].max() <= self.limit_percent:
            return None
        return worst, judged[worst]

    def _require(self, shares: dict[str, Floats]) -> None:
        if (excess := self._excess(shares)) is None:
            return
        if not self.recording.coordinates[excess[0]].muscles:
            remedy = "No muscle crosses it. Add muscles, or lock it if bone or ligament holds it."
        elif self.forces_given:
            remedy = "Check that muscle_forces holds forces in N, for this model and this motion."
        else:
            remedy = (
                "Its muscles are too weak, or none pulls that way. Check the loads and their "
                f"units, change the {'posture' if self.is_posture else 'cutoff'}, or raise "
                "muscle_strength."
            )
        what = "hold this posture" if self.is_posture else "make this motion"
        raise InputError(
            f"The muscles cannot {what}. {self._shortfall(*excess)} That is over the "
            f"reserve_limit of {self.limit_percent:g}%. {remedy}"
        )

    def _shortfall(self, name: str, share: Floats) -> str:
        recording, instant = self.recording, int(share.argmax())
        each = recording.coordinates[name]
        when = "" if self.is_posture else f" at {recording.time_s[instant]:.4g} s"
        when += " (near an end of the file, where the filter errs)" * bool(
            recording.near_ends[instant]
        )
        return (
            f"{name} needs a reserve of {show_number(abs(each.shortfall[instant]), 3)} "
            f"{'N' if each.slides else 'N m'}{when}, {share[instant]:.0f}% of the load there."
        )


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(np.square(values))))
