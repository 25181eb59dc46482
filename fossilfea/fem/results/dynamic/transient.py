"""A solid's answer to a blow."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fossilfea.base.units import show_number
from fossilfea.fem.results.dynamic.modes import Modes
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.geometry.regions.base import Region


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Transient(Response):
    """A response in which the body's inertia and damping take part."""

    modes: Modes
    damping_ratio: float
    """The share of critical damping in every mode."""
    truncation_percent: float
    """The most that the modes left out could add, in the root of the strain energy."""
    quasi_static: Response
    """The answer to the same loads if they came slowly."""

    @property
    def dynamic_ratio(self) -> float:
        """Peak von Mises stress over its quasi-static peak, both as the mesh gives them."""
        static = float(self.quasi_static.von_mises_MPa.max())
        return float(self.von_mises_MPa.max()) / static if static else 1.0

    def summary(self, regions: Mapping[str, Region] | None = None) -> dict[str, Any]:
        return {
            **super().summary(regions),
            "dynamic_ratio": self.dynamic_ratio,
            "quasi_static_peak_von_mises_MPa": float(self.quasi_static.von_mises_MPa.max()),
            "frequency_Hz": self.modes.frequency_Hz.tolist(),
            "damping_ratio": self.damping_ratio,
            "truncation_percent": self.truncation_percent,
        }

    def __repr__(self) -> str:
        return f"{ratio_text(self)}\n{super().__repr__()}"


def ratio_text(response: Transient) -> str:
    frequencies = response.modes.frequency_Hz
    return (
        f"{response.dynamic_ratio:.3g} times the quasi-static stress, by {len(frequencies)} modes "
        f"from {show_number(frequencies[0])} to {show_number(frequencies[-1])} Hz with "
        f"{100 * response.damping_ratio:g}% damping"
    )
