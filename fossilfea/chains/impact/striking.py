"""Swing a chain by its torques until it meets a target, and follow the blow in finer steps."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from fossilfea.base.errors import InputError, ResultWarning, SolveError
from fossilfea.base.records import evolve
from fossilfea.chains.dynamics.recording import ANGLE, MOMENT
from fossilfea.chains.impact.result import Impact
from fossilfea.chains.impact.run import Aim, Run
from fossilfea.chains.impact.target import Bending, Face, Target
from fossilfea.chains.model.chain import Chain
from fossilfea.chains.motion import Trial
from fossilfea.chains.simulation import reasons_unsettled

_SWING_SAMPLES, _SWING_STRIDE = 400, 8
_BLOW_SAMPLES, _BLOW_STRIDE = 80, 2
_HALVINGS = 6
_FINER_RECORDS, _MOST_MISSED = (4, 16), 0.02
_SEARCH_INTERVAL_S, _SEARCH_STRIDE, _LONGEST_SWING_S = 1e-3, 20, 10.0
_LONGEST_BLOW_SAMPLES = 200 * _BLOW_SAMPLES
# As shares of the swing's time: how long the record goes on after the blow, and the briefest blow.
_FOLLOW_THROUGH, _BRIEFEST_BLOW = 0.25, 1e-4
_PIECE_SAMPLES, _MOST_FOLLOW_THROUGHS = 2_000, 8


def strike(chain: Chain, aim: Aim, target: Target | Face, bending: Bending | None = None) -> Impact:
    """The steps are halved until the blow no longer depends on them. Warnings are not raised."""
    if any(hinge and hinge.drive for hinge in chain.hinges):
        raise InputError("A chain that strikes is moved by torques. Remove its drives.")
    face = Face.of(target, aim.point_m) if isinstance(target, Target) else target
    start = partial(Run, chain, aim, face, bending or Bending.rigid(len(face.points_m)))
    trials: list[Trial] = []
    swing_s = _time_to_turn(start(), _SEARCH_INTERVAL_S, _SEARCH_STRIDE, _LONGEST_SWING_S)
    for halving in range(_HALVINGS + 1):
        interval, stride = swing_s / _SWING_SAMPLES, _SWING_STRIDE << halving
        try:
            swing_s = _time_to_turn(start(), interval, stride, 2 * swing_s)
            impact = _strike_once(start(), target, swing_s, halving)
        except SolveError:
            if halving == _HALVINGS:
                raise
            trials.append(Trial(interval / stride, None, None))
            continue
        figures = {
            "impact speed": impact.impact_speed_m_s,
            "impulse": impact.impulse_N_s,
            "peak force": impact.peak_force_N,
            "joint moment": float(np.abs(impact.motion.joint_moment_N_m[:, impact.segment]).max()),
        }
        imbalance = max(
            impact.motion.energy.imbalance_percent, impact.imbalance_percent()["energy"]
        )
        trials.append(Trial(impact.motion.step_s, figures, imbalance))
        if not (reasons := reasons_unsettled(trials, math.inf)):
            break
    message = f"The strike may depend on the time step: {'; '.join(reasons)}. Do not rely on it."
    warnings = [ResultWarning("step-not-settled", message)] if reasons else []
    for finer in _FINER_RECORDS:
        if _missed(impact) > _MOST_MISSED:
            impact = _strike_once(start(), target, swing_s, halving, finer)
    if (missed := _missed(impact)) > _MOST_MISSED:
        message = (
            f"The moment on '{aim.segment}' peaks between the recorded instants, which miss "
            f"{missed:.0%} of it. Soften the joints' stops."
        )
        warnings.append(ResultWarning("peak-between-samples", message))
    motion = evolve(
        impact.motion, trials=tuple(trials), settled=not reasons, warnings=tuple(warnings)
    )
    return evolve(impact, motion=motion)


def _missed(impact: Impact) -> float:
    """The share of the peak joint moment that falls between the recorded instants."""
    motion, index = impact.motion, impact.segment
    peak = float(motion.peak_moment_N_m[index])
    return 1 - float(np.abs(motion.joint_moment_N_m[:, index]).max()) / peak if peak else 0.0


def _time_to_turn(run: Run, interval_s: float, stride: int, longest_s: float) -> float:
    aim, start, furthest = run.aim, None, 0.0
    while run.now_s < longest_s:
        angles = run.advance(_SWING_SAMPLES // 8, interval_s, stride)[0].links[:, run.link, ANGLE]
        start = angles[0] if start is None else start
        time, turned = run.pieces.pop()[0], angles - start
        if (furthest := max(furthest, turned.max())) >= aim.turn_rad:
            past = int(np.argmax(turned >= aim.turn_rad))
            return float(np.interp(aim.turn_rad, turned[past - 1 : past + 1], time[past - 1 :][:2]))
    raise InputError(
        f"In {longest_s:.3g} s '{aim.segment}' turns through only {math.degrees(furthest):.3g} of "
        f"the {math.degrees(aim.turn_rad):.3g} deg to the target. Check the torque, the damping "
        "and the joints' limits."
    )


def _strike_once(
    run: Run, target: Target | Face, swing_s: float, halving: int, finer: int = 1
) -> Impact:
    touch = finer * _SWING_SAMPLES
    swing_interval, swing_stride = swing_s / touch, max((_SWING_STRIDE << halving) // finer, 1)
    run.advance(touch, swing_interval, swing_stride)
    mass, rate = run.touch()
    if math.pi / rate < _BRIEFEST_BLOW * swing_s:
        raise InputError(
            f"The blow would last about {math.pi / rate:.1g} s, which is too brief for rigid "
            "segments to describe. Check the units of the target's stiffness and mass."
        )
    interval = min(math.pi / rate / _BLOW_SAMPLES, swing_interval)
    stride = max(_BLOW_STRIDE << halving, math.ceil(swing_stride * interval / swing_interval))
    release, batch = touch, _BLOW_SAMPLES // 4
    while (pressed := run.advance(batch, interval, stride)[1][1:] > 0).all():
        if (release := release + batch) > finer * _LONGEST_BLOW_SAMPLES:
            raise InputError(
                f"The target is still pressed after {run.now_s - swing_s:.3g} s, which is a push "
                "and no blow. Check the units of its stiffness, or raise its restitution."
            )
    release += 1 + int(pressed.argmin())
    # The contact still sets the step, in case it comes again.
    samples = math.ceil(_FOLLOW_THROUGH * swing_s / interval)
    for _ in range(_MOST_FOLLOW_THROUGHS):
        for done in range(0, samples, _PIECE_SAMPLES):
            run.advance(min(_PIECE_SAMPLES, samples - done), interval, stride)
            run.thin(max(int(swing_interval / interval), 1))
        moments = np.concatenate([out.links[:, run.link, MOMENT] for _, out, _ in run.pieces])
        if np.abs(moments).argmax() < len(moments) - 1:  # or else its peak is yet to come
            break
    return run.impact(target, interval / stride, touch, release, mass)
