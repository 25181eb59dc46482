"""Bonded joints and thin layers: springs between two surfaces, integrated over where they face.

Their stretch is the motion of one side against the other, less what turning alone would bring
across the gap. So no rigid motion strains them, and their forces balance in moment too.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.records import Floats
from fossilfea.fem.joints.connection import Connection, JointResult, TurningTerm
from fossilfea.fem.joints.facing import Facing
from fossilfea.fem.joints.joint import Joint
from fossilfea.fem.joints.layer import layer_stiffness_Pa_m, layer_stress
from fossilfea.fem.joints.proximity import facing_sides
from fossilfea.fem.system.large_rotation.corotational import rotations_of
from fossilfea.fem.system.large_rotation.follower import face_slopes
from fossilfea.fem.system.small_matrices import crossing, inverted
from fossilfea.fem.system.system import System
from fossilfea.fem.system.terms import Springs, Term
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.selection import Patch
from fossilfea.geometry.vectors import unit_vectors
from fossilfea.linalg.sparse_blocks import block_diagonal, by_axis
from fossilfea.materials.material import Material

# A bond gives as much as a slice of bone that is this share of an element thick.
_BOND = 0.01
_NO_GAP = 1e-9
_I = np.eye(3)


@dataclass(frozen=True, eq=False)
class Interface(Connection):
    mesh: Mesh
    sides: Facing
    areas_m2: Floats
    normals: Floats
    normal_Pa_m: Floats
    """At each point."""
    shear_Pa_m: float
    size: int
    """The system's count of unknowns."""
    material: Material | None
    """None for a bond."""
    is_large: bool = False

    @classmethod
    def of(cls, joint: Joint, system: System) -> Interface:
        mesh, sides = system.mesh, facing_sides(joint, system.mesh)
        areas, normals, size = sides.areas_m2, sides.normals, 3 * system.dof_map.count
        if steps := mesh.staircase:
            faces = sides.first.faces
            areas, normals = areas * steps.area_shares[faces], steps.normals[faces]
        if (material := joint.material) is None:
            # One stiffness for the whole joint lets a uniform stress cross it undisturbed.
            owners = mesh.topology.owners[np.array([sides.first.faces, sides.second.faces])]
            modulus = system.properties.youngs_modulus_Pa[owners].min(0).max()
            stiffness = modulus / (_BOND * np.cbrt(6 * mesh.volumes_m3[owners]).mean(1).max())
            normal = np.full(len(areas), stiffness)
            return cls(mesh, sides, areas, normals, normal, stiffness, size, None)
        normal, shear = layer_stiffness_Pa_m(material, joint.thickness_m, sides, areas)
        return cls(mesh, sides, areas, normals, normal, shear, size, material)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        if self.is_large:
            return (_Turning(self),)
        rows = self.stretching(None)
        return (Springs(_weighed(rows, self.moduli_N_m()), _summed(self.sides, rows)),)

    def in_large_deflection(self) -> Interface:
        return replace(self, is_large=True)

    def result(self, displacement_m: Floats) -> JointResult:
        moved, points, normals = displacement_m[: self.mesh.node_count], self.mesh.points_m, None
        middle = (self.sides.points_m + self.sides.second.points_m) / 2
        if self.is_large:
            turns, stretches = self.turned(moved)
            rows, normals = self.stretching(moved), np.einsum("nij,nj->ni", turns, self.normals)
            points, middle = points + moved, middle + self.sides.first.shapes @ moved
        else:
            rows = self.stretching(None)
            stretches = np.reshape(rows @ displacement_m.ravel(), (-1, 3))
        pulls_N = np.einsum("nij,nj->ni", self.moduli_N_m(normals), stretches)
        forces = -np.reshape(rows.T @ pulls_N.ravel(), (-1, 3))[: len(points)]
        # What each side takes: at the end of a cut, a node is on both.
        on_first = self.sides.first.shapes.T @ pulls_N
        if self._has_gap or self.is_large:
            turning = forces + self.sides.relative.T @ pulls_N
            on_first[self.sides.first.nodes] += turning[self.sides.first.nodes]
        area = float(self.areas_m2.sum())
        centre = self.areas_m2 @ middle / area
        result = JointResult.of(on_first, forces - on_first, points, centre, area_mm2=area * 1e6)
        if self.material is None:
            return result
        normals = self.normals if normals is None else normals
        layer, peaks = layer_stress(self.material, self.sides, self.areas_m2, normals, pulls_N)
        energy = {"strain_energy_J": float((pulls_N * stretches).sum() / 2)}
        return replace(result, figures={**result.figures, **peaks, **energy}, layer=layer)

    def geometric_stiffness(self, linear_m: Floats) -> Any:
        stretches = np.reshape(self.stretching(None) @ linear_m.ravel(), (-1, 3))
        return self.against_turning(None, np.einsum("nij,nj->ni", self.moduli_N_m(), stretches))

    def moduli_N_m(self, normals: Floats | None = None) -> Floats:
        normals = self.normals if normals is None else normals
        more = self.normal_Pa_m - self.shear_Pa_m
        across = more[:, None, None] * normals[:, :, None] * normals[:, None]
        return np.asarray(self.areas_m2[:, None, None] * (across + self.shear_Pa_m * _I))

    def stretching(self, moved_m: Floats | None) -> Any:
        """Three sparse rows for each point, for small motions from there or from rest."""
        rows = by_axis(self.sides.relative, self.size)
        if moved_m is None and not self._has_gap:
            return rows
        return rows + _diagonal(crossing(self._spans_m(moved_m))) @ self._spinning(moved_m)

    def turned(self, moved_m: Floats) -> tuple[Floats, Floats]:
        """Each point's rotation, and its stretch in the model's axes."""
        now, rest = self._tangents(moved_m), self._tangents(None)
        gradient = now.swapaxes(1, 2) @ rest
        for a in (0, 2):
            normals = (np.cross(each[:, a], each[:, a + 1]) for each in (now, rest))
            gradient += np.einsum("ni,nj->nij", *normals)
        turns = rotations_of(gradient / 2)
        return turns, self._spans_m(moved_m) - np.einsum("nij,nj->ni", turns, self._spans_m(None))

    def against_turning(self, moved_m: Floats | None, pulls_N: Floats) -> Any:
        """The stiffness that these forces add, since they turn with the surfaces."""
        spinning, spans = self._spinning(moved_m), self._spans_m(moved_m)
        mixed = spinning.T @ (
            _diagonal(crossing(pulls_N)) @ by_axis(self.sides.relative, self.size)
        )
        products = pulls_N[:, :, None] * spans[:, None]
        arms = (products + products.swapaxes(1, 2)) / 2
        arms -= np.einsum("nii->n", products)[:, None, None] * _I
        return mixed + mixed.T + _weighed(spinning, arms)

    @cached_property
    def _has_gap(self) -> bool:
        return bool(np.abs(self._spans_m(None)).max() > _NO_GAP * self.mesh.size_m.max())

    def _spans_m(self, moved_m: Floats | None) -> Floats:
        spans = self.sides.second.points_m - self.sides.points_m
        return spans if moved_m is None else spans + self.sides.relative @ moved_m

    @cached_property
    def _slopes(self) -> list[Any]:
        """Sparse rows for the derivative along two unit tangents of each side."""
        return [s for p in (self.sides.first, self.sides.second) for s in _along(self.mesh, p)]

    def _tangents(self, moved_m: Floats | None) -> Floats:
        points = self.mesh.points_m if moved_m is None else self.mesh.points_m + moved_m
        return np.stack([slopes @ points for slopes in self._slopes], axis=1)

    def _spinning(self, moved_m: Floats | None) -> Any:
        """Three sparse rows for each point, for the spin that best fits both sides' tangents."""
        tangents = self._tangents(moved_m)
        second = tangents.swapaxes(1, 2) @ tangents
        inverse = inverted(np.einsum("nii->n", second)[:, None, None] * _I - second)[0]
        return sum(
            _diagonal(inverse @ crossing(tangents[:, a])) @ by_axis(slopes, self.size)
            for a, slopes in enumerate(self._slopes)
        )


@dataclass(frozen=True, eq=False)
class _Turning(TurningTerm):
    joint: Interface

    def internal_force_N(self, displacement_m: Floats) -> Floats:
        moved, _, _, pulls_N = self._state(displacement_m)
        return np.reshape(self.joint.stretching(moved).T @ pulls_N.ravel(), (-1, 3))

    def energy_J(self, displacement_m: Floats) -> float:
        _, _, stretches, pulls_N = self._state(displacement_m)
        return float((stretches * pulls_N).sum() / 2)

    def firm_tangent(self, displacement_m: Floats) -> Any:
        moved, moduli, _, _ = self._state(displacement_m)
        return _weighed(self.joint.stretching(moved), moduli)

    def tangent(self, displacement_m: Floats | None = None) -> Any:
        assert displacement_m is not None
        moved, moduli, _, pulls_N = self._state(displacement_m)
        firm = _weighed(self.joint.stretching(moved), moduli)
        return firm + self.joint.against_turning(moved, pulls_N)

    @property
    def resisted(self) -> Any:
        return _summed(self.joint.sides, self.joint.stretching(None))

    def _state(self, displacement_m: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        joint = self.joint
        turns, stretches = joint.turned(moved := displacement_m[: joint.mesh.node_count])
        moduli = joint.moduli_N_m(np.einsum("nij,nj->ni", turns, joint.normals))
        return moved, moduli, stretches, np.einsum("nij,nj->ni", moduli, stretches)


def _along(mesh: Mesh, patch: Patch) -> list[Any]:
    slopes = face_slopes(mesh, patch)
    tangents = np.stack([each @ mesh.points_m for each in slopes], axis=1)
    first = unit_vectors(tangents[:, 0])
    units = np.stack([first, np.cross(unit_vectors(np.cross(first, tangents[:, 1])), first)], 1)
    mixes = np.linalg.inv(tangents @ units.swapaxes(1, 2))
    return [sum(sparse.diags_array(mixes[:, a, b]) @ slopes[b] for b in (0, 1)) for a in (0, 1)]


def _summed(sides: Facing, rows: Any) -> Any:
    """The mean stretch about each corner node, which is all that a rigid motion needs."""
    weights = sparse.csr_array(sides.linear.T * sides.areas_m2)
    weights = weights[np.flatnonzero(weights.sum(1) > 0)]
    means = by_axis(weights / weights.sum(1).max())
    pieces = np.unique(sides.first.faces, return_index=True)[1]
    few = rows[(3 * pieces[:, None] + np.arange(3)).ravel()]
    return sparse.vstack([means @ rows, few], format="csr")


def _diagonal(blocks: Floats) -> Any:
    return block_diagonal(blocks).tocsr()


def _weighed(rows: Any, blocks: Floats) -> Any:
    return sparse.csr_array(rows.T @ (_diagonal(blocks) @ rows))
