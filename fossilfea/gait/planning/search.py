"""The search for the fastest gait at each stress limit, by gait morphing.

Each seed finds a walk from nothing, and morphs it up through the limits. Then each limit starts
again from its neighbours' best. Each animal of the range is searched at a safety factor of two from
three starts, since any one may stall: the animal as written, its own walk, and the fastest of its
neighbours. A wave's attempts depend only on earlier waves, so the answer depends neither on the
number of cores nor on interruptions.
"""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, SolveError
from fossilfea.base.records import evolve
from fossilfea.base.runtime.calls import Call
from fossilfea.base.runtime.progress import progress
from fossilfea.base.runtime.worker_process import WorkerFailed, run_in_worker
from fossilfea.base.runtime.workers import open_workers
from fossilfea.base.units import Quantity
from fossilfea.gait.animal.cases import SAFE_MPA, cases_of
from fossilfea.gait.animal.model import Animal
from fossilfea.gait.planning.controls import Attempt, Controls, first_alike, read_controls
from fossilfea.gait.planning.unknowns import Step, layout_of

LIMITS = "50 75 100 150 200 400 800 MPa"
SEEDS = (1, 2, 3)

_LONGEST_ATTEMPT_S = 4 * 3600
_NEIGHBOUR = "its fastest neighbour"

# The animal, by its number (0 is the one as written, and the rest its range), and where to start.
Task = tuple[int, Attempt, Step | None]


def search_gaits(
    animal: Animal,
    save: str | os.PathLike[str],
    *,
    stress_limits: Quantity = LIMITS,
    speeds: Quantity | None = None,
    seeds: Sequence[int] = SEEDS,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Controls:
    """Search for an animal's fastest gaits, with a core for each seed.

    Parameters
    ----------
    animal : Animal
        As `read_animal` gives. If the limits include 100 MPa, its range is searched too.
    save : path-like
        The file that is written after each attempt. No attempt that is in it is made again.
    stress_limits : stress
        The greatest bone stresses allowed, each of which gets a gait.
    speeds : speed, optional
        Each of these gets a gait of least effort.
    seeds : sequence of int
        Each starts a search of its own.
    workers : int, optional
        The most local processes among which the work is shared.
    scheduler : str, optional
        The address of a Dask scheduler, to send the work to instead.

    Returns
    -------
    Controls
        For `gait_curve`.
    """
    limits, aims = limits_in_MPa(stress_limits), speeds_in_m_s(speeds)
    check_search(animal, seeds)
    if Path(save).exists():
        saved = read_controls(save, animal, missing_ok=True)
        if saved.animal.rules == 1:
            return _finished_under_first_rules(saved, limits, aims, seeds, save)
    else:
        cases = tuple((names, Controls(case, ())) for names, case in cases_of(animal))
        saved = Controls(animal, (), cases)
    found = [saved, *(case for _, case in saved.cases if SAFE_MPA in limits)]
    # A case may be the animal as written, or another case. They share one entry in the file.
    first = first_alike(each.animal for each in found)
    saved.write(save)
    total = len(seeds) * (1 + len(limits)) + 2 * (len(aims) + len(limits) - 1) + 4 * len(found) - 4
    passed = 0
    with open_workers(workers, scheduler) as pool, progress("Searching for gaits") as advance:
        for wave in _waves(found, limits, aims, seeds):
            new = [t for t in wave if _order(t[1]) not in map(_order, found[t[0]].attempts)]
            new = [task for task in new if first[task[0]] == task[0]]
            passed += len(wave) - len(new)
            calls = [Call(partial(_in_worker, found[n].animal, a, start)) for n, a, start in new]
            for index, attempt in pool.each(calls):
                if isinstance(attempt, WorkerFailed):
                    raise _stopped(attempt)
                number = new[index][0]
                attempts = tuple(sorted([*found[number].attempts, attempt], key=_order))
                for twin in (n for n in range(len(found)) if first[n] == number):
                    found[twin] = evolve(found[twin], attempts=attempts)
                found[number].write(save)
                advance(min((passed := passed + 1) / total, 1))
    for each in found:
        _pruned(each).write(save)
    controls = read_controls(save, animal)
    if not controls.walk:
        raise SolveError(
            f"No seed found a steady walk; with the first, {controls.attempts[0].failure}. Check "
            "that the feet can reach under the centre of mass, and that each joint has muscles on "
            f"both sides. Then search with other seeds, or with a new file in place of {save}."
        )
    return controls


def limits_in_MPa(stress_limits: Quantity) -> list[float]:
    """The limits in rising order, each once."""
    limits = units.array(stress_limits, units.STRESS, "stress_limits").ravel() / 1e6
    if not limits.size or limits.min() < 0.1:
        raise InputError(f'stress_limits must each be 0.1 MPa or more, like "{LIMITS}".')
    return sorted({float(f"{limit:.10g}") for limit in limits})


def speeds_in_m_s(speeds: Quantity | None) -> list[float]:
    """The set speeds in rising order, each once."""
    values = np.ravel([] if speeds is None else units.array(speeds, units.SPEED, "speeds"))
    if (values <= 0).any():
        raise InputError('speeds must each be above zero, like "2 4 m/s".')
    return sorted({float(f"{speed:.10g}") for speed in values})


def check_search(animal: Animal, seeds: Sequence[int]) -> None:
    """Raise if a search cannot start."""
    if not isinstance(animal, Animal):
        raise InputError("The animal must be one that read_animal returns.")
    cases_of(animal)
    listed = list(seeds) if isinstance(seeds, list | tuple | range) else []
    whole = all(type(seed) is int and seed >= 0 for seed in listed)
    if not listed or not whole or len(set(listed)) < len(listed):
        raise InputError(f"seeds must be a list of different whole numbers, like {list(SEEDS)}.")
    if importlib.util.find_spec("casadi") is None:
        raise InputError("A gait search needs CasADi. Install it: pip install casadi")


def _finished_under_first_rules(
    saved: Controls, limits: list[float], aims: list[float], seeds: Sequence[int], save: object
) -> Controls:
    tried = {(attempt.seed, attempt.limit_MPa) for attempt in saved.attempts}
    if aims or not tried.issuperset(product(seeds, limits)):
        raise InputError(
            f"{save} holds a search under the rules of format version 1, which can be replayed "
            "but not continued. Save this search to a new file."
        )
    return saved


def _waves(
    found: list[Controls], limits: list[float], aims: list[float], seeds: Sequence[int]
) -> Iterator[list[Task]]:
    """The caller brings `found` up to date between waves."""

    def seeded() -> Controls:
        return evolve(found[0], attempts=tuple(a for a in found[0].attempts if a.seed is not None))

    yield [(0, Attempt(seed, None, "nothing"), None) for seed in seeds]
    if walk := found[0].walk:
        yield [(0, Attempt(None, None, "the walk", aim_m_s=aim), walk.plan) for aim in aims]
    searched = []
    for limit in limits:
        if seeded().needs_no_search(limit):
            break
        searched.append(limit)
        below = [a for a in seeded().attempts if a.plan and (a.limit_MPa or 0) < limit]
        # A seed with no plan of its own goes on from another's.
        starts = {seed: [a for a in below if a.seed == seed] or below for seed in seeds}
        yield [(0, Attempt(s, limit, "below"), own[-1].plan) for s, own in starts.items() if own]
    yield [
        (0, Attempt(None, limit, f"the best at {other:g} MPa"), best.plan)
        for pair in pairwise(searched)
        for limit, other in (pair, pair[::-1])
        for best in seeded().within(other)[:1]
    ] + [
        (0, Attempt(None, limit, f"the gait at {aim:g} m/s"), steady.plan)
        for limit in searched[:1]
        for aim in aims[-1:]
        if (steady := found[0].steady(aim))
    ]
    cases, mirror = range(1, len(found) if walk else 0), layout_of(found[0].animal).mirror
    yield [
        (n, Attempt(None, SAFE_MPA, "the animal as written"), best.plan)
        for n in cases
        for best in found[0].within(SAFE_MPA)[:1]
        if np.array_equal(layout_of(found[n].animal).mirror, mirror)
    ]
    yield [(n, Attempt(seeds[0], None, "nothing"), None) for n in cases]
    yield [(n, Attempt(seeds[0], SAFE_MPA, "below"), w.plan) for n in cases if (w := found[n].walk)]
    yield [
        (n, Attempt(None, SAFE_MPA, _NEIGHBOUR), plan)
        for n in cases
        if (plan := _fastest_neighbour(found, n))
    ]


def _fastest_neighbour(found: list[Controls], number: int) -> Step | None:
    """The best plan so far among the cases that differ from this one in a single input."""
    names = [own for own, _ in found[0].cases]
    own, mirror = names[number - 1], layout_of(found[number].animal).mirror
    attempts = [
        attempt
        for other, case in zip(names, found[1:], strict=True)
        if sum(other[name] != own[name] for name in own) == 1
        and np.array_equal(layout_of(case.animal).mirror, mirror)
        for attempt in case.within(SAFE_MPA)
        if attempt.start != _NEIGHBOUR
    ]
    return max(attempts, key=lambda attempt: attempt.speed_m_s).plan if attempts else None


def _order(attempt: Attempt) -> tuple[float, float, float, str]:
    seed = np.inf if attempt.seed is None else attempt.seed
    return attempt.limit_MPa or 0, attempt.aim_m_s or 0, seed, attempt.start


def _in_worker(animal: Animal, attempt: Attempt, start: Step | None) -> Attempt:
    """A fresh process for each attempt, so that IPOPT carries nothing over from another."""
    try:
        return run_in_worker(_carry_out, animal, attempt, start, timeout_s=_LONGEST_ATTEMPT_S)
    except WorkerFailed as failure:
        raise _stopped(failure) from None


def _stopped(failure: WorkerFailed) -> SolveError:
    return SolveError(
        f"The optimiser {failure}. What was found so far is saved: run again to go on from "
        "there, and change the seeds if it stops again."
    )


def _carry_out(animal: Animal, attempt: Attempt, start: Step | None) -> Attempt:
    # The attempts fill the cores already, and CasADi's own BLAS reads these as it loads.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    from fossilfea.gait.planning.attempt import carry_out

    return carry_out(animal, attempt, start)


def _pruned(controls: Controls) -> Controls:
    """Only the first walk, the gaits at set speeds and the best for each limit keep their plans."""
    limits = {attempt.limit_MPa for attempt in controls.attempts if attempt.limit_MPa}
    needed = [controls.walk, *(best for limit in limits for best in controls.within(limit)[:1])]
    attempts = (a if a in needed or a.aim_m_s else evolve(a, plan=None) for a in controls.attempts)
    return evolve(controls, attempts=tuple(attempts))
