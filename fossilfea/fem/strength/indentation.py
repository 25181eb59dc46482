"""The stress right under a load, which elements that are wider than its patch do not show."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from fossilfea.base.records import Ints
from fossilfea.fem.strength.places import Places
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.submodel.forces import Traction
from fossilfea.materials.voigt import FIRST, SECOND


def under_loads(state: State, nodal: Places) -> Iterator[tuple[Ints, int, float]]:
    """For each material under each load: its split nodes, the one that is nearest to the greatest
    traction, and the utilisation that this traction alone would give."""
    layout, properties = state.layout, state.layout.system.properties
    for load in (each for each in state.loads if isinstance(each, Traction)):
        patch, sizes_Pa = load.patch, np.linalg.norm(load.tractions_Pa, axis=1)
        owners = layout.mesh.topology.owners[patch.faces]
        for material in np.unique(properties.index[owners]):
            here = properties.index[owners] == material
            most = np.flatnonzero(here & (sizes_Pa >= 0.99 * sizes_Pa[here].max()))
            top = most[np.square(patch.points_m[most] - patch.centre_m).sum(1).argmin()]
            own = layout.rows_of[owners[[top]]].indices
            row = own[[np.square(nodal.points_m[own] - patch.points_m[top]).sum(1).argmin()]]
            traction, normal = load.tractions_Pa[top], patch.normals[top]
            shear = traction - (traction @ normal) * normal
            stress = (np.outer(traction, normal) + np.outer(normal, shear))[None, FIRST, SECOND]
            strain = stress / properties.youngs_modulus_Pa[owners[top]]
            borne = Places(
                nodal.materials, nodal.points_m[row], nodal.material[row], stress, strain
            )
            rows = layout.rows_of[np.unique(owners[here])].indices
            yield rows, int(row[0]), float(borne.utilisation[0])
