"""Exact solves by SuperLU, and a cheap bound on what one would cost."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats
from fossilfea.linalg.numbering import by_distance
from fossilfea.linalg.pattern import Pattern

Preconditioner = Callable[[Floats], Floats]

# SciPy frees a factor's memory only in the thread that made it. So one that another thread drops
# goes back to its maker, who frees it before making the next.
_maker = threading.local()


def factor(matrix: Any) -> Preconditioner:
    """The exact inverse of a positive definite SciPy matrix."""
    (returned := vars(_maker).setdefault("returned", [])).clear()
    try:
        factors = splu(
            sparse.csc_array(matrix),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0.0,
            options={"SymmetricMode": True},
        )
    except RuntimeError:
        raise SolveError(
            "The stiffness matrix is singular, so part of the model can move freely. "
            "Check the supports, and how the pieces are joined."
        ) from None

    def solve(b: Floats) -> Floats:
        return np.ascontiguousarray(factors.solve(b.reshape(factors.shape[0], -1))).reshape(b.shape)

    weakref.finalize(solve, _hand_back, factors, returned)
    return solve


def _hand_back(factors: Any, returned: list[Any]) -> None:
    if vars(_maker).get("returned") is not returned:
        returned.append(factors)


def envelope(graph: Pattern) -> tuple[float, float]:
    """The blocks in a banded factor with this symmetric pattern, and the products that make it.

    SuperLU's own ordering does about as well on a bulky solid, and better on a thin one.
    """
    nodes = by_distance(Pattern.identity(len(graph)), graph)
    rows = np.empty_like(nodes)
    rows[nodes] = np.arange(len(nodes))
    graph = graph.with_diagonal()
    widths = 1.0 + rows - np.minimum.reduceat(rows[graph.columns], graph.starts[:-1])
    return float(widths.sum()), float(np.square(widths).sum() / 2)
