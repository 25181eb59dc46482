"""One swing of the tail, checked against the time step, and the stress that it puts in tissue."""

from __future__ import annotations

import contextvars
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from fossilfea.base.errors import ResultWarning, SolveError, about
from fossilfea.base.records import Floats, Ints, evolve, read_only
from fossilfea.base.runtime.threads import thread_count
from fossilfea.base.units import show_number
from fossilfea.chains.motion import Motion, Trial
from fossilfea.chains.simulation import TOLERANCE_PERCENT, refine
from fossilfea.materials.soft_tissue import SoftTissue, as_tissue
from fossilfea.tail_whip import measures
from fossilfea.tail_whip.model import TailWhip

Item = TypeVar("Item")
Found = TypeVar("Found")

SPEED, STRESS = "peak speed", "peak tissue stress"
_ROUGH_IMBALANCE_PERCENT = 5
_LATE, _MOST_DOUBLINGS, _LONGEST_S = 0.8, 2, 8.0


@dataclass(frozen=True)
class Failure:
    """The first joint to fail, numbered as the vertebra behind it."""

    joint: int
    time_s: float
    tip_speed_m_s: float


@dataclass(frozen=True, eq=False, repr=False)
class Swing:
    """The figures of one swing. The speed is that of the last vertebra's centre."""

    whip: TailWhip
    # Over time.
    time_s: Floats
    speed_m_s: Floats
    worst_stress_MPa: Floats
    worst_joint: Ints
    # The peak at each joint, the popper's included.
    tension_N: Floats
    moment_N_m: Floats
    tension_stress_MPa: Floats
    stress_MPa: Floats
    past_limit_deg: Floats

    centre_of_mass_speed_m_s: float
    popper_speed_m_s: float | None
    trials: tuple[Trial, ...]
    step_halving_change_percent: float | None
    settled: bool
    warnings: tuple[ResultWarning, ...]

    @property
    def peak_speed_m_s(self) -> float:
        return float(self.speed_m_s.max())

    @property
    def peak_time_s(self) -> float:
        return float(self.time_s[self.speed_m_s.argmax()])

    @property
    def reliable(self) -> bool:
        """Whether the step settled, and the recording holds the peak."""
        missed = {"run-too-short", "peak-between-samples"}
        return self.settled and all(warning.code not in missed for warning in self.warnings)

    @property
    def tears(self) -> bool:
        """Whether the tissue of its joints does. It then goes on as though that could not."""
        tissue = self.whip.tissue
        return tissue is not None and bool(self.stress_MPa.max() > tissue.strength_Pa / 1e6)

    def jointed_by(self, tissue: SoftTissue | str) -> Swing:
        """The swing under the same drive, with joints that resist as this tissue would.

        Parameters
        ----------
        tissue : SoftTissue or str
            The tissue, or the name of a shipped one.

        Returns
        -------
        Swing
            Its `stress_MPa` is that tissue's. It is simulated when it is first asked for.
        """
        if (tissue := as_tissue(tissue)) == self.whip.tissue:
            return self
        if tissue not in self._jointed:
            with about(f"joints of {tissue.name}"):
                self._jointed[tissue] = past_its_peak(self.whip.jointed_by(tissue), swing_once)
        return self._jointed[tissue]

    def safety_factor(self, tissue: SoftTissue | str, *, bending: bool = True) -> Floats:
        """A tissue's strength over its peak stress, in the swing that is jointed by it.

        Parameters
        ----------
        tissue : SoftTissue or str
            The tissue, or the name of a shipped one.
        bending : bool
            Whether stress from bending counts, as well as that from tension.

        Returns
        -------
        ndarray
            A factor for each joint.
        """
        own = self.jointed_by(tissue)
        stress = own.stress_MPa if bending else own.tension_stress_MPa
        return as_tissue(tissue).strength_Pa / 1e6 / np.maximum(stress, 1e-12)

    def first_failure(self, tissue: SoftTissue | str) -> Failure | None:
        """Where and when the tissue first gives way.

        Parameters
        ----------
        tissue : SoftTissue or str
            The tissue, or the name of a shipped one.

        Returns
        -------
        Failure or None
            Its `joint`, `time_s` and `tip_speed_m_s`, or None if it holds.
        """
        own = self.jointed_by(tissue)
        failed = own.worst_stress_MPa > as_tissue(tissue).strength_Pa / 1e6
        if not failed.any():
            return None
        when = failed.argmax()
        return Failure(
            int(own.worst_joint[when]), float(own.time_s[when]), float(own.speed_m_s[when])
        )

    @cached_property
    def _jointed(self) -> dict[SoftTissue, Swing]:
        return {}


def run_motion(whip: TailWhip) -> Motion:
    """Halve the step until the peak speed and the peak stress have both settled."""

    def watch(motion: Motion) -> dict[str, float]:
        figures = {
            SPEED: float(measures.tip_speed(whip, motion).max()),
            STRESS: float(measures.stresses_MPa(whip, motion)[1].max()),
        }
        if whip.popper:
            figures["popper's peak speed"] = float(motion.speed_m_s[:, -1].max())
        return figures

    timing = whip.duration_s, whip.step_s, whip.interval_s, whip.halvings
    return refine(whip.chain(), *timing, watch, may_record_more=whip.may_record_more)


def measure(whip: TailWhip, motion: Motion) -> Swing:
    """Reduce a motion, which is large, to its figures."""
    tension_stress, stress = measures.stresses_MPa(whip, motion)
    speed, past_limit = measures.tip_speed(whip, motion), measures.past_limit_deg(whip, motion)
    masses = np.array([segment.mass_kg for segment in motion.chain.segments])
    centre_velocity = masses @ motion.velocity_m_s / masses.sum()
    return Swing(
        whip=whip,
        time_s=motion.time_s,
        speed_m_s=read_only(speed),
        worst_stress_MPa=read_only(stress.max(axis=1)),
        worst_joint=read_only(stress.argmax(axis=1) + 1),
        tension_N=read_only(np.maximum(motion.tension_N.max(axis=0), 0)),
        moment_N_m=read_only(np.abs(motion.joint_moment_N_m).max(axis=0)),
        tension_stress_MPa=read_only(tension_stress.max(axis=0)),
        stress_MPa=read_only(stress.max(axis=0)),
        past_limit_deg=read_only(past_limit),
        centre_of_mass_speed_m_s=float(np.linalg.norm(centre_velocity, axis=1).max()),
        popper_speed_m_s=float(motion.speed_m_s[:, -1].max()) if whip.popper else None,
        trials=motion.trials,
        step_halving_change_percent=motion.change_percent(SPEED),
        settled=motion.settled,
        warnings=(
            *motion.warnings,
            *measures.disarticulation(past_limit),
            *measures.cut_short(speed, whip),
        ),
    )


def past_its_peak(whip: TailWhip, swung: Callable[[TailWhip], Swing]) -> Swing:
    """A swing of the default duration is followed for longer, while its peak is yet to come."""

    def checked(whip: TailWhip) -> Swing:
        swing = swung(whip)
        return swing if swing.tears else look_ahead(swing)

    swing = checked(whip)
    while whip.may_run_longer and not swing.tears and _is_cut_short(swing):
        longer_s = min(2 * swing.whip.duration_s, whip.drive.end_s, _LONGEST_S)
        if longer_s <= swing.whip.duration_s:
            break
        try:
            longer = checked(evolve(whip, duration_s=longer_s))
        except SolveError:
            break
        if not (longer.settled or longer.tears):
            break
        swing = longer
    return swing


def _is_cut_short(swing: Swing) -> bool:
    return any(warning.code == "run-too-short" for warning in swing.warnings)


def look_ahead(swing: Swing) -> Swing:
    """Run on for as long again, and warn if the tail then does more.

    A whip has several peaks with lulls between, so a quiet end does not show that it is over.
    """
    whip = swing.whip
    longer_s = min(2 * whip.duration_s, whip.drive.end_s)
    if not swing.settled or _is_cut_short(swing):
        return swing
    try:
        motion = run_motion(
            evolve(whip, duration_s=longer_s, step_s=swing.trials[-2].step_s, halvings=0)
        )
    except SolveError:
        return swing
    within = motion.time_s <= whip.duration_s
    later = [
        f"the {name} reaches {show_number(values.max(), 3)} {unit} at "
        f"{motion.time_s[values.argmax()]:.3g} s"
        for name, unit, values in (
            ("speed", "m/s", measures.tip_speed(whip, motion)),
            ("tissue stress", "MPa", measures.stresses_MPa(whip, motion)[1].max(axis=1)),
        )
        if values.max() > values[within].max() * (1 + TOLERANCE_PERCENT / 100)
    ]
    if not later:
        return swing
    message = (
        f"The run ends at {whip.duration_s:g} s, before the swing is over: left to go on, "
        f"{' and '.join(later)}. These peaks are too low. Give a longer duration."
    )
    return evolve(swing, warnings=(*swing.warnings, ResultWarning("run-too-short", message)))


def swing_once(whip: TailWhip) -> Swing:
    """A wave is slow to run down soft tissue, so it is followed for longer while that is needed."""
    swing = _settled_or_torn(whip)
    for _ in range(_MOST_DOUBLINGS):
        if not _may_yet_tear(swing) or whip.duration_s >= whip.drive.end_s:
            break
        whip = evolve(whip, duration_s=min(2 * whip.duration_s, whip.drive.end_s))
        swing = _settled_or_torn(whip)
    return swing


def _may_yet_tear(swing: Swing) -> bool:
    if (tissue := swing.whip.tissue) is None or swing.tears:
        return False
    stress, late = swing.worst_stress_MPa, _LATE * len(swing.time_s)
    is_near = stress.max() > tissue.strength_Pa / 2e6
    return bool(stress.argmax() > late or (is_near and swing.speed_m_s.argmax() > late))


def _settled_or_torn(whip: TailWhip) -> Swing:
    """A torn tail flails and may never settle, so its step is halved only until it surely tears."""
    for halvings in range(2, whip.halvings, 2) if whip.tissue else ():
        with suppress(SolveError):
            swing = measure(whip, run_motion(evolve(whip, halvings=halvings)))
            if swing.settled or surely_tears(swing):
                return swing
    return measure(whip, run_motion(whip))


def surely_tears(swing: Swing) -> bool:
    """At its last two steps, of which the finer keeps its energy."""
    tissue, trials = swing.whip.tissue, swing.trials[-2:]
    return (
        tissue is not None
        and len(trials) == 2
        and all(t.figures and t.figures[STRESS] > tissue.strength_Pa / 1e6 for t in trials)
        and (trials[-1].energy_imbalance_percent or 0) < _ROUGH_IMBALANCE_PERCENT
    )


def attempt(whip: TailWhip) -> Swing | None:
    """None if it diverges."""
    try:
        return swing_once(whip)
    except SolveError:
        return None


def swing_all(whips: Sequence[TailWhip]) -> list[Swing | None]:
    return on_threads(attempt, whips)


def on_threads(work: Callable[[Item], Found], items: Iterable[Item]) -> list[Found]:
    pool = ThreadPoolExecutor(thread_count())
    try:
        # The context holds the progress display, which the threads must share.
        runs = [pool.submit(contextvars.copy_context().run, work, item) for item in items]
        return [run.result() for run in runs]
    finally:
        pool.shutdown(cancel_futures=True)
