"""Conjugate gradients, and what it means to have converged."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.runtime.progress import progress
from fossilfea.linalg.vectors import advance, dots, norms, update_search

Operator = Callable[[Floats], Floats]

TOLERANCE = 1e-8
# Rounding in K u alone leaves a residual of nearly this share of |K| |u|.
ROUNDING = 1e-14
_FIRST_CHECK, _CHECK_EVERY = 10, 25


@dataclass(frozen=True)
class Convergence:
    """The recomputed residual and the most that it may be, both relative to the load."""

    iterations: int
    residual: float
    allowed: float

    @property
    def reached(self) -> bool:
        return self.residual <= self.allowed < 1e-2

    @property
    def iterations_for_each_digit(self) -> float:
        return self.iterations / max(-float(np.log10(self.residual + 1e-16)), 1.0)


def conjugate_gradients(
    stiffness: Operator,
    magnitudes: Operator,
    precondition: Operator,
    load: Floats,
    *,
    aim: float,
    most_iterations: int,
) -> tuple[Floats, list[Convergence]]:
    """Iterate until the residual is `aim` times the load, or as low as rounding allows.

    A wide `load` holds several side by side. They share each pass over the matrix, and no more.
    """
    u, search, residual = np.zeros_like(load), np.zeros_like(load), load.copy()
    size: Floats = norms(load)
    going = size != 0
    size = size + ~going  # no load at all has converged already
    alignment: Floats = np.inf * size
    floor: Floats = 0 * size
    iteration = 0

    def recomputed() -> tuple[Floats, Floats, Floats]:
        unbalanced = load - stiffness(u)
        return unbalanced, norms(unbalanced) / size, ROUNDING * norms(magnitudes(u)) / size

    with progress("Solving") as done, np.errstate(all="ignore"):
        while going.any() and iteration < most_iterations:
            iteration += 1
            z = precondition(residual)
            alignment, previous = dots(residual, z), alignment
            update_search(search, np.where(going, alignment / previous, 0), z)
            del z
            pushed = stiffness(search)
            curvature = dots(search, pushed)
            going &= (curvature > 0) & (alignment > 0)
            step = np.where(going, alignment / curvature, 0)
            left = advance(u, residual, step, search, pushed) / size
            del pushed
            done(float(np.log(np.max(left, where=going, initial=aim).clip(aim, 1)) / np.log(aim)))
            if iteration % _CHECK_EVERY == _FIRST_CHECK:
                floor = ROUNDING * norms(magnitudes(u)) / size
            if np.all(left <= np.maximum(aim, floor / 2), where=going):
                # The running residual drifts from the true one, and only the true one counts.
                residual, left, floor = recomputed()
                going &= left > np.maximum(aim, floor)
                alignment = np.inf * size
        if going.any() or not iteration:
            _, left, floor = recomputed()
    pairs = zip(np.ravel(left).tolist(), np.ravel(floor).tolist(), strict=True)
    return u, [Convergence(iteration, each, max(TOLERANCE, least)) for each, least in pairs]
