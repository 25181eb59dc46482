"""Strain from displacement, and its averaging at nodes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask, read_only
from fossilfea.base.runtime.kernels import kernel
from fossilfea.base.runtime.threads import both, even_bounds, run_ranges
from fossilfea.fem.system.elements import linear, modes
from fossilfea.fem.system.elements.element import MODES, Element, groups, moduli_Pa
from fossilfea.fem.system.elements.stiffness import Stiffness
from fossilfea.geometry.cells import TETRA, TETRA10, CellType
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.topology import Block
from fossilfea.linalg.simd import at, put
from fossilfea.materials.assignment import Assignment
from fossilfea.materials.laws import MaterialLaw
from fossilfea.materials.voigt import AS_MATRIX, ENGINEERING

_FEW_MATERIALS, _LEAST_ELEMENTS_FOR_A_THREAD = 16, 1000
_SYMMETRIC_PART = (AS_MATRIX.reshape(9, 1) == np.arange(6)) / ENGINEERING


def strains(
    mesh: Mesh,
    law: MaterialLaw,
    block: Block,
    span: slice,
    displacement_m: Floats,
    reference: Floats,
) -> Floats:
    """Tensor components xx, yy, zz, xy, yz, zx, indexed by element and reference point."""
    amounts = None
    if len(chosen := np.flatnonzero(mesh.incompatible_modes[span])):
        amounts, moduli = np.zeros((MODES * len(block.nodes), 3)), moduli_Pa(law, span)
        shape, moved = (read_only(mesh.points_m), read_only(block.nodes)), read_only(displacement_m)

        def fill(start: int, stop: int) -> None:
            own, last = Element.of(block.kind, True), np.zeros(modes.REMEMBERED)
            some = chosen[start:stop]
            modes.fill_modes(own, Stiffness.of(own), *shape, some, moduli, moved, last, amounts)

        run_ranges(fill, even_bounds(len(chosen), _LEAST_ELEMENTS_FOR_A_THREAD))
    return components(displacement_gradients(mesh, block, span, displacement_m, reference, amounts))


def displacement_gradients(
    mesh: Mesh,
    block: Block,
    span: slice,
    displacement_m: Floats,
    reference: Floats,
    amounts: Floats | None = None,
) -> Floats:
    """By element, point, component and axis. Incompatible modes count if they have `amounts`."""
    out = np.empty((len(block.nodes) * len(reference), 3, 3))
    with_modes = mesh.incompatible_modes[span] & (amounts is not None)
    shape, moved = (read_only(mesh.points_m), read_only(block.nodes)), read_only(displacement_m)
    unknowns = moved, moved if amounts is None else read_only(amounts)

    def fill(start: int, stop: int) -> None:
        for chosen, has_modes in groups(np.arange(start, stop), with_modes):
            own = Element.of(block.kind, has_modes, reference)
            linear.fill_displacement_gradients(own, *shape, chosen, *unknowns, out)

    run_ranges(fill, even_bounds(len(block.nodes), _LEAST_ELEMENTS_FOR_A_THREAD))
    return out.reshape(len(block.nodes), len(reference), 3, 3)


def components(tensor: Floats) -> Floats:
    """Of a matrix's symmetric part: xx, yy, zz, xy, yz, zx."""
    return np.reshape(tensor.reshape(-1, 9) @ _SYMMETRIC_PART, (*tensor.shape[:-2], 6))


@cache
def extrapolation(kind: CellType) -> Floats:
    """The matrix that carries values from an element's quadrature points out to its nodes."""
    fit = TETRA if kind is TETRA10 else kind
    return read_only(fit.shape(kind.nodes) @ np.linalg.pinv(fit.shape(kind.quadrature()[0])))


@dataclass(frozen=True, eq=False)
class SplitNodes:
    """The mesh's nodes, listed once for each material that meets there.

    Stress jumps at a material boundary, so an average across it would be true of neither side.
    """

    mesh: Mesh
    nodes: Ints
    material: Ints
    cells: tuple[Ints, ...]
    """Each block's elements, as rows of indices into this list."""

    @classmethod
    def of(cls, mesh: Mesh, properties: Assignment) -> SplitNodes:
        count = len(properties.materials)
        keys = [b.nodes * np.int64(count) + properties.index[s, None] for b, s in mesh.spans()]
        if count <= _FEW_MATERIALS:  # a table of every pair is quicker than sorting
            used = np.zeros(mesh.node_count * count, dtype=bool)
            for each in keys:
                used[each] = True
            distinct, places = np.flatnonzero(used), np.cumsum(used, dtype=np.int32) - 1
            cells = tuple(places[each] for each in keys)
        else:
            distinct = np.unique(np.concatenate([each.ravel() for each in keys]))
            cells = tuple(np.searchsorted(distinct, each).astype(np.int32) for each in keys)
        return cls(mesh, distinct // count, distinct % count, cells)

    @cached_property
    def points_m(self) -> Floats:
        return self.mesh.points_m[self.nodes]

    def rows(self, nodes: Ints, materials: Ints) -> Ints:
        """Where these nodes are listed for these materials."""
        count = self.material.max() + 1
        keys = self.nodes * count + self.material
        return np.asarray(np.searchsorted(keys, nodes.astype(np.int64) * count + materials))

    def average(self, at_quadrature_points: Floats, only: Mask | None = None) -> Floats:
        """Nodal means of a tensor, weighted by volume so that a sliver cannot spoil a node.

        With `only` some elements, a node's mean is right if all of its own are among them.
        """
        sums, weights, start = np.zeros((len(self.nodes), 6)), np.zeros(len(self.nodes)), 0
        for (block, span), cells in zip(self.mesh.spans(), self.cells, strict=True):
            outward = extrapolation(block.kind)
            stop = start + len(cells) * outward.shape[1]
            values = read_only(at_quadrature_points[start:stop]).reshape(-1, 3)
            chosen = np.arange(len(cells)) if only is None else np.flatnonzero(only[span])
            elements = chosen, cells, values, self.mesh.volumes_m3[span]
            _add_to_nodes(*elements, outward, sums.reshape(-1, 3), weights)
            start = stop
        rows = slice(None) if only is None else np.flatnonzero(weights)
        sums[rows] /= weights[rows, None]
        return sums

    def averages(
        self, stress_Pa: Floats, strain: Floats, only: Mask | None = None
    ) -> tuple[Floats, Floats]:
        return both(partial(self.average, stress_Pa, only), partial(self.average, strain, only))


@kernel
def _add_to_nodes(
    chosen: Ints,
    cells: Ints,
    halves: Floats,
    volumes: Floats,
    outward: Floats,
    totals: Floats,
    weights: Floats,
) -> None:
    """Each tensor is two rows of three."""
    count = outward.shape[1]
    for element in chosen:
        for a in range(cells.shape[1]):
            node = np.int64(cells[element, a])
            normal, shear = at(totals, 2 * node), at(totals, 2 * node + 1)
            for q in range(count):
                share, row = volumes[element] * outward[a, q], 2 * (element * count + q)
                normal += at(halves, row) * share
                shear += at(halves, row + 1) * share
            put(totals, 2 * node, normal)
            put(totals, 2 * node + 1, shear)
            weights[node] += volumes[element]
