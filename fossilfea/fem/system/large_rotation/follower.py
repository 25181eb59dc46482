"""Follower loads: a pressure stays square to its surface, and a muscle runs between its ends."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.records import Floats
from fossilfea.fem.model.loads import Pressure
from fossilfea.fem.model.muscles_between import MuscleBetween
from fossilfea.fem.model.varying_loads import Varying
from fossilfea.fem.system.small_matrices import inverted
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.selection import Patch
from fossilfea.geometry.vectors import unit_vectors
from fossilfea.linalg.sparse_blocks import block_diagonal, by_axis

# The most nodes at each end of a muscle that take the change in its pull. All are coupled.
_MOST_NODES = 100


@dataclass(frozen=True, eq=False)
class Cord:
    """A muscle between two attachments, whose pull turns with the line that joins them.

    Were it to keep its direction, it would topple a skull that merely turned on its neck.
    """

    rest_N: Floats
    """Its forces at the nodes, at rest."""
    weights: Any
    """A sparse row, which gives that line from the nodes' positions."""
    span_m: Floats
    tension_N: float

    @classmethod
    def of(cls, muscle: MuscleBetween, forces_N: Floats, mesh: Mesh) -> Cord:
        weights, shares = np.zeros(mesh.node_count), (np.arange(_MOST_NODES) + 0.5) / _MOST_NODES
        for patch, sign in zip(muscle.ends(mesh), (-1, 1), strict=True):
            areas = np.cumsum(abs(patch.shapes.T @ patch.areas_m2))
            np.add.at(weights, np.searchsorted(areas, shares * areas[-1]), sign / _MOST_NODES)
        span_m = weights @ mesh.points_m
        # This tension does the same work as the fibres when the whole body turns.
        tension_N = -(mesh.points_m * forces_N).sum() / np.linalg.norm(span_m)
        return cls(forces_N, sparse.csr_array(weights[None]), span_m, float(tension_N))

    def forces_N(self, displacement_m: Floats) -> Floats:
        turned = unit_vectors(np.array([self.span_m, self._span_m(displacement_m)]))
        return np.asarray(
            self.rest_N + self.tension_N * (self.weights.T @ (turned[:1] - turned[1:]))
        )

    def derivative(self, displacement_m: Floats) -> Any:
        length = np.linalg.norm(span := self._span_m(displacement_m))
        across = np.eye(3) - np.outer(span, span) / length**2
        return sparse.kron(self.weights.T @ self.weights, -self.tension_N / length * across, "csr")

    def _span_m(self, displacement_m: Floats) -> Floats:
        return np.asarray(self.span_m + (self.weights @ displacement_m[: len(self.rest_N)])[0])


@dataclass(frozen=True, eq=False)
class Follower:
    """One pressure, at the points of its patch."""

    shapes: Any
    pushes_N: Floats
    """The force at each point of the patch, at rest."""
    slopes: tuple[Any, Any]
    """Sparse rows that give the face's two tangents at each point, from the nodes' positions."""
    points_m: Floats

    @classmethod
    def each(cls, system: System, case: LoadCase) -> dict[str, Follower | Cord]:
        followers: dict[str, Follower | Cord] = {}
        mesh = system.mesh
        for name, load in case.loads.items():
            kind = system.loads[name]
            kind = kind.load if isinstance(kind, Varying) else kind
            if isinstance(kind, Pressure) and load.patch is not None:
                assert load.tractions_Pa is not None
                slopes = face_slopes(mesh, load.patch)
                pushes_N = load.tractions_Pa * load.patch.areas_m2[:, None]
                followers[name] = cls(load.patch.shapes, pushes_N, slopes, mesh.points_m)
            elif isinstance(kind, MuscleBetween):
                followers[name] = Cord.of(kind, load.forces_N, mesh)
        return followers

    def forces_N(self, displacement_m: Floats) -> Floats:
        """At the nodes."""
        forces: Floats = self.shapes.T @ self._pushes_N(self._frames(displacement_m))
        return forces

    def derivative(self, displacement_m: Floats) -> Any:
        """Of those forces, as a SciPy matrix. It is symmetric only if no edge is free to move."""
        frames = self._frames(displacement_m)
        pushes, duals, normals = self._pushes_N(frames), inverted(frames)[0], frames[:, 2]
        total = 0
        for axis, slopes in enumerate(self.slopes):
            dual = duals[:, :, axis]
            blocks = pushes[:, :, None] * dual[:, None] - dual[:, :, None] * pushes[:, None]
            along = np.einsum("ni,ni->n", dual, pushes)[:, None]
            blocks += (along * normals)[:, :, None] * normals[:, None]
            total += block_diagonal(blocks).tocsr() @ by_axis(slopes)
        return by_axis(self.shapes).T @ total

    def _frames(self, displacement_m: Floats) -> Floats:
        """At each point, the two tangents and the unit normal, as rows."""
        positions = self.points_m + displacement_m[: len(self.points_m)]
        first, second = (slopes @ positions for slopes in self.slopes)
        normals = np.cross(first, second)
        return np.stack([first, second, normals / np.linalg.norm(normals, axis=1)[:, None]], 1)

    def _pushes_N(self, frames: Floats) -> Floats:
        """By Nanson's formula, which also serves the smoothed normals of voxels."""
        rest = self._frames(np.zeros_like(self.points_m))
        inverses, areas = inverted(frames)
        turned = (inverses @ (rest @ self.pushes_N[..., None]))[..., 0]
        pushes: Floats = turned * (areas / inverted(rest)[1])[:, None]
        return pushes


def face_slopes(mesh: Mesh, patch: Patch) -> tuple[Any, Any]:
    """Sparse rows that give the face's two tangents at each point, from the nodes' positions."""
    first = second = sparse.csr_array(patch.shapes.shape)
    for block, faces in mesh.topology.spans():
        if not len(points := np.flatnonzero(np.isin(patch.faces, faces))):
            continue
        nodes = block.nodes[patch.faces[points] - faces[0]]
        places = np.repeat(points, nodes.shape[1]), nodes.ravel()
        # The shape functions give each point's place on the reference face, as on any other.
        reference = np.reshape(patch.shapes[places], nodes.shape) @ block.kind.nodes
        along = block.kind.gradients(reference).reshape(-1, 2).T
        first = first + sparse.csr_array((along[0], places), shape=first.shape)
        second = second + sparse.csr_array((along[1], places), shape=first.shape)
    return first, second
