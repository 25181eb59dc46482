"""One steady stride of an animal, as the engine ran it, and everything that follows from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError, suggest
from fossilfea.base.histories.history import LoadHistory
from fossilfea.base.records import Floats, Mask, evolve
from fossilfea.beams.stress import BeamStress, beam_stress
from fossilfea.chains.motion import Motion
from fossilfea.gait.animal.model import Animal
from fossilfea.gait.animal.rules import LOADED, MOST_PEAK, MOST_SLIDE, MOST_TIPTOE_DEG, TIPTOE_LOAD
from fossilfea.gait.segment_loads import SegmentLoads, segment_loads
from fossilfea.gait.tracking.body import SIDES, Body, lower_half
from fossilfea.gait.tracking.loops import Effort


@dataclass(frozen=True, eq=False, repr=False)
class Gait:
    """The last stride of a replay. Loads and stresses are the right leg's; the left's repeat them.

    `drift` is how far the state at the start of the last few strides differs, in typical sizes.
    """

    body: Body
    motion: Motion
    effort: Effort
    drift: float

    @property
    def animal(self) -> Animal:
        return self.body.animal

    @property
    def time_s(self) -> Floats:
        return self.motion.time_s

    @property
    def cycle_time_s(self) -> float:
        return float(self.time_s[-1])

    @property
    def stride_length_m(self) -> float:
        forward = self.motion.joint_position_m[:, 0, 0]
        return float(forward[-1] - forward[0])

    @property
    def speed_m_s(self) -> float:
        return self.stride_length_m / self.cycle_time_s

    @property
    def froude(self) -> float:
        """v²/(gh), with h the standing hip height."""
        return (self.speed_m_s / self.animal.froude_speed_m_s) ** 2

    @property
    def ground_force_N(self) -> Floats:
        """Over time, then the right and the left foot, then forward and up."""
        forces = self.motion.contact_force_N
        return np.asarray(forces.reshape(len(forces), len(SIDES), -1, 2).sum(2))

    @property
    def on_ground(self) -> Mask:
        """Over time, whether the right and the left foot bear a real load."""
        return self.ground_force_N[..., 1] > LOADED * self.animal.weight_N

    @property
    def duty_factor(self) -> float:
        """The share of the stride for which a foot is on the ground."""
        return float(self.on_ground[1:].mean())

    @property
    def aerial_fraction(self) -> float:
        """The share of the stride for which neither foot is."""
        return float(1 - self.on_ground[1:].any(axis=1).mean())

    @property
    def peak_ground_force_weights(self) -> float:
        return float(self.ground_force_N[..., 1].max() / self.animal.weight_N)

    @property
    def peak_over_half_sine(self) -> float:
        """The peak ground force over that of a half-sine with the same duty factor."""
        return self.peak_ground_force_weights * 4 * self.duty_factor / np.pi

    @cached_property
    def slide_m(self) -> float:
        """How far the right foot slides while it bears load, each sphere counting by its share."""
        motion, slips = self.motion, []
        for index, segment in enumerate(motion.chain.segments):
            for sphere in segment.contacts:
                arm = complex(*sphere.centre_m) - complex(*segment.centre_m)
                above = (arm * np.exp(1j * motion.angle_rad[:, index])).imag - sphere.radius_m
                slips.append(motion.velocity_m_s[:, index, 0] - motion.spin_rad_s[:, index] * above)
        count, loaded = len(slips) // len(SIDES), self.on_ground[:, 0]
        if not loaded.any():
            return 0.0
        loads = motion.contact_force_N[loaded, :count, 1]
        speeds = np.average(np.abs(slips).T[loaded, :count], axis=1, weights=loads)
        return float(speeds.sum() * self.time_s[1])

    @property
    def tiptoe_deg(self) -> float:
        """How far the right toes point down from flat while they bear half its weight or more."""
        if (flat := self.animal.flat_toes_rad) is None:
            return 0.0
        toes = self.motion.chain.index(f"{SIDES[0]} {self.animal.leg[-1].name}")
        loaded = self.ground_force_N[:, 0, 1] > TIPTOE_LOAD * self.animal.weight_N
        return float(np.degrees(flat - self.motion.angle_rad[loaded, toes]).max(initial=0))

    @property
    def implausible(self) -> str | None:
        """Why no animal could move like this, or None."""
        faults = []
        if self.peak_over_half_sine > MOST_PEAK:
            faults.append(
                f"its peak ground force of {self.peak_ground_force_weights:.2g} body weights is "
                f"{self.peak_over_half_sine:.2f} times a half-sine's"
            )
        if self.slide_m > MOST_SLIDE * self.animal.hip_height_m:
            faults.append(f"a loaded foot slides {self.slide_m:.2g} m")
        if self.tiptoe_deg > MOST_TIPTOE_DEG:
            faults.append(f"it stands on the tips of its toes, {self.tiptoe_deg:.0f}° from flat")
        return ", and ".join(faults) or None

    @property
    def joint_angle_deg(self) -> dict[str, Floats]:
        """By the segment below each joint."""
        angles, index = np.degrees(self.motion.joint_angle_rad), self.motion.chain.index
        return {part.name: angles[:, index(f"{SIDES[0]} {part.name}")] for part in self.animal.leg}

    @property
    def muscle_force_N(self) -> dict[str, Floats]:
        return self._by_muscle(self.effort.tensions)

    @property
    def activation(self) -> dict[str, Floats]:
        return self._by_muscle(self.effort.activations)

    def section_load(self, bone: str) -> LoadHistory:
        """What the bone below mid-shaft exerts on the bone above, about the section's centroid.

        It is in the segment's axes, and counts every muscle, contact and inertia below the cut.

        Parameters
        ----------
        bone : str
            Its name, such as "femur".

        Returns
        -------
        LoadHistory
            Over the stride.
        """
        number = self._segment_of(bone)
        part, bow = self.animal.leg[number], self.animal.bones[number].bow_m
        held = self.motion.joint_load(lower_half(SIDES[0], part), frame=f"{SIDES[0]} {part.name}")
        return evolve(
            held,
            name=f"mid-shaft of the {bone}",
            body=part.name,
            frame=part.name,
            force_N=-held.force_N,
            moment_N_m=-held.moment_N_m,
        ).about(([part.length_m / 2, bow, 0], "m"))

    def stress(self, bone: str, *, filtered: bool = True) -> BeamStress:
        """The beam stress at mid-shaft.

        Parameters
        ----------
        bone : str
            Its name, such as "femur".
        filtered : bool
            Whether it passes through the filter to which limits apply.

        Returns
        -------
        BeamStress
            Over the stride.
        """
        return beam_stress(
            self.animal.bones[self._segment_of(bone)].section,
            self.section_load(bone),
            axis="+x",
            x_axis="-z",
            cutoff=(self.animal.filter_Hz, "Hz") if filtered else None,
            periodic=True,
        )

    def loads_on(self, bone: str) -> SegmentLoads:
        """Every load on the bone's segment over the stride, in the segment's axes.

        Parameters
        ----------
        bone : str
            Its name, such as "femur".

        Returns
        -------
        SegmentLoads
            The histories of its joints, muscles, contacts and inertia.
        """
        return segment_loads(self.body, self.motion, self.effort.pulls, self._segment_of(bone))

    @cached_property
    def peak_stress_MPa(self) -> Mapping[str, float]:
        """By bone, after the filter."""
        return {bone.name: self.stress(bone.name).peak_MPa for bone in self.animal.bones.values()}

    @cached_property
    def unfiltered_peak_stress_MPa(self) -> Mapping[str, float]:
        return {bone: self.stress(bone, filtered=False).peak_MPa for bone in self.peak_stress_MPa}

    def summary(self) -> dict[str, Any]:
        """The gait's speed, timing, peak stresses and ground forces.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        upward = self.ground_force_N[..., 1]
        return {
            "speed_m_s": self.speed_m_s,
            "froude": self.froude,
            "duty_factor": self.duty_factor,
            "aerial_fraction": self.aerial_fraction,
            "stride_length_m": self.stride_length_m,
            "cycle_time_s": self.cycle_time_s,
            "peak_stress_MPa": dict(self.peak_stress_MPa),
            "unfiltered_peak_stress_MPa": dict(self.unfiltered_peak_stress_MPa),
            "peak_ground_force_N": float(upward.max()),
            "mean_ground_force_N": float(upward[1:].sum(axis=1).mean()),
            "peak_ground_force_weights": self.peak_ground_force_weights,
            "peak_over_half_sine": self.peak_over_half_sine,
            "slide_m": self.slide_m,
            "tiptoe_deg": self.tiptoe_deg,
            "plausible": self.implausible is None,
        }

    def _by_muscle(self, columns: Floats) -> dict[str, Floats]:
        return {muscle.name: columns[:, n] for n, muscle in enumerate(self.animal.muscles)}

    def _segment_of(self, bone: str) -> int:
        numbers = {known.name: number for number, known in self.animal.bones.items()}
        if bone not in numbers:
            raise InputError(f"There is no bone '{bone}'. {suggest(str(bone), numbers)}")
        return numbers[bone]

    def __repr__(self) -> str:
        peaks = ", ".join(f"{bone} {peak:.0f}" for bone, peak in self.peak_stress_MPa.items())
        return f"Gait({self.speed_m_s:.2f} m/s, duty factor {self.duty_factor:.2f}; {peaks} MPa)"
