"""The fastest swing that a tail survives, when its joints are made of one tissue."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fossilfea.base.records import evolve
from fossilfea.materials.soft_tissue import SoftTissue
from fossilfea.tail_whip.model import TailWhip
from fossilfea.tail_whip.swing import Swing, attempt, look_ahead, on_threads, surely_tears
from fossilfea.tail_whip.variations import other_tissue_joints

_RUNGS = 12
_TOLERANCE = 0.015
_LEAST_OF_RANGE = 1e-4
_DIVERGED = 5.0  # as the logarithm of stress over strength


@dataclass(frozen=True)
class Survival:
    """The fastest simulated swing below the smallest amplitude found to break the tissue.

    `swing` is None if even the smallest broke it. `failing_amplitude_deg` is None if it bore
    every swing that the driven joints have room for. It is `reliable` if every run up to the
    failure settled, and the largest that was survived had time to reach its peak.
    """

    swing: Swing | None
    failing_amplitude_deg: float | None
    reliable: bool
    tried: tuple[Swing, ...]
    """Smallest first."""


@dataclass(frozen=True)
class Alternative:
    """The figures of a `Survival` with one assumed input changed."""

    changed: str
    to: str
    fastest_speed_m_s: float | None
    failing_amplitude_deg: float | None


def search_survival(whip: TailWhip, tissue: SoftTissue) -> Survival:
    tried, low, high = _search(whip.jointed_by(tissue))
    largest = tried.get(low)
    up_to_failure = [swing for amplitude, swing in tried.items() if amplitude <= high]
    return Survival(
        swing=_fastest(tried, low),
        failing_amplitude_deg=math.degrees(high) if high < math.inf else None,
        reliable=all(swing and (swing.settled or surely_tears(swing)) for swing in up_to_failure)
        and (largest is None or look_ahead(largest).reliable),
        tried=tuple(swing for amplitude in sorted(tried) if (swing := tried[amplitude])),
    )


def search_alternatives(
    whip: TailWhip, tissue: SoftTissue, survival: Survival
) -> tuple[Alternative, ...]:
    """These many swings take one step each: the longest that gave the survivor within 1%."""
    halvings = whip.halvings
    if survival.swing and survival.swing.settled:
        whip = evolve(whip, step_s=survival.swing.trials[-2].step_s, halvings=0)

    def search(change: tuple[str, str, TailWhip]) -> Alternative:
        tried, low, high = _search(change[2])
        if high in tried and tried[high] is None:  # that step diverged, which is no tear
            tried, low, high = _search(evolve(change[2], halvings=halvings))
        fastest, failing = _fastest(tried, low), math.degrees(high) if high < math.inf else None
        return Alternative(*change[:2], fastest.peak_speed_m_s if fastest else None, failing)

    return tuple(on_threads(search, other_tissue_joints(whip, tissue)))


def _search(whip: TailWhip) -> tuple[dict[float, Swing | None], float, float]:
    """Every swing tried, by amplitude, and the amplitudes on each side of the first failure.

    Stress need not rise steadily with amplitude, so this climbs by rungs before it narrows the gap.
    A run that diverges counts as a failure.
    """
    from scipy.optimize import brentq

    assert whip.tissue is not None
    strength_MPa = whip.tissue.strength_Pa / 1e6
    # Loads under a drive that jumps are unbounded at any size.
    whip = whip.driven_by("calibrated") if whip.drive.jumps_s else whip
    widest = float(whip.tail.limit_rad[: whip.driven_joints].min())
    tried: dict[float, Swing | None] = {}

    def excess(log_amplitude: float) -> float:
        if (amplitude := math.exp(log_amplitude)) not in tried:
            tried[amplitude] = attempt(whip.swung_to(amplitude))
        swing = tried[amplitude]
        return math.log(max(swing.stress_MPa.max() / strength_MPa, 1e-30)) if swing else _DIVERGED

    rungs = [math.log(widest * rung / _RUNGS) for rung in range(1, _RUNGS + 1)]
    if (top := next((rung for rung in rungs if excess(rung) > 0), None)) is not None:
        lower: Sequence[float] = [rung for rung in rungs if rung < top][-1:]
        lower = lower or [top + math.log(_LEAST_OF_RANGE) * part / 4 for part in range(1, 5)]
        if (bottom := next((rung for rung in lower if excess(rung) <= 0), None)) is not None:
            brentq(excess, bottom, top, xtol=_TOLERANCE)
    high = min((a for a, swing in tried.items() if not swing or swing.tears), default=math.inf)
    return tried, max((amplitude for amplitude in tried if amplitude < high), default=0.0), high


def _fastest(tried: dict[float, Swing | None], low: float) -> Swing | None:
    survived = [swing for amplitude, swing in tried.items() if swing and amplitude <= low]
    return max(survived, key=lambda swing: swing.peak_speed_m_s, default=None)
