"""The lowest load factor at which a linear answer loses its stability.

It is 1/μ for the largest μ of -K_G x = μ K x, so the size of the load plays no part in the search.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats, Mask
from fossilfea.base.runtime.threads import shared_out
from fossilfea.fem.procedures.prestress import Prestress, stresses_Pa
from fossilfea.fem.results.buckling import Buckling
from fossilfea.fem.results.statistics import near_peak
from fossilfea.fem.system.geometric_stiffness import GeometricStiffness
from fossilfea.fem.system.recovery import displacement_gradients
from fossilfea.fem.system.system import System
from fossilfea.fem.tensors import AS_MATRIX, principal_values
from fossilfea.geometry.topology import Block
from fossilfea.linalg.davidson import Eigenpair, largest_eigenpair

# The search ends where the most stressed hundredth strains this much: five times what bone bears.
_LAST_STRAIN, _MOST_STRESSED_PERCENT = 0.05, 1.0
# Any solid creases under a stress near its shear modulus. Well short of that, it has been crushed.
_CRUSHING = 0.25
_MOSTLY, _NEARLY_ALL = 0.3, 0.9
_FEW_ELEMENTS, _SPECK = 4, 0.005
# In radians. Linear theory lets a square bar topple sideways, but only once it has bent further.
_BENT_AWAY = 0.5
_MOST_SEARCHES = 8
_SYMMETRIC = 0.03


def lowest_buckling(prestress: Prestress) -> tuple[Buckling | None, float]:
    """With the largest μ, which also says how near the load is to a mode that does not count."""
    stresses, mesh = prestress.stresses_Pa, prestress.system.mesh
    if not (floor := _most_strain(prestress) / _LAST_STRAIN):
        return None, 0.0
    for search in range(_MOST_SEARCHES):
        solid = GeometricStiffness(mesh, stresses) if search else prestress.geometric
        pair = _largest(prestress, solid, floor)
        if pair.value <= floor:
            break
        shape = prestress.system.linkage.spread(pair.vector)
        mode = _Mode.of(prestress.system, prestress.moved_m, stresses, shape, 1 / pair.value)
        if (false := mode.spurious()) is None:
            if mode.bent_by > _BENT_AWAY:
                return None, pair.value
            return Buckling.of(prestress.system, 1 / pair.value, shape, mode.stress_Pa), pair.value
        spans = (span for _, span in mesh.chunks())
        stresses = [s * ~false[span, None, None] for s, span in zip(stresses, spans, strict=True)]
    return None, 0.0


def driving_stress_Pa(system: System, displacement_m: Floats, shape: Floats) -> float | None:
    """For a mode in which a large deflection is about to give way, or None if it is spurious."""
    mode = _Mode.of(system, displacement_m, stresses_Pa(system, displacement_m), shape, 1.0)
    return mode.stress_Pa if mode.spurious() is None else None


def _most_strain(prestress: Prestress) -> float:
    sizes = np.concatenate([np.abs(stress).max((1, 2)) for stress in prestress.stresses_Pa])
    top = sizes >= near_peak(sizes, prestress.system.mesh.volumes_m3, _MOST_STRESSED_PERCENT)
    return float((sizes / prestress.system.properties.youngs_modulus_Pa)[top].min())


def _largest(prestress: Prestress, solid: GeometricStiffness, floor: float) -> Eigenpair:
    system, unknowns = prestress.system, prestress.unknowns

    def search(following: Any) -> Eigenpair:
        def softening(moved: Floats) -> Floats:
            forces = system.dof_map.padded(solid @ moved[: system.mesh.node_count])
            forces += prestress.links(moved)
            if following is not None:
                forces -= np.reshape(following @ moved.ravel(), (-1, 3))
            return np.negative(forces, out=forces)

        operators = unknowns.reduced(softening), unknowns.reduced(prestress.stiffness)
        inverse, trial = unknowns.precondition, prestress.trial
        pair = largest_eigenpair(*operators, inverse, unknowns.noise(), floor, trial)
        if not pair.converged and pair.value > floor:
            raise SolveError(
                "The buckling load did not converge. Look for a piece that hangs by a thread, "
                "moduli that differ a millionfold, or a Poisson's ratio above 0.49."
            )
        return pair

    if (following := prestress.following) is None:
        return search(None)
    pairs = [search((following + following.T) / 2)]
    if _has_free_edge(prestress):
        # Such a load may flutter and never buckle, so it is also taken to keep its direction.
        pairs.append(search(None))
    return max(pairs, key=lambda pair: pair.value)


def _has_free_edge(prestress: Prestress) -> bool:
    """Whether the pressures' stiffness is unsymmetric, tried on a smooth motion."""
    unknowns, following = prestress.unknowns, prestress.following
    moved = unknowns.linkage.spread(unknowns.precondition(unknowns.noise())).ravel()
    one, other = (
        unknowns.gathered(np.reshape(each @ moved, (-1, 3))) for each in (following, following.T)
    )
    odd, even = ((f * unknowns.precondition(f)).sum() for f in (one - other, one + other))
    return bool(odd > _SYMMETRIC**2 * even)


@dataclass(frozen=True, eq=False)
class _Mode:
    """What drives a buckling shape, element by element."""

    driving: Floats
    """The work that compression does in it."""
    crushed: Mask
    volumes_m3: Floats
    bent_by: float
    """How far those elements have turned before it begins."""
    stress_Pa: float
    """Their mean compression."""

    @classmethod
    def of(
        cls, system: System, moved_m: Floats, stresses: list[Floats], shape: Floats, factor: float
    ) -> _Mode:
        mesh = system.mesh

        def measures(chunk: tuple[Block, slice], stress: Floats) -> tuple[Floats, Floats, Floats]:
            points = chunk[0].kind.quadrature()[0]
            slopes = displacement_gradients(mesh, *chunk, shape, points)
            before = displacement_gradients(mesh, *chunk, moved_m, points).mean(1)
            work = -np.einsum("eqij,eqij->eq", slopes @ stress[..., AS_MATRIX], slopes)
            turned = np.square(before - before.swapaxes(1, 2)).sum((1, 2)) / 8
            volumes = mesh.volume_rule(chunk[0], chunk[0].kind.order)[1]
            return (work * volumes).sum(1), turned, principal_values(stress)[..., 2].min(1)

        parts = shared_out(measures, zip(mesh.chunks(), stresses, strict=True))
        work, turned, least = map(np.concatenate, zip(*parts, strict=True))
        driving = np.maximum(work, 0)
        bent_by = factor * np.sqrt(driving @ turned / (driving.sum() or 1))
        stress_Pa = float(-driving @ least / (driving.sum() or 1))
        crushed = -factor * least > _CRUSHING * system.properties.lame_Pa[1]
        return cls(driving, crushed, system.mesh.volumes_m3, float(bent_by), stress_Pa)

    def spurious(self) -> Mask | None:
        """The elements to blame, if it is a crease or a sliver's flap and not the specimen's."""
        if self.driving[self.crushed].sum() > _MOSTLY * self.driving.sum():
            return self.crushed
        few = np.zeros(len(self.driving), dtype=bool)
        few[np.argsort(self.driving)[-_FEW_ELEMENTS:]] = True
        is_local = self.driving[few].sum() > _NEARLY_ALL * self.driving.sum()
        is_small = self.volumes_m3[few].sum() < _SPECK * self.volumes_m3.sum()
        return few if is_local and is_small else None
