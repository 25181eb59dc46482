"""Safety factors by material and region, and the hot spots, as the strength check finds them."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from fossilfea.base.errors import ResultWarning

WHOLE = "whole specimen"


def body_region(name: str) -> str:
    """The region under which a verdict lists a body."""
    return f"body: {name}"


def joint_region(name: str) -> str:
    """The region under which a verdict lists a joint's layer."""
    return f"joint: {name}"


@dataclass(frozen=True)
class Peak:
    """The greatest stress in a zone, and how much of the zone is over the strength."""

    stress_MPa: float
    at_mm: tuple[float, ...]
    safety_factor: float | None
    volume_over_strength_mm3: float | None


@dataclass(frozen=True)
class Check:
    """One way of failing, for one material in one region."""

    region: str
    material: str
    mode: str
    """"tension", "compression" or "shear"; or "von_mises", which has no strength."""
    strength_MPa: float | None
    clear: Peak | None
    """Beyond the margin. None if nothing is."""
    artefact: Peak | None
    """Within the margin, as the mesh gives it."""
    raw: Peak
    """Anywhere, as the mesh gives it. At a corner or a rigid support it has no limit."""

    @property
    def judged(self) -> Peak:
        """The clear peak, or the other where the whole part lies within the margin."""
        peak = self.clear or self.artefact
        assert peak is not None
        return peak


@dataclass(frozen=True)
class HotSpot:
    at_mm: tuple[float, ...]
    material: str
    von_mises_MPa: float
    safety_factor: float | None
    artefact_of: str | None
    """The support or load that it lies at, if any."""
    in_filled: bool
    """Whether it lies in what clean-up filled in, which was not in the scan."""


@dataclass(frozen=True)
class Failure:
    """How a case first fails as its loads grow."""

    load_factor: float
    """The multiple of the loads at which it does."""
    mode: str
    """"tension", "compression", "shear" or "buckling"."""
    material: str
    at_mm: tuple[float, ...]
    stress_MPa: float
    """The stress there in that mode, under the loads as given."""
    length_mm: float
    """The radius over which stress was judged."""
    settled: bool
    """Whether finer elements would move `load_factor` by under 3%."""
    uncertainty_percent: float
    """How far finer elements might still move it."""
    joint: str | None = None
    """The joint whose layer fails, if it is no element that does."""
    blur_percent: float | None = None
    """How far a finer scan might lower `load_factor`, by showing a notch there to be sharp.

    It is zero at a smooth place, and None unless the scan's resolution set `length_mm`.
    """


@dataclass(frozen=True)
class Verdict:
    """Whether a load case holds, and where and how it first fails."""

    margin_mm: float
    volume_within_margin_percent: float
    checks: tuple[Check, ...]
    hot_spots: tuple[HotSpot, ...]
    failure: Failure | None
    """None if no stressed material has a strength, and nothing buckles."""
    warnings: tuple[ResultWarning, ...] = ()
    buckling_factor: float | None = None
    factors_along_path: dict[str, float | None] | None = None
    """Each material's load factor, where stress is not proportional to load."""

    @property
    def safety_factor(self) -> dict[str, float | None]:
        """The least for each material, up to buckling, or None where it has no strength."""
        names = dict.fromkeys(check.material for check in self.checks)
        weakest = {name: self.weakest(name) for name in names}
        factors = {name: c.judged.safety_factor if c else None for name, c in weakest.items()}
        most = self.buckling_factor or np.inf
        return {n: f and min(f, most) for n, f in (self.factors_along_path or factors).items()}

    @property
    def safety_factor_with_artefacts(self) -> dict[str, float | None]:
        """The same, or that of the mesh's raw peak if it is less."""
        factors = self.safety_factor
        for check in self.checks:
            if check.region == WHOLE and check.raw.safety_factor:
                least = factors[check.material] or np.inf
                factors[check.material] = min(least, check.raw.safety_factor)
        return factors

    def weakest(self, material: str | None = None, region: str = WHOLE) -> Check | None:
        """The check with the least safety factor.

        Parameters
        ----------
        material, region : str, optional
            Where to look. The default is every material, in the whole specimen.

        Returns
        -------
        Check or None
            None if there is no strength to judge by.
        """
        found = [
            check
            for check in self.checks
            if check.region == region
            and material in (None, check.material)
            and check.judged.safety_factor is not None
        ]
        return min(found, key=lambda check: check.judged.safety_factor or 0, default=None)

    def summary(self) -> dict[str, Any]:
        """The verdict as summary.json has it.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        return asdict(self)
