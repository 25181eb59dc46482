"""How a system's elements lie, worked out once for all of its submodels."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.fem.strength.submodel.materials import at_points
from fossilfea.fem.system.system import System
from fossilfea.geometry.topology import components, stacked_incidence
from fossilfea.geometry.vectors import area_vectors


class Layout:
    def __init__(self, system: System) -> None:
        self.system, self.mesh = system, system.mesh
        mesh, counts = self.mesh, [len(block.nodes) for block in self.mesh.blocks]
        self.ends = system.dof_map.edge_ends()[: mesh.node_count]
        self.nodes_of = stacked_incidence([block.nodes for block in mesh.blocks], mesh.node_count)
        """A sparse row for each element."""
        self.rows_of = stacked_incidence(system.split_nodes.cells, len(system.split_nodes.nodes))
        """The same over the split nodes."""
        samples = np.repeat([len(block.kind.quadrature()[1]) for block in mesh.blocks], counts)
        self.sample_starts = np.concatenate([[0], np.cumsum(samples)])
        # The edge of a regular tetrahedron, or of a cube, of the same volume.
        per_cube = [{4: 8.5, 6: 2.3, 8: 1.0}[len(block.kind.corners)] for block in mesh.blocks]
        self.sizes_m = np.cbrt(mesh.volumes_m3 * np.repeat(per_cube, counts))

    @cached_property
    def face_nodes(self) -> Any:
        return stacked_incidence(
            [block.nodes for block in self.mesh.topology.faces], self.mesh.node_count
        )

    @cached_property
    def face_areas_m2(self) -> Floats:
        """As vectors that point outward."""
        return area_vectors(self.mesh.points_m, self.mesh.topology.polygons)

    @cached_property
    def elements_of(self) -> Any:
        """A sparse row for each node."""
        return self.nodes_of.astype(bool).T.tocsr()

    @cached_property
    def node_sizes_m(self) -> Floats:
        """The mean size of the elements at each split node."""
        return np.asarray(self.rows_of.T @ self.sizes_m / self.element_counts)

    @cached_property
    def element_counts(self) -> Ints:
        """How many elements meet at each split node."""
        return np.bincount(self.rows_of.indices)

    @cached_property
    def seeds(self) -> Ints:
        """An element of each split node."""
        elements = np.empty(self.rows_of.shape[1], dtype=int)
        for (_, span), cells in zip(self.mesh.spans(), self.system.split_nodes.cells, strict=True):
            elements[cells] = np.arange(span.start, span.stop)[:, None]
        return elements

    @cached_property
    def misplaced(self) -> Mask:
        """The split nodes at which the scan has another material than the mesh."""
        split = self.system.split_nodes
        return np.asarray(
            at_points(self.system, split.points_m, self.seeds).index != split.material
        )

    def nodes_in(self, elements: Mask) -> Mask:
        return _columns_of(self.nodes_of, elements)

    def rows_in(self, elements: Mask) -> Mask:
        """Their split nodes."""
        return _columns_of(self.rows_of, elements)

    def touching(self, nodes: Mask) -> Mask:
        return _columns_of(self.elements_of, nodes)

    def groups(self, elements: Mask) -> Ints:
        """A number for each chosen element, which those that faces join share. The rest have -1."""
        pairs, chosen = self.mesh.topology.neighbours, np.flatnonzero(elements)
        pairs = pairs[np.flatnonzero(elements[pairs[:, 0]])]
        groups = np.full(len(elements), -1, dtype=np.int32)
        groups[chosen] = components(chosen.searchsorted(pairs[elements[pairs[:, 1]]]), len(chosen))
        return groups

    def samples_of(self, elements: Ints) -> Ints:
        counts = self.sample_starts[elements + 1] - self.sample_starts[elements]
        first = self.sample_starts[elements] - np.cumsum(counts) + counts
        return np.asarray(first.repeat(counts) + np.arange(counts.sum()))


def _columns_of(matrix: Any, rows: Mask) -> Mask:
    """It reads only those rows, since a submodel is a small part of the whole."""
    found = np.zeros(matrix.shape[1], dtype=bool)
    found[matrix[np.flatnonzero(rows)].indices] = True
    return found
