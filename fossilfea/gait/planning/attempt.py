"""One optimisation, from a start to a plan that the engine accepts. It runs in a worker process."""

from __future__ import annotations

import math
import time

import numpy as np

from fossilfea.base.errors import SolveError
from fossilfea.base.records import evolve
from fossilfea.base.units import show_number
from fossilfea.gait.animal.model import Animal
from fossilfea.gait.animal.rules import MOST_PEAK
from fossilfea.gait.planning.collocation import Collocation, Stage
from fossilfea.gait.planning.controls import Attempt, as_stored
from fossilfea.gait.planning.guesses import shaken, swinging_legs
from fossilfea.gait.planning.unknowns import Step
from fossilfea.gait.tracking.body import body_of
from fossilfea.gait.tracking.replay import check

_WALKING_FROUDE = 0.25
# A set speed takes the least effort. Where speed is the aim, effort only keeps the forces smooth.
# A coarse plan's footfalls cling to its instants, so a finer one on soft ground sets them free.
_STEADY = (
    Stage(8, 0.006, 3.0, 1.0, 0.1, 120),
    Stage(16, 0.004, 2.0, 1.0, 0.03, 60),
    Stage(20, 0.001, 1.0, 1.0, 0.01, 150),
)
_RACE = (Stage(14, 0.004, 2.0, 0.01, 0.01, 150), Stage(20, 0.001, 1.0, 0.01, 0.001, 150))
# The engine's stress is a little above the plan's, so the plan aims under the limit.
_MARGIN, _CORRECTIONS = 0.995, 5
_CALMING, _UNDER_THE_PEAK = 4, 0.9
# A plan that still breaks its equations by this much on a second try is not worth a third.
_HOPELESS = 0.02


def carry_out(animal: Animal, attempt: Attempt, start: Step | None) -> Attempt:
    """`attempt` with its outcome, and the CPU time of this whole process."""
    attempt = _optimised(animal, attempt, start)
    return evolve(attempt, cpu_s=round(time.process_time(), 1))


def _optimised(animal: Animal, attempt: Attempt, start: Step | None) -> Attempt:
    problem, body = Collocation(animal), body_of(animal)
    steady_speed = attempt.aim_m_s or math.sqrt(_WALKING_FROUDE) * animal.froude_speed_m_s
    limit = attempt.limit_MPa or math.inf
    (*coarser, fine), speed = (_RACE, None) if attempt.limit_MPa else (_STEADY, steady_speed)
    aims_Pa = np.full(len(animal.bones), _MARGIN**3 * limit * 1e6)
    plan = start or swinging_legs(animal, steady_speed, attempt.seed or 0)
    if start and attempt.seed is not None:
        plan = shaken(plan, problem.layout, [attempt.seed, round(1e3 * (speed or limit))])
    for coarse in coarser:
        plan = problem.solve(plan, coarse, aims_Pa, speed)
    for correction in range(1 + _CORRECTIONS):
        plan = as_stored(problem.solve(plan, fine, aims_Pa, speed), problem.layout)
        if correction and problem.violation > _HOPELESS:
            return evolve(attempt, failure="no step was found that its muscles can drive")
        try:
            checked = check(body, plan)
        except SolveError as error:
            # A plan of less effort leaves the feedback more to work with.
            failure, fine = str(error), evolve(fine, effort_weight=_CALMING * fine.effort_weight)
            attempt = evolve(attempt, calmed=True)
            continue
        peaks = np.array(list(checked.highest_stress_MPa.values()))
        if peaks.max() > limit:
            aims_Pa *= np.minimum(_MARGIN * limit / peaks, 1)
        if fault := checked.gait.implausible:
            failure, excess = fault, checked.gait.peak_over_half_sine / MOST_PEAK
            if excess > 1:
                most_force = _UNDER_THE_PEAK * checked.gait.peak_ground_force_weights / excess
                fine = evolve(fine, most_force=most_force, gentleness=max(1, 3 * fine.gentleness))
            else:
                fine = evolve(fine, effort_weight=_CALMING * fine.effort_weight)
                attempt = evolve(attempt, calmed=True)
            continue
        if attempt.is_walk and checked.gait.aerial_fraction:
            return evolve(attempt, failure="it leaves the ground, so it is no walk")
        if peaks.max() <= limit:
            found = {"speed_m_s": checked.gait.speed_m_s, "stress_MPa": float(peaks.max())}
            return evolve(attempt, plan=plan, **found)
        failure = f"its stress reaches {show_number(peaks.max())} MPa"
        if peaks.max() > 1.25 * limit:
            break
    return evolve(attempt, failure=failure)
