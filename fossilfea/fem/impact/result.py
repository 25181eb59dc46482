"""What happened when two solids collided."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fossilfea.base.errors import ResultWarning, with_warnings
from fossilfea.base.records import Floats
from fossilfea.base.units import show_number
from fossilfea.fem.impact.flesh import Flesh
from fossilfea.fem.impact.flight import Flight
from fossilfea.fem.impact.meeting import Settled
from fossilfea.fem.results.dynamic.transient import Transient


@dataclass(frozen=True, eq=False, repr=False)
class Collision:
    """Time runs from the first touch."""

    responses: Mapping[str, Transient]
    """Each body's stress over time and its verdict, by name."""
    flesh: Flesh | None
    flight: Flight
    settled: Settled
    warnings: tuple[ResultWarning, ...]

    @property
    def time_s(self) -> Floats:
        return self.flight.time_s

    @property
    def force_N(self) -> Floats:
        """Between the bodies, at each of `time_s`."""
        return self.flight.force_N

    def summary(self) -> dict[str, Any]:
        """The blow's figures in summary.json. Each of the `responses` has a summary of its own.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        flight = self.flight
        return {
            "impact_speed_m_s": flight.speed_m_s,
            "impulse_N_s": flight.impulse_N_s,
            "peak_force_N": float(flight.force_N.max()),
            "duration_s": flight.duration_s,
            "contact": self.settled.figures(),
            "velocity_after_m_s": dict(
                zip(self.responses, flight.velocities_m_s.tolist(), strict=True)
            ),
            "energy_J": flight.energy_J,
            "impact_imbalance_percent": flight.imbalance_percent,
            "step_s": flight.step_s,
        }

    def __repr__(self) -> str:
        lines = [as_text(self.summary()), *bodies_text(self.responses)]
        return with_warnings("\n".join(lines), self.warnings)


def as_text(blow: Mapping[str, Any]) -> str:
    return (
        f"the bodies meet at {blow['impact_speed_m_s']:.3g} m/s: a peak force of "
        f"{show_number(blow['peak_force_N'])} N, and an impulse of "
        f"{show_number(blow['impulse_N_s'])} N s in {show_number(blow['duration_s'] * 1e3, 3)} ms"
    )


def bodies_text(responses: Mapping[str, Transient]) -> list[str]:
    return [f"\n{name}: {response!r}" for name, response in responses.items()]
