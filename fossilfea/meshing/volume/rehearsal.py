"""The least work that needs the kernels that remove slivers."""

from __future__ import annotations

import numpy as np


def mend_a_tetrahedron() -> None:
    from fossilfea.meshing.volume.improve import Editor
    from fossilfea.meshing.volume.solid import BODY, Solid

    Editor(Solid(np.eye(4, 3, -1), np.array([[0, 1, 2, 3]]), np.array([BODY]))).mend(1.0, 0.0)
