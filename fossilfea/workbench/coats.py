"""Parts of a mesh's surface, as triangles to lay over it."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.spatial import KDTree

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.selection import Patch
from fossilfea.geometry.vectors import area_vectors
from fossilfea.report.scenes.drawing.scene import compact

_DIVISIONS = 6


class Coats:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self._triangles, self._faces = outer_triangles(mesh)

    def whole(self) -> dict[str, Any]:
        return self._shape(slice(None))

    def of_elements(self, chosen: Mask) -> dict[str, Any]:
        return self._shape(chosen[self.mesh.topology.owners[self._faces]])

    def of_nodes(self, nodes: Ints) -> dict[str, Any]:
        return self._shape(np.asarray(np.isin(self._triangles, nodes).all(1)))

    def of_patch(self, patch: Patch, *, cut: bool = True) -> dict[str, Any]:
        """With `cut`, a face that it covers in part is drawn in part."""
        corners = self.mesh.points_mm[self._triangles]
        areas = np.linalg.norm(area_vectors(self.mesh.points_m, self._triangles), axis=1)
        steps = self.mesh.staircase
        whole = np.bincount(self._faces, areas) * (steps.area_shares if steps else 1.0)
        shares = np.bincount(patch.faces, patch.areas_m2, len(whole)) / whole
        full = shares > (0.97 if cut else 0.3)
        shape = self._shape(full[self._faces])
        partly = ~full & (shares > 0)
        if not cut or not partly.any():
            return shape
        pieces = np.einsum("pcw,twi->tpci", _PIECES, corners[partly[self._faces]]).reshape(-1, 3, 3)
        samples = KDTree(patch.points_m[partly[patch.faces]] * 1e3)
        # The patch's points lie about this far apart.
        reach = np.sqrt(whole[self._faces][partly[self._faces]]) * 1e3 / _DIVISIONS
        near = samples.query(pieces.mean(1))[0] < 0.7 * np.repeat(reach, len(_PIECES))
        pieces = pieces[near].reshape(-1, 3)
        added = len(shape["positions"]) + np.arange(len(pieces)).reshape(-1, 3)
        return {
            "positions": np.vstack([shape["positions"], pieces]),
            "triangles": np.vstack([shape["triangles"], added]),
        }

    def _shape(self, chosen: Mask | slice) -> dict[str, Any]:
        shape = compact(self.mesh.points_mm, self._triangles[chosen])
        return {"positions": shape.points_mm, "triangles": shape.triangles}


def _pieces() -> Floats:
    """The corners of a triangle's equal pieces, each as weights of its own three."""
    cells = np.indices((_DIVISIONS, _DIVISIONS)).reshape(2, -1).T[:, None]
    corners, reach = np.array([[0, 0], [1, 0], [0, 1]]), cells.sum((1, 2))
    upright, turned = cells + corners, cells + 1 - corners
    flat = np.vstack([upright[reach < _DIVISIONS], turned[reach < _DIVISIONS - 1]]) / _DIVISIONS
    return np.dstack([1 - flat.sum(2), flat])


_PIECES = _pieces()
