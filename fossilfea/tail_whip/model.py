"""A tail with its joints, its drive and the air: all that one swing depends on."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, suggest
from fossilfea.base.records import Floats, evolve, set_fields
from fossilfea.chains.model.chain import Air, Chain, Segment
from fossilfea.chains.model.drives import Angles, Cosines, Drive
from fossilfea.chains.model.joints import Hinge, Stop
from fossilfea.materials.soft_tissue import SoftTissue
from fossilfea.tail_whip import published
from fossilfea.tail_whip.tail import Tail, apatosaurine_tail
from fossilfea.tail_whip.tissue_joints import tissue_hinge

# Fitted: the amplitude at which the surrogate tail, with every default, peaks at the paper's speed.
CALIBRATED_AMPLITUDE_DEG = 2.02
_LONGEST_TISSUE_STEP_S = 2e-3

DRIVES = {
    "calibrated": Cosines(
        [
            ((CALIBRATED_AMPLITUDE_DEG / 2, "deg"), "2 Hz", "0.25 s"),
            ((-CALIBRATED_AMPLITUDE_DEG, "deg"), "2 Hz", "0.25 s"),
        ]
    ),
    "literal": Cosines(
        [
            ((published.AMPLITUDE_DEG, "deg"), "1 Hz", "0.25 s"),
            ((-published.AMPLITUDE_DEG, "deg"), "2 Hz", "0.5 s"),
        ]
    ),
}
_DRIVE_SOURCES = {
    "calibrated": "a fit, not a reproduction: a smooth swing to one side and then the other, its "
    "shape and size chosen so that the default tail reaches the paper's speed",
    "literal": "published, as the text of Conti et al. 2022 reads; it does not give their speed",
}


@dataclass(frozen=True, eq=False, init=False, repr=False)
class TailWhip:
    """A tail on a fixed sacrum, swung from side to side by its first joints.

    Parameters
    ----------
    tail : Tail, optional
        The default is the shipped apatosaurine.
    drive : {"calibrated", "literal"}, Cosines or Angles
        The angle of each driven joint over time.
    amplitude : angle, optional
        Rescales the drive.
    driven_joints : int
        How many joints, from the first, follow the drive.
    stiffness, damping : moment per angle, and per angular speed
        Those of the first joint.
    size_exponent : float
        The other joints have them times (radius / first radius) to this power.
    stop_ratio : float
        One degree past its limit, a stop resists this many times as hard as the spring does at one
        degree.
    restitution : float
        Of a joint that strikes its stop.
    air : Air or None
        None leaves out drag.
    popper : bool
        Add three pieces of soft tissue at the tip.
    extra_base_swing : angle
        Frees the first joint to turn this much further, as if there were no sacrum.
    tissue_fraction : float
        The outer share of each cross-section that is soft tissue.
    tissue_length : float
        The length of tissue that a joint stretches, as a multiple of its vertebra's.
    tissue_damping : time
        The tissue's viscosity over its modulus.
    duration : time, optional
        How long the swing is followed. The default is 2 s, or up to 8 s if it peaks later.
    step : time
        The first time step that is tried.
    interval : time, optional
        The time between recorded instants. The default is 0.25 ms, or less if that misses a peak.
    halvings : int
        How often the step may be halved, until the answer settles.
    """

    tail: Tail
    drive: Drive
    drive_name: str
    drive_source: str
    driven_joints: int
    stiffness_N_m_rad: float
    damping_N_m_s_rad: float
    size_exponent: float
    stop_ratio: float
    restitution: float
    air: Air | None
    popper: bool
    extra_base_swing_rad: float
    tissue_fraction: float
    tissue_length: float
    tissue_damping_s: float
    duration_s: float
    step_s: float
    interval_s: float
    halvings: int
    may_run_longer: bool
    may_record_more: bool
    tissue: SoftTissue | None
    """What the joints are made of, or None if they are the paper's springs and stops."""

    def __init__(
        self,
        tail: Tail | None = None,
        *,
        drive: str | Drive = "calibrated",
        amplitude: units.Angle | None = None,
        driven_joints: int = published.DRIVEN_JOINTS,
        stiffness: units.AngularStiffness = published.STIFFNESS,
        damping: units.AngularDamping = published.DAMPING,
        size_exponent: float = 4.0,
        stop_ratio: float = 300.0,
        restitution: float = 0.5,
        air: Air | None = Air(),  # noqa: B008 (it is frozen)
        popper: bool = False,
        extra_base_swing: units.Angle = "0 deg",
        tissue_fraction: float = 0.5,
        tissue_length: float = 1.0,
        tissue_damping: units.Time = "3 ms",
        duration: units.Time | None = None,
        step: units.Time = "0.5 ms",
        interval: units.Time | None = None,
        halvings: int = 6,
    ) -> None:
        if not isinstance(tail, Tail | None):
            raise InputError('tail must be a Tail, such as read_tail("segments.csv").')
        tail = apatosaurine_tail() if tail is None else tail
        if not units.is_whole(driven_joints) or not 1 <= driven_joints <= len(tail):
            raise InputError(
                f"driven_joints must be a whole number from 1 to the tail's {len(tail)} joints, "
                f"not {driven_joints!r}."
            )
        if not isinstance(popper, bool | np.bool_):
            raise InputError(f"popper must be True or False, not {popper!r}.")
        named = not isinstance(drive, Cosines | Angles)
        if named and str(drive) not in DRIVES:
            raise InputError(f"There is no drive '{drive}'. {suggest(str(drive), DRIVES)}")
        set_fields(
            self,
            tail=tail,
            drive=DRIVES[str(drive)] if named else drive,
            drive_name=drive if named else "own",
            drive_source=_DRIVE_SOURCES[str(drive)] if named else "given by the user",
            driven_joints=int(driven_joints),
            stiffness_N_m_rad=units.positive(stiffness, units.ANGULAR_STIFFNESS, "stiffness"),
            damping_N_m_s_rad=units.positive(
                damping, units.ANGULAR_DAMPING, "damping", or_zero=True
            ),
            size_exponent=_up_to(size_exponent, 8, "size_exponent"),
            stop_ratio=_up_to(stop_ratio, 1e6, "stop_ratio"),
            restitution=_up_to(restitution, 1, "restitution"),
            air=air,
            popper=bool(popper),
            extra_base_swing_rad=units.positive(
                extra_base_swing, units.ANGLE, "extra_base_swing", or_zero=True
            ),
            tissue_fraction=_up_to(tissue_fraction, 1, "tissue_fraction"),
            tissue_length=_up_to(tissue_length, 100, "tissue_length"),
            tissue_damping_s=units.positive(tissue_damping, units.TIME, "tissue_damping"),
            tissue=None,
            duration_s=units.positive(
                "2 s" if duration is None else duration, units.TIME, "duration"
            ),
            step_s=units.positive(step, units.TIME, "step"),
            interval_s=units.positive(
                "0.25 ms" if interval is None else interval, units.TIME, "interval"
            ),
            may_run_longer=duration is None,
            may_record_more=interval is None,
            halvings=units.whole(halvings, "halvings", 0),
        )
        if duration is None:
            set_fields(self, duration_s=min(self.duration_s, self.drive.end_s))
        if not self.amplitude_rad:
            raise InputError("The drive never moves. Give it an amplitude above zero.")
        if amplitude is not None:
            resized = self.swung_to(units.positive(amplitude, units.ANGLE, "amplitude"))
            source = f"the shape of the {self.drive_name} drive, at an amplitude given by the user"
            set_fields(self, drive=resized.drive, drive_name="own", drive_source=source)

    @property
    def amplitude_rad(self) -> float:
        """The furthest that the drive turns each joint."""
        if isinstance(self.drive, Angles):
            return float(np.abs(self.drive.angle_rad).max())
        end = sum(duration for _, _, duration in self.drive.strokes)
        return float(np.abs(self.drive.at(np.linspace(0, end, 6001))[0]).max())

    def swung_to(self, amplitude_rad: float) -> TailWhip:
        """The same swing at another size."""
        return evolve(self, drive=self.drive.scaled(amplitude_rad / self.amplitude_rad))

    def driven_by(self, name: str) -> TailWhip:
        """The same tail under one of the named drives."""
        return evolve(self, drive=DRIVES[name], drive_name=name, drive_source=_DRIVE_SOURCES[name])

    def jointed_by(self, tissue: SoftTissue) -> TailWhip:
        """The same tail and drive, with this tissue in place of the springs and stops."""
        # With no stops to strike, the halving can start from a longer step.
        more = 2 if self.tissue is None and self.halvings >= 2 else 0
        step_s = min(self.step_s * 2**more, _LONGEST_TISSUE_STEP_S)
        return evolve(self, tissue=tissue, step_s=step_s, halvings=self.halvings + more)

    def chain(self) -> Chain:
        """The model that the engine runs. The tail swings level, so gravity does no work."""
        tail = self.tail
        bodies = [
            (f"caudal {index + 1}", *values)
            for index, values in enumerate(
                zip(tail.mass_kg, tail.length_m, tail.radius_m, tail.inertia_kg_m2, strict=True)
            )
        ]
        # Assumed: a popper is three cylinders of flesh, jointed like the tail but with no stops.
        piece = published.POPPER_PIECE_LENGTH_M
        for number, mass in enumerate(published.POPPER_MASSES_KG * self.popper, 1):
            radius = math.sqrt(mass / (published.DENSITY_KG_M3 * math.pi * piece))
            bodies.append((f"popper {number}", mass, piece, radius, None))
        segments = [
            Segment(
                name,
                (mass, "kg"),
                (length, "m"),
                radius=(radius, "m"),
                inertia=inertia and (inertia, "kg*m^2"),
                joint=self._hinge(index, radius, length),
            )
            for index, (name, mass, length, radius, inertia) in enumerate(bodies)
        ]
        return Chain(segments, air=self.air)

    def _hinge(self, index: int, radius_m: float, length_m: float) -> Hinge:
        tail = self.tail
        if index < self.driven_joints:
            extra = self.extra_base_swing_rad * (index == 0)
            return Hinge(drive=(self.swung_to(self.amplitude_rad + extra) if extra else self).drive)
        if self.tissue is not None:
            fraction = self.tissue_fraction if index < len(tail) else 1.0
            span_m = self.tissue_length * length_m
            return tissue_hinge(self.tissue, radius_m, fraction, span_m, self.tissue_damping_s)
        stiffness = self._by_size(self.stiffness_N_m_rad, tail.stiffness_N_m_rad, index, radius_m)
        damping = self._by_size(self.damping_N_m_s_rad, tail.damping_N_m_s_rad, index, radius_m)
        stop = None
        if index < len(tail):
            moment = self.stop_ratio * stiffness * math.radians(1)
            limit = tail.limit_rad[index]
            stop = Stop((limit, "rad"), moment=(moment, "N*m"), restitution=self.restitution)
        return Hinge(stiffness=(stiffness, "N*m/rad"), damping=(damping, "N*m*s/rad"), stop=stop)

    def _by_size(self, first: float, given: Floats | None, index: int, radius_m: float) -> float:
        """A table's own value, which a popper scales from its last."""
        row = 0 if given is None else min(index, len(given) - 1)
        size = (radius_m / self.tail.radius_m[row]) ** self.size_exponent
        return float(size * (first if given is None else given[row]))

    def __repr__(self) -> str:
        return (
            f"TailWhip({self.tail!r}, {self.driven_joints} joints driven to "
            f"{math.degrees(self.amplitude_rad):.3g} deg: {self.drive_source})"
        )


def _up_to(value: float, most: float, name: str) -> float:
    if not 0 < units.number(value, name) <= most:
        raise InputError(f"{name} must be above 0 and at most {most:g}, not {value}.")
    return float(value)
