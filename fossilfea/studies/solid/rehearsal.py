"""The least work that needs every kernel of a usual solve, its verdict and its table."""

from __future__ import annotations

import numpy as np

from fossilfea.fem.model.loads import Force
from fossilfea.fem.model.supports import Fixed
from fossilfea.fem.solid_model import Model
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.shapes import End
from fossilfea.materials.library import COMPACT


def solve_a_bar() -> None:
    """It has enough elements for the multigrid to have all its kinds of level."""
    import skfem

    from fossilfea.base.tables.digits import rows_as_text

    bar = skfem.MeshTet.init_tensor(*(np.arange(count + 1.0) for count in (6, 6, 30)))
    mesh = Mesh((bar.p.T, "mm"), {"tetra": bar.oriented().t.T})
    hold, load = Fixed(End("-z", "0 mm")), Force(End("+z", "0 mm"), "10 0 0 N")
    Model(mesh, [COMPACT], [hold], [load], deflection="auto").solve().summary(length="1 mm")
    rows_as_text(np.ones((1, 1)), [7], [])
