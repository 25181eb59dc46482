"""What must hold at one instant of a gait, as CasADi expressions.

These are the engine's own laws, written from accelerations to forces, with the corners of the
contact law rounded so that they can be differentiated.
"""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import casadi as ca

from fossilfea.chains.dynamics.muscles import DROP, LEVEL, SHIFT, STEEPNESS, WIDTH
from fossilfea.chains.model.chain import Contact
from fossilfea.gait.animal import rules
from fossilfea.gait.animal.model import (
    GRAVITY_M_S2,
    Animal,
    Bone,
    Mass,
    carried_mass,
    halves,
)
from fossilfea.gait.planning.unknowns import Layout

# The rest of each muscle's range is left for the feedback that keeps the animal on its feet.
LEAST_EXCITATION, MOST_EXCITATION = 0.01, 0.9
# In hip heights: how far a swinging foot clears the ground, and how deep a planted one may sink.
_CLEARANCE, _SINKING = 0.015, 0.06
_LANDING_HEIGHT = 0.03  # in hip heights: within about this of the ground, a sinking foot is landing
_PLANTED_SPEED = 0.3  # in speeds at Froude number 1


@dataclass(frozen=True)
class Instant:
    """`zero` must vanish and `positive` must not be negative. Both are of order one."""

    zero: Any
    positive: Any
    effort: Any
    scuffing: Any  # the squared speeds of a foot that slides under load, and of one that lands


@dataclass(frozen=True)
class _Moving:
    """A segment's axes in the ground's: where its joint is, and how it moves."""

    angle: Any
    spin: Any
    alpha: Any
    at: Any
    velocity: Any
    acceleration: Any

    def to(self, local: Any, angle: Any = 0, spin: Any = 0, alpha: Any = 0) -> _Moving:
        arm = _turned(ca.DM(local), self.angle)
        across = ca.vertcat(-arm[1], arm[0])
        return _Moving(
            self.angle + angle,
            self.spin + spin,
            self.alpha + alpha,
            self.at + arm,
            self.velocity + self.spin * across,
            self.acceleration + self.alpha * across - self.spin**2 * arm,
        )


def instant(
    animal: Animal, layout: Layout, values: Any, rates: Any, rounding: Any, slip_factor: Any
) -> Instant:
    """The conditions on the unknowns and their rates of change, both in SI.

    Contact sets in over a depth of `rounding`; `slip_factor` widens the smoothing of friction.
    """
    pose, speed, acceleration = values[layout.pose], values[layout.speed], rates[layout.speed]
    weight, height = animal.weight_N, animal.hip_height_m
    trunk = _Moving(
        pose[1], speed[2], acceleration[2], ca.vertcat(0, pose[0]), speed[:2], acceleration[:2]
    )
    need = _inertial(trunk, carried_mass(animal))
    zero = [(rates[layout.pose] - speed[1:]) / layout.scale[layout.speed][1:]]
    positive, scuffing = [], 0
    effort = 0.1 * ca.sumsqr(acceleration[2:] * height / (10 * GRAVITY_M_S2))
    for side in range(2):
        leg, load = _leg(animal, layout, side, trunk, values, rates, (rounding, slip_factor))
        need += load
        zero.append(leg.zero)
        positive.append(leg.positive)
        effort += leg.effort
        scuffing += leg.scuffing
    zero.append(ca.vertcat(need[:2] / weight, _moment(need, trunk.at) / (0.2 * weight * height)))
    return Instant(ca.vertcat(*zero), ca.vertcat(*positive), effort, scuffing)


def _leg(
    animal: Animal,
    layout: Layout,
    side: int,
    trunk: _Moving,
    values: Any,
    rates: Any,
    smoothing: tuple[Any, Any],
) -> tuple[Instant, Any]:
    """One leg's conditions, and the load that it needs from the trunk."""
    joints = slice(2 + side * len(animal.leg), 2 + (side + 1) * len(animal.leg))
    angles = values[layout.pose][joints]
    spins, alphas = values[layout.speed][1:][joints], rates[layout.speed][1:][joints]
    forces = values[layout.muscles[side]]
    weight, height = animal.weight_N, animal.hip_height_m

    frames, joint = [trunk], 0.0
    for number, part in enumerate(animal.leg):
        frames.append(frames[-1].to([joint, 0], angles[number], spins[number], alphas[number]))
        joint = part.length_m
    lengths, arms, across_cut = _paths(animal, angles, forces)
    torques = -arms.T @ forces

    zero, positive, stresses, scuffing = [], [], {}, 0
    pushes = iter(ca.vertsplit(values[layout.contacts[side]], 2))
    need = ca.SX.zeros(3)
    for number, part in reversed(list(enumerate(animal.leg))):
        frame, upper_need = frames[number + 1], ca.SX.zeros(3)
        for contact in part.contacts:
            push = next(pushes)
            point, law, clear, scuffs = _contact(animal, contact, frame, push, *smoothing)
            zero.append(law / weight)
            positive.append(clear)
            scuffing += scuffs
            if part.bone and contact.centre_m[0] < part.length_m / 2:
                upper_need -= _load(point, push)
            else:
                need -= _load(point, push)
        if part.bone:
            upper, lower = halves(part)
            need += _inertial(frame, lower)
            axial = _turned(need[:2], -frame.angle)[0] - across_cut[number][0]
            bending = _moment(need, frame.to([part.length_m / 2, 0]).at) - across_cut[number][1]
            stresses[number] = ca.DM(_stress_factors(part.bone)) @ ca.vertcat(axial, bending)
            need += _inertial(frame, upper) + upper_need
        else:
            need += _inertial(frame, part.mass)
        passive = -part.damping_N_m_s_rad * spins[number]
        zero.append((_moment(need, frame.at) - torques[number] - passive) / (0.1 * weight * height))
        if number:
            positive.append(frame.at[1] / height - (0 if part.contacts else 4 * _CLEARANCE))

    if animal.flat_toes_rad is not None:
        load = ca.sum1(values[layout.contacts[side]][1::2]) / weight
        positive.append(_off_tiptoe(load, animal.flat_toes_rad - frames[-1].angle))

    raw = ca.vertcat(*(stresses[number] for number in animal.bones))
    stress, trend = layout.stresses[side], layout.trends[side]
    omega, size = 2 * math.pi * animal.filter_Hz, layout.scale[stress]
    zero.append((rates[stress] / omega - values[trend]) / size)
    zero.append((rates[trend] / omega + math.sqrt(2) * values[trend] + values[stress] - raw) / size)

    muscles = _muscles(animal, layout, side, values, rates, lengths, arms @ spins)
    twitch = 0.05 * math.sqrt(height / GRAVITY_M_S2)
    effort = muscles.effort + 0.01 * ca.sumsqr(rates[layout.contacts[side]] * twitch / weight)
    effort += (
        rules.LOADING_RATE * (ca.sum1(rates[layout.contacts[side]][1::2]) * twitch / weight) ** 2
    )
    zero, positive = ca.vertcat(*zero, muscles.zero), ca.vertcat(*positive, muscles.positive)
    return Instant(zero, positive, effort, scuffing), need


def _muscles(
    animal: Animal, layout: Layout, side: int, values: Any, rates: Any, lengths: Any, speeds: Any
) -> Instant:
    """Hill's law, and the bounds that activation dynamics set on an activation's rate."""
    forces, force_rates = values[layout.muscles[side]], rates[layout.muscles[side]]
    active, active_rates = values[layout.activations[side]], rates[layout.activations[side]]

    def each(name: str) -> Any:
        return ca.DM([getattr(muscle, name) for muscle in animal.muscles])

    stiffness, strength = each("tendon_stiffness_N_m"), each("strength_N")
    strain = (lengths - forces / stiffness - each("optimal_path_m")) / each("fibre_m")
    shortening = (force_rates / stiffness - speeds) / each("fastest_m_s")
    factor = ca.exp(-(strain**2) / WIDTH) * (
        LEVEL - DROP * ca.asinh(STEEPNESS * shortening - SHIFT)
    )
    positive = ca.vertcat(
        MOST_EXCITATION - active - each("activation_s") * active_rates,
        active + each("deactivation_s") * active_rates - LEAST_EXCITATION,
    )
    twitch = 0.05 * math.sqrt(animal.hip_height_m / GRAVITY_M_S2)
    shares = each("mass_kg") / sum(muscle.mass_kg for muscle in animal.muscles)
    changes = (active_rates**2 + (force_rates / strength) ** 2) * twitch**2
    return Instant(
        forces / strength - active * factor,
        positive,
        10 * ca.dot(shares, rules.FATIGUE * active**3 + changes),
        0,
    )


def _paths(animal: Animal, angles: Any, forces: Any) -> tuple[Any, Any, dict[int, Any]]:
    """The paths' lengths and their slopes, and the muscles' pull along and about each mid-shaft.

    Working in the segments' own axes keeps each muscle free of the joints that it does not cross.
    """

    def seen_from(target: int, segment: int, local: Any) -> Any:
        point = ca.SX(ca.DM(local))
        for step in range(segment, target, -1):
            point = _turned(point, angles[step - 1]) + _joint(animal, step)
        for step in range(segment + 1, target + 1):
            point = _turned(point - _joint(animal, step), -angles[step - 1])
        return point

    def tangent(frame: int, start: Any, end: Any, rise: float) -> tuple[Any, Any]:
        apart = seen_from(frame, *end) - seen_from(frame, *start)
        piece = ca.sqrt(ca.sumsqr(apart) - rise**2)
        return piece, (piece * apart + rise * ca.vertcat(-apart[1], apart[0])) / ca.sumsqr(apart)

    lengths, across_cut = [], defaultdict[int, Any](lambda: ca.SX.zeros(2))
    arms = ca.SX(len(animal.muscles), len(animal.leg))
    for row, muscle in enumerate(animal.muscles):
        length, before = 0, None
        for (start, end), (radius, next_radius) in zip(
            pairwise(muscle.path), pairwise(muscle.radii_m), strict=True
        ):
            rise = next_radius - radius
            piece, heading = tangent(start[0], start, end, rise)
            length += piece
            if radius:
                length -= radius * ca.atan2(_load(before, heading)[2], ca.dot(before, heading))
            before = tangent(end[0], start, end, rise)[1]
            for segment in range(start[0] + 1, end[0] + 1):
                line = _load(seen_from(segment, *end), tangent(segment, start, end, rise)[1])
                arms[row, segment - 1] = line[2] - next_radius
            for number in animal.bones:
                cut = (number + 1, animal.leg[number].length_m / 2)
                beyond = [(segment, local[0]) >= cut for segment, local in (start, end)]
                if beyond[0] != beyond[1]:
                    line = _load(seen_from(cut[0], *end), tangent(cut[0], start, end, rise)[1])
                    moment = _moment(line, ca.DM([cut[1], 0])) - next_radius
                    pull = forces[row] * ca.vertcat(line[0], moment)
                    across_cut[number] += pull if beyond[0] else -pull
        lengths.append(length)
    return ca.vertcat(*lengths), arms, across_cut


def _contact(
    animal: Animal, contact: Contact, frame: _Moving, push: Any, rounding: Any, slip_factor: Any
) -> tuple[Any, Any, Any, Any]:
    """The sphere's lowest point, how far `push` is from its law, its clearance and scuffing."""
    centre = frame.to(contact.centre_m)
    depth = contact.radius_m - centre.at[1]
    slip = centre.velocity[0] + centre.spin * contact.radius_m
    normal = contact.stiffness_N_m * _ramp(depth, rounding)
    normal *= _ramp(1 - contact.dissipation_s_m * centre.velocity[1], 0.05)
    grip = contact.friction * slip / ca.sqrt(slip**2 + (slip_factor * contact.slip_speed_m_s) ** 2)
    planted = ca.exp(-((slip / (slip_factor * _PLANTED_SPEED * animal.froude_speed_m_s)) ** 2))
    clear = (_CLEARANCE + _SINKING) * planted - _CLEARANCE - depth / animal.hip_height_m
    law = ca.vertcat(push[0] + grip * push[1], push[1] - normal)
    near = ca.exp(-_ramp(-depth / animal.hip_height_m, 0.005) / _LANDING_HEIGHT)
    sinking = _ramp(-centre.velocity[1] / animal.froude_speed_m_s, 0.02)
    sliding = (slip / animal.froude_speed_m_s) ** 2
    scuffs = ca.vertcat(push[1] / animal.weight_N * sliding, near * sinking**2)
    return ca.vertcat(centre.at[0], -depth), law, 10 * clear, scuffs


def _off_tiptoe(load: Any, tilt: Any) -> Any:
    """Positive if the toes are lightly loaded or nearly flat, with a margin for the engine."""
    light = 0.8 * rules.TIPTOE_LOAD - load
    flat = 0.8 * math.radians(rules.MOST_TIPTOE_DEG) - tilt
    return flat + _ramp(light - flat, 0.02)


def _stress_factors(bone: Bone) -> list[list[float]]:
    """The stress in the two extreme fibres, per unit of the upper half's push and moment."""
    axial, bending, _ = bone.section.stress_per_load(bone.section.hull_m)
    return [[bone.bow_m * edge - axial[0], edge] for edge in (bending.max(), bending.min())]


def _ramp(value: Any, width: Any) -> Any:
    """max(value, 0), rounded."""
    return width * ca.logsumexp(ca.vertcat(0, value / width))


def _joint(animal: Animal, segment: int) -> Any:
    return ca.DM([animal.leg[segment - 2].length_m if segment > 1 else 0.0, 0.0])


def _inertial(frame: _Moving, mass: Mass) -> Any:
    """The load that gives a body its motion against gravity."""
    centre = frame.to(mass.centre_m)
    force = mass.mass_kg * (centre.acceleration + ca.DM([0, GRAVITY_M_S2]))
    return _load(centre.at, force) + ca.vertcat(0, 0, mass.inertia_kg_m2 * frame.alpha)


def _load(point: Any, force: Any) -> Any:
    """A force, with its moment about the origin."""
    return ca.vertcat(force, point[0] * force[1] - point[1] * force[0])


def _moment(load: Any, point: Any) -> Any:
    return load[2] - point[0] * load[1] + point[1] * load[0]


def _turned(vector: Any, angle: Any) -> Any:
    cos, sin = ca.cos(angle), ca.sin(angle)
    return ca.vertcat(cos * vector[0] - sin * vector[1], sin * vector[0] + cos * vector[1])
