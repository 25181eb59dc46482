"""Our block matrices, as SciPy's."""

import numpy as np


def by_node(matrix):
    """Both triangles, in the mesh's own order."""
    dofs = (3 * matrix.numbering.rows[:, None] + np.arange(3)).ravel()
    return matrix.whole().tocsr()[dofs][:, dofs]
