"""Simulate a chain, halving the step until the answer no longer depends on it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from itertools import pairwise
from numbers import Real

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, SolveError, warn_all
from fossilfea.base.records import Floats, evolve
from fossilfea.base.units import Quantity, show_percent
from fossilfea.chains.dynamics.integration import integrate
from fossilfea.chains.model.chain import Chain
from fossilfea.chains.motion import Motion, Trial, percent_apart

Watch = Callable[[Motion], Mapping[str, float]]

TOLERANCE_PERCENT = 1.0
# Two coarse steps can agree by chance. At second order, the halving before changes 4 times more.
_EARLIER_TOLERANCE_PERCENT = 4 * TOLERANCE_PERCENT
# Steps × segments in one run, which bounds the wait to minutes however many halvings are allowed.
_MOST_SEGMENT_STEPS = 1e9
_USUAL_INTERVAL_S = 1e-3
# Instants × segments, beyond which no more are recorded to catch a peak.
_MOST_RECORDED = 3e6


def simulate(
    chain: Chain,
    duration: Quantity,
    *,
    step: Quantity = "0.2 ms",
    interval: Quantity | None = None,
    halvings: int = 6,
    watch: Watch | None = None,
) -> Motion:
    """Follow a chain's motion.

    The run is repeated with the step halved, until the watched figures change by less than 1% and
    the energy balances within 1%. If they never do, the motion carries a warning; if it diverges,
    that is an error.

    Parameters
    ----------
    chain : Chain
        Its joints say how it starts.
    duration : time
        How long it is followed.
    step : time
        The first time step that is tried.
    interval : time, optional
        The time between recorded instants. The default is 1 ms, or less if that misses a peak.
    halvings : int
        How often the step may be halved, until the answer settles.
    watch : callable, optional
        `watch(motion)` gives the figures that must settle, by name. The default is the peak speed,
        joint force and joint moment.

    Returns
    -------
    Motion
        Angles, speeds and joint loads over time.

    Examples
    --------
    A rod of length L that falls from level reaches √(3g/L).

    >>> rod = ff.chains.Chain([ff.chains.Segment("rod", "1 kg", "1 m")], gravity="0 -9.81 m/s^2")
    >>> round(float(abs(simulate(rod, "0.6 s").spin_rad_s).max()), 2)
    5.42
    """
    if not isinstance(chain, Chain):
        raise InputError("simulate takes a Chain, like Chain([Segment(...), ...]).")
    motion = refine(
        chain,
        units.positive(duration, units.TIME, "duration"),
        units.positive(step, units.TIME, "step"),
        _USUAL_INTERVAL_S if interval is None else units.positive(interval, units.TIME, "interval"),
        halvings,
        watch or _peaks,
        may_record_more=interval is None,
    )
    warn_all(motion.warnings)
    return motion


def refine(
    chain: Chain,
    duration_s: float,
    step_s: float,
    interval_s: float,
    halvings: int,
    watch: Watch,
    *,
    may_record_more: bool = False,
) -> Motion:
    """`simulate` in SI. The motion carries its warnings, but they are not raised."""
    halvings = units.whole(halvings, "halvings", 0)
    shortest_step = duration_s * len(chain.segments) / _MOST_SEGMENT_STEPS
    if step_s < shortest_step:
        raise InputError(
            f"{duration_s:g} s at a step of {step_s:g} s would take {duration_s / step_s:.1g} "
            "steps. Check the units of the duration and the step."
        )
    drives = {hinge.drive for hinge in chain.hinges if hinge and hinge.drive}
    longest_step = min((drive.longest_step_s for drive in drives), default=math.inf)
    trials: list[Trial] = []
    most_samples = _parts(duration_s, interval_s)
    # A step longer than the interval is kept, and recorded every time.
    samples = min(most_samples, _parts(duration_s, step_s))
    stride = _parts(duration_s / samples, step_s)
    affordable = max(math.floor(math.log2(duration_s / (samples * stride) / shortest_step)), 0)
    for remaining in range(min(halvings, affordable), -1, -1):
        try:
            motion = integrate(chain, duration_s, samples, stride)
        except SolveError:
            if not remaining:
                raise
            trials.append(Trial(duration_s / (samples * stride), None, None))
        else:
            trials.append(
                Trial(motion.step_s, _watched(watch, motion), motion.energy.imbalance_percent)
            )
            if not reasons_unsettled(trials, longest_step):
                break
        samples, stride = (2 * samples, stride) if samples < most_samples else (samples, 2 * stride)
    reasons = reasons_unsettled(trials, longest_step)
    jumps = [time for drive in drives for time in drive.jumps_s if time <= duration_s]
    if reasons:
        warnings = [_unsettled(motion.step_s, reasons, may_halve=halvings < affordable)]
    else:
        warnings = _missed_peaks(motion, loads=not jumps)
        if warnings and may_record_more and 4 * samples * len(chain.segments) <= _MOST_RECORDED:
            # The watched figures missed that peak too, so they must settle again.
            again = duration_s, 4 * motion.step_s, duration_s / samples / 4, halvings
            return refine(chain, *again, watch, may_record_more=True)
    if jumps:
        warnings.append(_jump(min(jumps)))
    return evolve(motion, trials=tuple(trials), settled=not reasons, warnings=tuple(warnings))


def _watched(watch: Watch, motion: Motion) -> Mapping[str, float]:
    """With nothing to watch, any step would pass for settled."""
    figures = watch(motion) if callable(watch) else None
    if not (
        isinstance(figures, Mapping)
        and figures
        and all(isinstance(value, Real) for value in figures.values())
    ):
        raise InputError(
            "watch must be a function that returns one named number or more, like "
            'lambda motion: {"speed": motion.speed_m_s.max()}.'
        )
    return figures


def reasons_unsettled(trials: list[Trial], longest_step_s: float) -> list[str]:
    """Why the last trial cannot be trusted yet."""
    reasons = ["it is too long to follow the drive"] if trials[-1].step_s > longest_step_s else []
    if (imbalance := trials[-1].energy_imbalance_percent or 0) > TOLERANCE_PERCENT:
        reasons.append(f"the energy is out by {show_percent(imbalance)}")
    figures = [trial.figures for trial in reversed(trials[-3:])]
    checks = [("last halving", TOLERANCE_PERCENT), ("halving before", _EARLIER_TOLERANCE_PERCENT)]
    for (fine, coarse), (which, tolerance) in zip(pairwise(figures), checks, strict=False):
        if fine is None or coarse is None:
            return [*reasons, "a slightly coarser step diverged"]
        reasons += [
            f"the {which} moved the {name} from {coarse[name]:.4g} to {value:.4g}"
            for name, value in fine.items()
            if not percent_apart(value, coarse[name]) < tolerance
        ]
    return reasons if len(figures) == 3 else [*reasons, "it was not halved twice to check it"]


def _unsettled(step_s: float, reasons: list[str], *, may_halve: bool) -> ResultWarning:
    remedy = (
        "Allow more halvings" if may_halve else "A finer step takes too long, so shorten the run"
    )
    message = (
        f"The answer may depend on the time step of {step_s:.3g} s: {'; '.join(reasons)}. "
        f"Do not rely on it. {remedy}; if it still wanders, the motion is chaotic."
    )
    return ResultWarning("step-not-settled", message)


def _jump(time_s: float) -> ResultWarning:
    message = (
        f"The drive's speed jumps at {time_s:g} s, which takes an unbounded force. The motion "
        "includes that blow, but the joint loads leave it out, so their peaks are too low. "
        "For loads, use a drive whose strokes end at rest."
    )
    return ResultWarning("drive-jumps", message)


def _missed_peaks(motion: Motion, *, loads: bool) -> list[ResultWarning]:
    segments = motion.chain.segments
    checks = [("speed of", [motion.peak_speed_m_s], [motion.speed_m_s.max(axis=0)], 0.01)]
    if loads:
        # As forces, so that a moment of next to nothing beside a large force is let be.
        lengths = np.array([segment.length_m for segment in segments])
        force, moment = _recorded_peaks(motion)
        every_step = [motion.peak_force_N, motion.peak_moment_N_m / lengths]
        checks.append(("load on", every_step, [force, moment / lengths], 0.05))
    for what, every_step, recorded, tolerance in checks:
        scale = np.max(every_step, axis=0)
        share = np.subtract(every_step, recorded).max(axis=0) / (scale + 1e-6 * (scale.max() + 1))
        if share.max() > tolerance:
            message = (
                f"The {what} '{segments[share.argmax()].name}' peaks between the recorded "
                f"instants, which miss {share.max():.0%} of it. Record at a shorter interval."
            )
            return [ResultWarning("peak-between-samples", message)]
    return []


def _recorded_peaks(motion: Motion) -> tuple[Floats, Floats]:
    force = np.hypot(motion.joint_force_N[..., 0], motion.joint_force_N[..., 1])
    return force.max(axis=0), np.abs(motion.joint_moment_N_m).max(axis=0)


def _peaks(motion: Motion) -> dict[str, float]:
    force, moment = _recorded_peaks(motion)
    return {
        "peak speed": float(motion.speed_m_s.max()),
        "peak joint force": float(force.max()),
        "peak joint moment": float(moment.max()),
    }


def _parts(whole: float, longest: float) -> int:
    return max(math.ceil(whole / longest * (1 - 1e-12)), 1)
