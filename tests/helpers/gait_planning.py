"""Calls for a worker process, since CasADi cannot share one with the OpenSim of other tests."""

from unittest.mock import patch

import numpy as np
from bipeds import check_once, shipped_controls

from fossilfea.base.errors import SolveError
from fossilfea.base.records import evolve


def morphed(limit_Pa):
    """The peak stress and the speed of the human's fastest gait, under a limit, then with none."""
    from fossilfea.gait.planning.attempt import _RACE
    from fossilfea.gait.planning.collocation import Collocation

    controls = shipped_controls("human")
    problem, start = Collocation(controls.animal), controls.within(100)[0]
    limited, free = (
        problem.solve(start.plan, _RACE[0], np.full(2, limit)).values
        for limit in (limit_Pa, np.inf)
    )
    peak_Pa = max(abs(limited[:, leg]).max() for leg in problem.layout.stresses)
    return peak_Pa, *(values[:, problem.layout.speed.start].mean() for values in (limited, free))


def refused_twice():
    """An attempt whose first plan falls and whose second lands on a stilt, and its stages."""
    from fossilfea.gait.planning import attempt

    controls, stages = shipped_controls("human"), []
    run = controls.within(100)[0]

    def solve(_, guess, stage, *aims):
        stages.append(stage)
        return run.plan

    def check(body, plan):
        if len(stages) < 3:
            raise SolveError("it falls in stride 2")
        checked = check_once(body, plan)
        if len(stages) == 3:
            motion = checked.gait.motion
            harder = evolve(motion, contact_force_N=2 * motion.contact_force_N)
            return evolve(checked, gait=evolve(checked.gait, motion=harder))
        return checked

    with patch.object(attempt.Collocation, "solve", solve), patch.object(attempt, "check", check):
        found = attempt.carry_out(controls.animal, attempt.Attempt(1, 100.0, "below"), run.plan)
    return found, [(stage.effort_weight, stage.most_force) for stage in stages]


def steepest_toes(bound_deg):
    """How far loaded toes point down in Tyrannosaurus's run, and in one planned under a bound."""
    from fossilfea.gait.planning.attempt import _RACE
    from fossilfea.gait.planning.collocation import Collocation

    controls = shipped_controls()
    with patch("fossilfea.gait.animal.rules.MOST_TIPTOE_DEG", bound_deg):
        problem = Collocation(controls.animal)
    free, layout, tilts = controls.within(100)[0].plan, problem.layout, []
    for plan in free, problem.solve(free, _RACE[0], np.full(3, np.inf)):
        rows = np.vstack([plan.values, plan.values[:, layout.mirror]])
        loaded = rows[:, layout.contacts[0]][:, 1::2].sum(axis=1) > controls.animal.weight_N / 2
        tilts.append(-np.degrees(rows[loaded, 1:6].sum(axis=1)).min())
    return tilts


def never_solved():
    """An attempt whose plans all break their equations and fall, and how many were made."""
    from fossilfea.gait.planning import attempt

    human, stages = shipped_controls("human"), []

    def solve(problem, guess, stage, *aims):
        problem.violation = 0.3
        stages.append(stage)
        return guess

    falls = patch.object(attempt, "check", side_effect=SolveError("it falls in stride 2"))
    with patch.object(attempt.Collocation, "solve", solve), falls:
        start = attempt.Attempt(1, 100.0, "below")
        return attempt.carry_out(human.animal, start, human.walk.plan), len(stages)


def violation_from_a_wild_start():
    from fossilfea.gait.planning.attempt import _RACE
    from fossilfea.gait.planning.collocation import Collocation
    from fossilfea.gait.planning.unknowns import Step

    human = shipped_controls("human")
    problem = Collocation(human.animal)
    problem.solve(Step(1e200 * human.walk.plan.values, 0.5), _RACE[0], np.full(2, 1e8))
    return problem.violation
