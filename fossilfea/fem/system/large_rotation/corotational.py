"""The solid in large rotations.

At each point the deformation gradient is split into a rotation and a stretch, F = V R. Hooke's law
acts on the strain V - I, so a body that stretches without turning gives just the linear answer.
That stress, per undeformed area, is in the model's own axes, and has turned with the material.
So has any grain.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from fossilfea.base.records import Floats, Ints, read_only
from fossilfea.base.runtime.threads import even_bounds, run_ranges
from fossilfea.fem.system.assembly import in_order_of_rows, room_for_places, sparsity
from fossilfea.fem.system.elements import modes, turning
from fossilfea.fem.system.elements.element import MODES, Element, groups, moduli_Pa
from fossilfea.fem.system.elements.stiffness import Stiffness
from fossilfea.fem.system.recovery import components, displacement_gradients
from fossilfea.fem.system.terms import Solid
from fossilfea.geometry.topology import Block
from fossilfea.linalg.block_matrix import BlockMatrix
from fossilfea.linalg.numbering import Numbering
from fossilfea.linalg.pattern import Pattern
from fossilfea.materials.laws import Isotropic
from fossilfea.materials.voigt import in_axes

_I = np.eye(3)
_LEAST_ELEMENTS_FOR_A_THREAD = 500


def rotations_of(gradients: Floats) -> Floats:
    """Those of the polar decomposition, or NaN where the determinant is not above zero."""
    rotations = np.empty(gradients.shape)
    turning.fill_rotations(read_only(gradients).reshape(-1, 3, 3), rotations.reshape(-1, 3, 3))
    return rotations


@dataclass(frozen=True, eq=False)
class Deformation:
    displacement_m: Floats
    modes_m: Floats
    """`MODES` rows for each element, or none if no element has incompatible modes."""

    def of_span(self, span: slice) -> tuple[Floats, Floats]:
        amounts = self.modes_m[MODES * span.start : MODES * span.stop]
        return read_only(self.displacement_m), read_only(amounts)


@dataclass(frozen=True, eq=False)
class CorotationalSolid(Solid):
    def strain(self, displacement_m: Floats, block: Block, span: slice, points: Floats) -> Floats:
        return self._at_points(displacement_m, block, span, points)[0]

    def stress_and_strain(
        self, displacement_m: Floats, block: Block, span: slice, points: Floats
    ) -> tuple[Floats, Floats]:
        strain, rotation = self._at_points(displacement_m, block, span, points)
        if isinstance(self.law, Isotropic):
            return self.law.stress_Pa(strain, span), strain
        unturned = in_axes(strain, rotation.swapaxes(-1, -2))
        return in_axes(self.law.stress_Pa(unturned, span), rotation), strain

    def rotations(self, displacement_m: Floats) -> Floats:
        """Of each element's centre, where incompatible modes have no slope."""
        slopes = [
            displacement_gradients(self.mesh, block, span, displacement_m, block.kind.centre)
            for block, span in self.mesh.spans()
        ]
        return rotations_of(_I + np.concatenate(slopes)[:, 0])

    def deformation(self, displacement_m: Floats) -> Deformation:
        if not self.mesh.incompatible_modes.any():
            return Deformation(displacement_m, np.empty((0, 3)))
        amounts = [self._modes_m(displacement_m, *each) for each in self.mesh.spans()]
        return Deformation(displacement_m, np.concatenate(amounts))

    def internal_force_N(self, displacement_m: Floats) -> Floats:
        return self.force_and_energy(self.deformation(displacement_m))[0]

    def force_and_energy(self, now: Deformation) -> tuple[Floats, float]:
        def share(block: Block, span: slice, start: int, stop: int) -> tuple[Floats, float]:
            forces_N, energy_J = np.zeros(now.displacement_m.shape), 0.0
            with_modes, moduli = self.mesh.incompatible_modes[span], moduli_Pa(self.law, span)
            for chosen, has_modes in groups(np.arange(start, stop), with_modes):
                own, elements = Element.of(block.kind, has_modes), self._elements(block, chosen)
                energy_J += turning.add_forces(own, *elements, moduli, *now.of_span(span), forces_N)
            return forces_N, energy_J

        parts = [
            part
            for block, span in self.mesh.spans()
            for part in run_ranges(partial(share, block, span), _bounds(len(block.nodes)))
        ]
        return np.sum([forces for forces, _ in parts], axis=0), sum(energy for _, energy in parts)

    def tangent(self, displacement_m: Floats | None = None) -> BlockMatrix:
        if displacement_m is None:
            return super().tangent()
        now = self.deformation(displacement_m)
        return self.tangent_between(now, now, *sparsity(self.mesh))

    def tangent_between(
        self, before: Deformation | None, now: Deformation, numbering: Numbering, pattern: Pattern
    ) -> BlockMatrix:
        """The tangent `now`, with its stress carried on linearly from `before`.

        A step along a tangent stretches a slender body that should only turn, and Newton's method
        does far better without that false stress (Magisano et al. 2017). With None it has no
        stress, and is always positive definite.
        """
        matrix = BlockMatrix.zeros(numbering, pattern)

        def add(block: Block, span: slice, chosen: Ints, with_modes: bool, *rows: int) -> None:
            own = Element.of(block.kind, with_modes)
            elements = *self._elements(block, chosen), moduli_Pa(self.law, span)
            states = now.of_span(span), (before or now).of_span(span), float(before is not None)
            places = numbering.rows, room_for_places(block), matrix.arrays
            turning.add_tangent(own, Stiffness.of(own), *elements, *states, *places, *rows)

        for group in in_order_of_rows(self.mesh, numbering):
            numbering.in_any_order(partial(add, *group))
        return matrix

    def _at_points(
        self, displacement_m: Floats, block: Block, span: slice, points: Floats
    ) -> tuple[Floats, Floats]:
        """The strain and the rotation."""
        has_modes = self.mesh.incompatible_modes[span].any()
        amounts = self._modes_m(displacement_m, block, span) if has_modes else None
        slopes = displacement_gradients(self.mesh, block, span, displacement_m, points, amounts)
        rotation = rotations_of(gradient := _I + slopes)
        return components(gradient @ rotation.swapaxes(-1, -2) - _I), rotation

    def _modes_m(self, displacement_m: Floats, block: Block, span: slice) -> Floats:
        amounts, moduli = np.zeros((MODES * len(block.nodes), 3)), moduli_Pa(self.law, span)

        def settle(start: int, stop: int) -> None:
            own, elements = Element.of(block.kind, True), self._elements(block, chosen[start:stop])
            moved, step = read_only(displacement_m), np.zeros((modes.SIZE, 3))
            turning.settle_modes(own, Stiffness.of(own), *elements, moduli, moved, step, amounts)

        if len(chosen := np.flatnonzero(self.mesh.incompatible_modes[span])):
            run_ranges(settle, _bounds(len(chosen)))
        return amounts

    def _elements(self, block: Block, chosen: Ints) -> tuple[Floats, Floats, Ints, Ints]:
        """After room for one element's law."""
        return np.zeros((9, 3, 4)), read_only(self.mesh.points_m), read_only(block.nodes), chosen


def _bounds(count: int) -> list[int]:
    return even_bounds(count, _LEAST_ELEMENTS_FOR_A_THREAD)
