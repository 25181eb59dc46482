"""The stiffness that stress adds against turning: in the solid, in rods and in links' arms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.records import Floats, read_only
from fossilfea.base.runtime.threads import even_bounds, shared_out
from fossilfea.fem.joints.connection import TurningTerm
from fossilfea.fem.model.dof_map import DofMap
from fossilfea.fem.model.links import LinearLink, MultiPointConstraint, Rods
from fossilfea.fem.system.elements.element import Element
from fossilfea.fem.system.elements.linear import add_geometric_forces
from fossilfea.fem.system.linkage import Linkage
from fossilfea.fem.system.small_matrices import crossing
from fossilfea.fem.system.terms import Springs
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.topology import Block
from fossilfea.linalg.sparse_blocks import block_diagonal


@dataclass(frozen=True, eq=False)
class GeometricStiffness:
    """The solid's, with a row for each node. Its few products would not repay assembling it."""

    mesh: Mesh
    stresses_Pa: list[Floats]
    """For each of the mesh's chunks, by element, quadrature point and component."""

    def __matmul__(self, displacement_m: Floats) -> Floats:
        points, moved = read_only(self.mesh.points_m), read_only(displacement_m)

        def add(number: int, block: Block, span: slice, forces: Floats) -> None:
            own, stress = Element.of(block.kind), read_only(self.stresses_Pa[number]).reshape(-1, 6)
            pulls = np.empty((len(own.weights), 3, 4))
            add_geometric_forces(own, points, read_only(block.nodes), stress, moved, pulls, forces)

        return summed_forces(self.mesh, add)


def summed_forces(mesh: Mesh, add: Callable[[int, Block, slice, Floats], None]) -> Floats:
    """What `add` puts on the nodes for each numbered chunk. Each thread has forces of its own."""
    chunks = list(mesh.chunks())

    def share(start: int, stop: int) -> Floats:
        forces = np.zeros(mesh.points_m.shape)
        for number in range(start, stop):
            add(number, *chunks[number], forces)
        return forces

    total, *others = shared_out(share, pairwise(even_bounds(len(chunks), 1)))
    for other in others:
        total += other
    return total


@dataclass(frozen=True, eq=False)
class Arms:
    """Forces that a rigid frame carries, whose moment changes as the frame turns."""

    turning: Any
    """Three sparse rows, which give its rotation from the unknowns."""
    moduli_N_m: Floats

    @classmethod
    def of(cls, turning: Any, forces_N: Floats, arms_m: Floats) -> Arms:
        """`forces_N` are those that the frame exerts."""
        products = forces_N.T @ arms_m
        return cls(turning, (products + products.T) / 2 - np.trace(products) * np.eye(3))

    def __call__(self, displacement_m: Floats) -> Floats:
        moment = self.moduli_N_m @ (self.turning @ displacement_m.ravel())
        return np.reshape(self.turning.T @ moment, (-1, 3))


def link_arms(linkage: Linkage, unbalanced_N: Floats) -> Iterator[Arms]:
    """`unbalanced_N` is the internal force less the loads. A link of stated factors has no arms."""
    if not linkage.mpc_names:
        return
    dof_map, equations, start = linkage.dof_map, linkage.equations, 0
    chained = linkage.follows @ linkage.own.T
    carried = passed = linkage.own @ unbalanced_N.ravel()
    while (passed := chained.T @ passed).any():
        carried = carried + passed
    for link in (each for each in linkage.links if isinstance(each, MultiPointConstraint)):
        own = slice(start, start := start + int(link.dependent.chosen.sum()))
        if isinstance(link, LinearLink) or own.start == own.stop:
            continue
        rows = np.unique((its := equations[own]).indices // 3)
        nodes, rotations = np.split(rows, [rows.searchsorted(dof_map.mesh.node_count)])
        arms_m = dof_map.mesh.points_m[nodes] - dof_map.mesh.points_m[nodes].mean(0)
        if len(rotations):
            axes = np.eye(3) / dof_map.lever_m
            turning = dof_map.rows(np.full(3, rotations[0]), False, axes)
        else:
            each = sparse.eye_array(dof_map.count, format="csr")[nodes]
            turning = fitted_rotation(dof_map, each, arms_m, np.ones(len(nodes)))
        yield Arms.of(turning, (its.T @ carried[own]).reshape(-1, 3)[nodes], arms_m)


def fitted_rotation(dof_map: DofMap, shapes: Any, arms_m: Floats, weights: Floats) -> Any:
    """Three sparse rows for the rotation that best fits some points, at `arms_m` from their mean.

    `shapes` has a sparse row for each point, which gives its motion from the nodes'.
    """
    second = (arms_m.T * weights) @ arms_m
    inverse = np.linalg.pinv(np.trace(second) * np.eye(3) - second, 1e-10)
    blocks = inverse @ crossing(shapes.T @ (weights[:, None] * arms_m))
    rows = sparse.csr_array(blocks.swapaxes(0, 1).reshape(3, -1))
    rows.resize((3, 3 * dof_map.count))
    return rows


@dataclass(frozen=True, eq=False)
class TurningRods(TurningTerm):
    """Rods that pull along their present line. Their twist stays linear."""

    spanning: Any
    """Three sparse rows for each rod, which give one end's motion less the other's."""
    spans_m: Floats
    stiffness_N_m: Floats
    twisting: Springs

    @classmethod
    def of(cls, rods: Rods, dof_map: DofMap) -> TurningRods:
        along, lengths = rods.spans(dof_map.mesh)
        axes = np.tile(np.eye(3), (len(lengths), 1))
        first, second = (dof_map.rows(np.repeat(end, 3), False, axes) for end in rods.ends.T)
        twisting = Springs.rods(replace(rods, area_m2=0 * rods.area_m2), dof_map)
        stiffness = rods.youngs_modulus_Pa * rods.area_m2 / lengths
        return cls(second - first, along * lengths[:, None], stiffness, twisting)

    def internal_force_N(self, displacement_m: Floats) -> Floats:
        along, _, tensions_N = self._state(displacement_m)
        pulls = self.spanning.T @ (tensions_N[:, None] * along).ravel()
        return np.reshape(pulls, (-1, 3)) + self.twisting.internal_force_N(displacement_m)

    def energy_J(self, displacement_m: Floats) -> float:
        lengthening = self._state(displacement_m)[1] - np.linalg.norm(self.spans_m, axis=1)
        twisted = (self.twisting.internal_force_N(displacement_m) * displacement_m).sum()
        return float(self.stiffness_N_m @ lengthening**2 + twisted) / 2

    def tangent(self, displacement_m: Floats | None = None) -> Any:
        along, lengths, tensions_N = self._state(displacement_m)
        return (
            self._matrix(along, self.stiffness_N_m, tensions_N / lengths) + self.twisting.stiffness
        )

    def firm_tangent(self, displacement_m: Floats) -> Any:
        along = self._state(displacement_m)[0]
        return self._matrix(along, self.stiffness_N_m, np.zeros(1)) + self.twisting.stiffness

    def geometric_stiffness(self, displacement_m: Floats) -> Any:
        """At rest, under the tensions of a linear answer."""
        along, lengths, none = self._state(None)
        stretched = (self.spanning @ displacement_m.ravel()).reshape(-1, 3)
        return self._matrix(along, none, self.stiffness_N_m * (stretched * along).sum(1) / lengths)

    @property
    def resisted(self) -> Any:
        return self._matrix(self._state(None)[0], np.ones(1), np.zeros(1))

    def _state(self, displacement_m: Floats | None) -> tuple[Floats, Floats, Floats]:
        spans = self.spans_m
        if displacement_m is not None:
            spans = spans + (self.spanning @ displacement_m.ravel()).reshape(-1, 3)
        lengths, at_rest = np.linalg.norm([spans, self.spans_m], axis=2)
        return spans / lengths[:, None], lengths, self.stiffness_N_m * (lengths - at_rest)

    def _matrix(self, along: Floats, lengthwise: Floats, across: Floats) -> Any:
        blocks = (lengthwise - across)[:, None, None] * along[:, :, None] * along[:, None]
        blocks = block_diagonal(blocks + across[:, None, None] * np.eye(3))
        return self.spanning.T @ (blocks.tocsr() @ self.spanning)


def turning_rods(linkage: Linkage) -> list[TurningRods]:
    return [TurningRods.of(r, linkage.dof_map) for r in linkage.links if isinstance(r, Rods)]
