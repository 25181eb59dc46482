"""Many 3 x 3 matrices at once."""

from __future__ import annotations

import numpy as np

from fossilfea.base.records import Floats


def inverted(matrices: Floats) -> tuple[Floats, Floats]:
    """The inverses and determinants of 3 x 3 matrices, several times sooner than by LAPACK."""
    m, inverses = np.moveaxis(matrices, (-2, -1), (0, 1)), np.empty(matrices.shape)
    for r, c in np.ndindex(3, 3):
        s, t, d, e = (r + 1) % 3, (r + 2) % 3, (c + 1) % 3, (c + 2) % 3
        inverses[..., c, r] = m[s, d] * m[t, e] - m[s, e] * m[t, d]
    determinants = np.einsum("...c,...c->...", matrices[..., 0, :], inverses[..., 0])
    inverses /= determinants[..., None, None]
    return inverses, determinants


def crossing(vectors: Floats) -> Floats:
    """For each vector, the matrix that takes its cross product with another."""
    return np.tensordot(vectors, np.cross(np.eye(3), np.eye(3)[:, None]).transpose(1, 2, 0), 1)
