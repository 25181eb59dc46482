"""Sums and updates of long vectors, single or wide, each in one threaded pass.

BLAS would do, but its threads spin on the cores that the sweeps need.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.base.runtime.kernels import kernel
from fossilfea.base.runtime.threads import even_bounds, run_ranges
from fossilfea.linalg.simd import at, no_terms, put, summed

_LEAST_NUMBERS_FOR_A_THREAD = 150_000


def dots(a: Floats, b: Floats) -> Floats:
    """A number for each load."""
    return _total(run_ranges(partial(_dot, a, b), _bounds(a)))


def norms(a: Floats) -> Floats:
    return np.sqrt(dots(a, a))


def update_search(search: Floats, kept: Floats, towards: Floats) -> None:
    """search = kept * search + towards."""
    run_ranges(partial(_update_search, search, _as_row(kept, search), towards), _bounds(search))


def advance(u: Floats, residual: Floats, step: Floats, search: Floats, pushed: Floats) -> Floats:
    """u += step * search and residual -= step * pushed. It returns the residual's norms."""
    work = partial(_advance, u, residual, _as_row(step, u), search, pushed)
    return np.sqrt(_total(run_ranges(work, _bounds(u))))


def reordered(x: Floats, rows: Ints) -> Floats:
    """x[rows], for rows that are known to be there."""
    out = np.empty((len(rows), *x.shape[1:]), x.dtype)
    run_ranges(lambda a, b: np.take(x, rows[a:b], 0, out[a:b], "clip"), _bounds(out))
    return out


def _bounds(x: Floats) -> list[int]:
    return even_bounds(len(x), _LEAST_NUMBERS_FOR_A_THREAD // x[0].size)


def _as_row(factors: Floats, like: Floats) -> Floats:
    return np.full_like(like[:1], factors)


def _total(parts: list[Floats]) -> Floats:
    total: Floats = sum(parts[1:], parts[0])[0].sum(0)
    return total


@kernel
def _dot(a: Floats, b: Floats, start: int, stop: int) -> Floats:
    total, out = summed(no_terms(a)), np.empty((1, *a.shape[1:]))
    for i in range(start, stop):
        total += at(a, i) * at(b, i)
    put(out, 0, total)
    return out


@kernel
def _update_search(search: Floats, kept: Floats, towards: Floats, start: int, stop: int) -> None:
    factor = at(kept, 0)
    for i in range(start, stop):
        put(search, i, factor * at(search, i) + at(towards, i))


@kernel
def _advance(
    u: Floats, residual: Floats, step: Floats, search: Floats, pushed: Floats, start: int, stop: int
) -> Floats:
    factor, total, out = at(step, 0), summed(no_terms(u)), np.empty(step.shape)
    for i in range(start, stop):
        put(u, i, at(u, i) + factor * at(search, i))
        left = at(residual, i) - factor * at(pushed, i)
        put(residual, i, left)
        total += left * left
    put(out, 0, total)
    return out
