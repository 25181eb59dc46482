"""The result of a strike, and its figures as JSON values, as columns and as a few lines."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fossilfea.base.errors import ResultWarning, with_warnings
from fossilfea.base.records import Floats
from fossilfea.base.units import show_number, show_percent
from fossilfea.chains.impact.result import Impact
from fossilfea.chains.impact.target import Target
from fossilfea.club_strike.club import RigidClub
from fossilfea.club_strike.tail import Tail
from fossilfea.club_strike.variations import Variation
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.geometry.regions.base import Region

BLOW_KEYS = ("impact_speed_m_s", "impulse_N_s", "peak_force_N", "duration_s")


@dataclass(frozen=True, eq=False, repr=False)
class StrikeResult:
    """A club's blow on a mass behind a spring, and the stress in the club."""

    tail: Tail
    club: RigidClub
    impact: Impact
    response: Response
    """The club's stress from the start of the swing to the end of the follow-through."""
    club_compliance_percent: float
    sensitivity: tuple[Variation, ...]
    warnings: tuple[ResultWarning, ...]

    @property
    def target(self) -> Target:
        assert isinstance(self.impact.target, Target)
        return self.impact.target

    @property
    def quasi_static(self) -> Response:
        response = self.response
        return response.quasi_static if isinstance(response, Transient) else response

    def summary(self, regions: Mapping[str, Region] | None = None) -> dict[str, Any]:
        """The figures of summary.json.

        Parameters
        ----------
        regions : mapping of str to Region, optional
            Named parts that get figures of their own.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        return {**summarise(self), **self.response.summary(regions)}

    def __repr__(self) -> str:
        own = [warning for warning in self.warnings if warning not in self.response.warnings]
        lines = [as_text(summarise(self)), repr(self.response)]
        return with_warnings("\n".join(lines), own)


def summarise(result: StrikeResult) -> dict[str, Any]:
    """All but the solid's own keys."""
    figures = swing_figures(result.impact, result.club)
    return {
        **figures,
        "peak_phase": result.impact.phase(result.response.peak_time_s),
        "club": {**figures["club"], "give_percent": result.club_compliance_percent},
        "sensitivity": [_varied(variation) for variation in result.sensitivity],
    }


def swing_figures(impact: Impact, club: RigidClub) -> dict[str, Any]:
    motion = impact.motion
    return {
        **blow_figures(impact),
        "effective_mass_kg": impact.effective_mass_kg,
        "peak_depth_mm": float(impact.depth_m[impact.blow].max() * 1e3),
        "target_speed_m_s": float(impact.target_speed_m_s[impact.release]),
        "past_limit_deg": float(motion.past_limit_deg.max()),
        "club": {
            "mass_kg": club.body.mass_kg,
            "centre_mm": ((club.base_m + club.body.centre_m @ club.axes) * 1e3).tolist(),
            "inertia_kg_m2": float(club.body.inertia_kg_m2[2, 2]),
        },
        "energy_J": impact.energy_J(),
        "strike_imbalance_percent": impact.imbalance_percent(),
        "step_s": motion.step_s,
        "step_halving_change_percent": motion.change_percent("peak force"),
        "settled": motion.settled,
    }


def blow_figures(impact: Impact) -> dict[str, float]:
    return {key: getattr(impact, key) for key in (*BLOW_KEYS, "touch_time_s")}


def sensitivity_rows(summary: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{**row, "warnings": " ".join(row["warnings"])} for row in summary["sensitivity"]]


def history_columns(impact: Impact) -> dict[str, Floats]:
    motion, club = impact.motion, impact.segment
    return {
        "time_s": motion.time_s,
        "turn_deg": np.degrees(motion.angle_rad[:, club] - motion.angle_rad[0, club]),
        "knob_speed_m_s": impact.speed_m_s,
        "force_N": impact.force_N,
        "depth_mm": impact.depth_m * 1e3,
        "target_speed_m_s": impact.target_speed_m_s,
        "base_tension_N": motion.tension_N[:, club],
        "base_shear_N": motion.joint_force_N[:, club, 1],
        "base_moment_N_m": motion.joint_moment_N_m[:, club],
    }


def blow_text(blow: Mapping[str, Any]) -> str:
    return (
        f"the club strikes at {blow['impact_speed_m_s']:.1f} m/s after {blow['touch_time_s']:.3g} "
        f"s: a peak force of {show_number(blow['peak_force_N'])} N, and an impulse of "
        f"{show_number(blow['impulse_N_s'])} N s in {show_number(blow['duration_s'] * 1e3, 3)} ms"
    )


def as_text(summary: Mapping[str, Any]) -> str:
    left = summary["strike_imbalance_percent"]
    lines = [
        blow_text(summary),
        f"across the blow, momentum balances to {show_percent(left['momentum'])}, angular momentum "
        f"to {show_percent(left['angular_momentum'])} and energy to {show_percent(left['energy'])}",
    ]
    if forces := [v["peak_force_N"] for v in summary.get("sensitivity", ()) if not v["error"]]:
        forces.append(summary["peak_force_N"])
        lines.append(
            f"with other assumptions the peak force runs from {show_number(min(forces), 2)} to "
            f"{show_number(max(forces), 2)} N"
        )
    return "\n".join(lines)


def _varied(variation: Variation) -> dict[str, Any]:
    impact, stresses = variation.impact, variation.stresses
    return {
        "key": variation.key,
        "value": variation.value,
        "unit": variation.unit,
        **{key: impact and getattr(impact, key) for key in BLOW_KEYS},
        "quasi_static_peak_von_mises_MPa": stresses and stresses.quasi_static_MPa,
        "transient_peak_von_mises_MPa": stresses and stresses.transient_MPa,
        "peak_phase": impact and stresses and impact.phase(stresses.time_s),
        "warnings": list(variation.warnings),
        "error": variation.error,
    }
