"""How much large deflection would change a linear answer, from the next term of its series.

With u = λ u1 + λ² u2 + ..., u2 takes one more rough solve with the same stiffness. It shows the
bending that compression adds to a leaning column, and the tension that stiffens a held strip.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fossilfea.base.records import Floats, read_only
from fossilfea.base.runtime.threads import shared_out
from fossilfea.fem.procedures.prestress import Prestress
from fossilfea.fem.results.statistics import near_peak
from fossilfea.fem.system.elements.element import Element
from fossilfea.fem.system.elements.linear import add_nominal_forces
from fossilfea.fem.system.geometric_stiffness import summed_forces
from fossilfea.fem.system.recovery import components, displacement_gradients
from fossilfea.fem.tensors import AS_MATRIX
from fossilfea.geometry.cells import CellType
from fossilfea.geometry.topology import Block
from fossilfea.materials.voigt import ENGINEERING

_AIM = 1e-4
# Places count as this power of their stress or motion, so that the greatest decide...
_POWER = 6
# ...but a singular peak counts for no more than the least of this top share.
_PEAK_PERCENT = 0.5
_MOST_AMPLIFIED = 0.95


@dataclass(frozen=True)
class Nonlinearity:
    """The relative change of deflection or of the governing stress: `first` λ + `second` λ²."""

    first: float
    second: float
    softening: float
    """The inverse of the buckling factor, near which the change grows without limit."""
    tautening: float = 0.0
    """Likewise for the tension that holds it back, as in a bar that is pulled straight."""

    def change(self, load_factor: float) -> float:
        amplified = 1 / (1 - min(self.softening * load_factor, _MOST_AMPLIFIED))
        reach = load_factor / (1 + self.tautening * load_factor)
        return (self.first + self.second * reach) * reach * amplified

    @classmethod
    def of(cls, prestress: Prestress, softening: float) -> Nonlinearity:
        system, first_m = prestress.system, prestress.moved_m
        forces_N, from_turning = _second_order(prestress)
        forces_N = system.dof_map.padded(forces_N) + prestress.links(first_m)
        if prestress.following is not None:
            forces_N -= np.reshape(prestress.following @ first_m.ravel(), (-1, 3))
        if (answer := prestress.unknowns.solve(prestress.stiffness, -forces_N, _AIM)) is None:
            return cls(np.inf, np.inf, softening)
        second_m = system.linkage.spread(answer)
        stress_change, stiffening = _stress_change(prestress, second_m, from_turning)
        by_node, energy = second_m[: system.mesh.node_count], (second_m * -forces_N).sum()
        taut = (by_node * (prestress.geometric @ by_node)).sum() / energy if energy > 0 else 0.0
        first_m, second_m = (u[system.dof_map.on_solid] for u in (first_m, second_m))
        sizes, along, squares = (
            np.einsum("ni,ni->n", *pair)
            for pair in ((first_m, first_m), (first_m, second_m), (second_m, second_m))
        )
        motion_change = _weighted_change(sizes, along, 1.0, sizes.max())
        # A cantilever's tip swings in by 0.4 θ of its deflection, which falls short by 0.46 θ².
        swinging = 3 * squares.max() / (sizes.max() or 1)
        first, second = max(stress_change, motion_change), float(stiffening + swinging)
        return cls(first, second, softening, max(float(taut), 0.0))


def _points(kind: CellType) -> Floats:
    """A linear element turns as a whole, so only its middle counts."""
    return kind.quadrature()[0] if kind.mid_edges else kind.centre


def _second_order(prestress: Prestress) -> tuple[Floats, dict[int, Floats]]:
    """The solid's nodal forces, and by chunk the strain, that come of its turning."""
    mesh, law, stresses = prestress.system.mesh, prestress.system.solid.law, prestress.stresses_Pa
    strains = {}

    def add(number: int, block: Block, span: slice, forces_N: Floats) -> None:
        slopes = displacement_gradients(mesh, block, span, prestress.moved_m, _points(block.kind))
        spin = (slopes - slopes.swapaxes(2, 3)) / 2
        # The second-order part of the stretch, (H'H - ε²) / 2, with H = ε + ω.
        strain = components((slopes - 1.5 * spin) @ spin)
        strains[number], stress = strain.astype(np.float32), stresses[number].astype(float)
        stress = stress if stress.shape == strain.shape else stress.mean(1, keepdims=True)
        nominal = spin @ np.take(stress, AS_MATRIX, axis=-1)
        nominal += np.take(law.stress_Pa(strain, span), AS_MATRIX, axis=-1)
        own = Element.of(block.kind, points=None if block.kind.mid_edges else block.kind.centre)
        shape = read_only(mesh.points_m), read_only(block.nodes)
        add_nominal_forces(own, *shape, nominal.reshape(-1, 3, 3), forces_N)

    return summed_forces(mesh, add), strains


def _stress_change(
    prestress: Prestress, second_m: Floats, from_turning: dict[int, Floats]
) -> tuple[float, float]:
    """That of the greatest stresses, and the third-order change of compliance that it brings."""
    system = prestress.system

    def products(number: int, chunk: tuple[Block, slice]) -> tuple[Floats, Floats, Floats]:
        first_Pa = prestress.stresses_Pa[number].astype(float)
        strain = system.solid.strain(second_m, *chunk, _points(chunk[0].kind))
        strain += from_turning.pop(number)
        second_Pa = system.solid.law.stress_Pa(strain, chunk[1]) * ENGINEERING
        pairs = (first_Pa, first_Pa * ENGINEERING), (first_Pa, second_Pa), (strain, second_Pa)
        sizes, along, energies = (np.einsum("eqc,eqc->eq", *np.broadcast_arrays(*p)) for p in pairs)
        return sizes.ravel(), along.ravel(), energies.mean(1)

    parts = shared_out(products, enumerate(system.mesh.chunks()))
    sizes, along, energies = map(np.concatenate, zip(*parts, strict=True))
    volumes = system.sample_volumes_m3
    change = _weighted_change(sizes, along, volumes, near_peak(sizes, volumes, _PEAK_PERCENT))
    work = (prestress.internal_N * prestress.moved_m).sum()
    return change, float(2 * energies @ system.mesh.volumes_m3 / work) if work > 0 else 0.0


def _weighted_change(sizes: Floats, along: Floats, weights: Floats | float, top: float) -> float:
    """The root mean square of `along` / `sizes`, where `sizes` are squares."""
    if not top > 0:
        return 0.0
    weights = weights * np.minimum(sizes / top, 1) ** (_POWER // 2)
    shares = along / np.maximum(sizes, 1e-6 * top)
    return float(np.sqrt(weights @ shares**2 / weights.sum()))
