"""The largest eigenvalue of A x = μ K x, where K is positive definite and A need not be.

This is the generalised Davidson method, restarted with its best vectors and the last step
(Stathopoulos 2007). It takes one pass of the preconditioner a step, where a block method takes
several, and it can stop as soon as the eigenvalue is known to be too small to matter.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.runtime.progress import progress
from fossilfea.base.runtime.threads import Result, shared_out
from fossilfea.linalg.conjugate_gradients import Convergence, Operator

# The basis takes 24 bytes an unknown for each of its vectors, so a large model has a narrower one.
# Until the value passes the floor, it has only the best vector, the last step and the new one.
_WIDTH, _NARROW_WIDTH, _LEAST_WIDTH, _LARGE = 12, 6, 3, 500_000
_NUMBERS_AT_A_TIME = 50_000
# A shape with next to no share in the first guess needs some steps to show itself. It needs
# more where the preconditioner is weak, as in the bending of a thin wall, just as a solve does.
_FEWEST_STEPS, _MOST_STEPS, _DIGITS = 14, 500, 4
_TOLERANCE, _TOLERANCE_BELOW_FLOOR = 3e-3, 0.25
_EARLY, _DEPENDENT = 1e-4, 1e-16


@dataclass(frozen=True, eq=False)
class Eigenpair:
    value: float
    """Never above the true one."""
    vector: Floats
    converged: bool


def largest_eigenpair(
    operator: Operator,
    stiffness: Operator,
    precondition: Operator,
    forces: Floats,
    floor: float,
    trial: Convergence,
) -> Eigenpair:
    """From the answer to these `forces`, by `precondition`, which is nearly the inverse of K.

    Below `floor`, a value is found only roughly. `trial` is that of any solve with K.
    """
    shape, is_large, new = forces.shape, forces.size > _LARGE, precondition(forces).ravel()
    width = _NARROW_WIDTH if is_large else _WIDTH
    basis, pushed, applied = every = np.empty((3, width, forces.size))
    del forces
    fewest = max(_FEWEST_STEPS, round(_DIGITS * trial.iterations_for_each_digit))
    # A weak preconditioner also understates the residual.
    early, late = _EARLY * (fewest == _FEWEST_STEPS), _FEWEST_STEPS / fewest
    projected, count = np.empty((width, width)), 0
    best, value, converged = np.empty(0), 0.0, True
    with progress("Looking for buckling") as done:
        for step in range(1, _MOST_STEPS + 2 * fewest):
            basis[count], shares = new, _dots(pushed[:count], new)
            del new
            _subtract(basis[count], shares, basis[:count])
            _subtract(basis[count], _dots(pushed[:count], basis[count]), basis[:count])  # rounding
            pushed[count] = stiffness(basis[count].reshape(shape)).ravel()
            if not (energy := basis[count] @ pushed[count]) > _DEPENDENT * (shares @ shares):
                break  # the basis holds the answer already
            every[:2, count] *= 1 / np.sqrt(energy)
            applied[count] = operator(basis[count].reshape(shape)).ravel()
            row = _dots(basis[: count + 1], applied[count])
            projected[count, : count + 1] = projected[: count + 1, count] = row
            count += 1
            values, mixes = np.linalg.eigh(projected[:count, :count])
            last, best, value = np.append(best, 0), mixes[:, -1], float(values[-1])
            residual = np.zeros(basis.shape[1])
            _subtract(residual, -best, applied[:count])
            _subtract(residual, value * best, pushed[:count])
            new = precondition(residual.reshape(shape)).ravel()
            left = np.sqrt(abs(residual @ new))
            del residual
            allowed = max(_TOLERANCE * max(value, floor), _TOLERANCE_BELOW_FLOOR * (floor - value))
            allowed = min(allowed, max(value, floor))
            if left <= allowed * (late if step >= fewest else early):
                break
            done(step / (step + 2 * fewest))
            if count >= (_LEAST_WIDTH if is_large and value <= floor else width):
                kept = np.linalg.qr(np.column_stack([mixes[:, -(count // 3) :], last]))[0]
                _restart(every[:, :count], kept)
                within = kept.T @ projected[:count, :count] @ kept
                count, best = len(within), best @ kept
                projected[:count, :count] = within
        else:
            converged = bool(left <= allowed)
    return Eigenpair(value, (best @ basis[:count]).reshape(shape), converged)


def _in_parts(work: Callable[[slice], Result], size: int) -> list[Result]:
    """Parts that stay in the cache, shared among the threads."""
    starts = range(0, size, _NUMBERS_AT_A_TIME)
    return shared_out(work, ([slice(start, start + _NUMBERS_AT_A_TIME)] for start in starts))


def _dots(vectors: Floats, x: Floats) -> Floats:
    total: Floats = np.sum(_in_parts(lambda part: vectors[:, part] @ x[part], len(x)), axis=0)
    return total


def _subtract(x: Floats, amounts: Floats, vectors: Floats) -> None:
    _in_parts(lambda part: np.subtract(x[part], amounts @ vectors[:, part], x[part]).size, len(x))


def _restart(every: Floats, kept: Floats) -> None:
    def mix(part: slice) -> None:
        every[:, : kept.shape[1], part] = kept.T @ every[..., part]

    _in_parts(mix, every.shape[2])
