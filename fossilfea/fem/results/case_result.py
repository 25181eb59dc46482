"""The answer for one load case."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Protocol

import numpy as np

from fossilfea.base.errors import warn_all
from fossilfea.base.records import Floats, read_only
from fossilfea.base.runtime.blas import one_blas_thread
from fossilfea.base.runtime.threads import shared_out
from fossilfea.base.units import Quantity
from fossilfea.fem.joints.connection import JointResult
from fossilfea.fem.results.buckling import Buckling
from fossilfea.fem.results.equilibrium import Balance, Reaction, equilibrium
from fossilfea.fem.results.fields import scalar_field
from fossilfea.fem.results.statistics import volume_statistics
from fossilfea.fem.strength.along_path import Path, along_path
from fossilfea.fem.strength.check import check_strength
from fossilfea.fem.strength.search import Findings
from fossilfea.fem.strength.verdict import Verdict, body_region
from fossilfea.fem.system.large_rotation.corotational import CorotationalSolid
from fossilfea.fem.system.recovery import SplitNodes
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.fem.tensors import Tensors
from fossilfea.geometry.cells import CellType
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Body, Region
from fossilfea.geometry.topology import Block
from fossilfea.linalg.conjugate_gradients import Convergence

_DERIVED = ("elements", "samples", "nodes")
# The arrays of `Tensors`, with the measures that it keeps.
_BYTES_FOR_EACH_PLACE = 210


class Stability(Path["CaseResult"], Protocol):
    linear_m: Floats

    @property
    def asked(self) -> str: ...
    @property
    def buckling(self) -> Buckling | None: ...


@dataclass(frozen=True, eq=False, repr=False)
class CaseResult:
    """The results of one load case. Stress and strain are derived when they are first asked for."""

    system: System
    conditions: LoadCase
    displacement_m: Floats
    """A row for each node of `mesh`."""
    nodal_reactions_N: Floats
    """The supports' force at each node."""
    reactions: Mapping[str, Reaction]
    """What each support does to the specimen, by name."""
    strain_energy_J: float
    balance: Balance
    """The force and the moment that are left over, as shares of the load."""
    convergence: Convergence
    stability: Stability | None = None
    """None for an instant of a motion, or a state on the way to failure."""
    joints: Mapping[str, JointResult] = field(default_factory=dict)
    """What each joint does to the first of its bodies, by name."""
    ligaments: Mapping[str, JointResult] = field(default_factory=dict)
    """What each ligament does to its origin, by name."""

    @classmethod
    def of(
        cls, system: System, case: LoadCase, moved_m: Floats, internal_N: Floats, how: Convergence
    ) -> CaseResult:
        """From a displacement and its K u, each with a row for each of the DOF map's."""
        nodal, reactions, balance, joints = equilibrium(system, case, moved_m, internal_N)
        by_node = read_only(moved_m[: system.mesh.node_count])
        energy_J = float((internal_N * moved_m).sum() / 2)
        result = cls(system, case, by_node, nodal, reactions, energy_J, balance, how)
        joints |= {name: each.result(moved_m) for name, each in system.joints.items()}
        return replace(
            result,
            joints={name: joints[name] for name in system.described if name in joints},
            ligaments={name: each.result(moved_m) for name, each in system.ligaments.items()},
        )

    @property
    def name(self) -> str:
        return self.conditions.name

    @property
    def mesh(self) -> Mesh:
        """The mesh as it was solved, with its mid-edge nodes."""
        return self.system.mesh

    @property
    def displacement_mm(self) -> Floats:
        return self.displacement_m * 1e3

    @property
    def max_displacement_mm(self) -> float:
        return float(np.linalg.norm(self.displacement_mm[self.mesh.solid_nodes], axis=1).max())

    @property
    def deflection(self) -> str:
        """ "large" if it was solved in the deformed shape, and "small" if it is linear."""
        return "large" if isinstance(self.system.solid, CorotationalSolid) else "small"

    @property
    def linear_max_displacement_mm(self) -> float:
        """The greatest displacement by linear theory, whichever was solved."""
        if self.stability is None:
            return self.max_displacement_mm
        moved_mm = 1e3 * self.stability.linear_m[self.system.dof_map.on_solid]
        return float(np.linalg.norm(moved_mm, axis=1).max())

    @property
    def buckling(self) -> Buckling | None:
        """The lowest buckling load and its shape, or None if it is far beyond bone's strength."""
        return None if self.stability is None else self.stability.buckling

    @property
    def reaction_N(self) -> Floats:
        """The total force of the supports on the specimen."""
        total: Floats = self.nodal_reactions_N.sum(0)
        return total

    @cached_property
    def elements(self) -> Tensors:
        """At the centroid of each element."""
        return self._inside(lambda kind: kind.centre)

    @cached_property
    def samples(self) -> Tensors:
        """At the quadrature points, each of which stands for one of `system.sample_volumes_m3`."""
        return self._inside(lambda kind: kind.quadrature()[0])

    @cached_property
    def nodes(self) -> Tensors:
        """Averaged at nodes. One where materials meet has a row for each: see `split_nodes`."""
        split = self.split_nodes
        self.system.derived.make_room(self, _DERIVED, _BYTES_FOR_EACH_PLACE * len(split.nodes))
        stress, strain = split.averages(self.samples.stress_Pa, self.samples.strain)
        moved = self.displacement_m[split.nodes]
        return Tensors(*map(read_only, (split.points_m, split.material, stress, strain, moved)))

    @property
    def split_nodes(self) -> SplitNodes:
        return self.system.split_nodes

    def point_reactions(self, support: str) -> tuple[Floats, Floats]:
        """The force at each point of a pin or a hinge.

        Parameters
        ----------
        support : str
            Its name.

        Returns
        -------
        points_mm, forces_N : ndarray
            A row for each point.
        """
        points_m = [pivot.point_m for pivot in self.conditions.restraints[support].pivots]
        return np.reshape(points_m, (-1, 3)) * 1e3, self.reactions[support].pivot_forces_N

    def statistics(self, field: str = "von_mises", material: str | None = None) -> dict[str, float]:
        """A field's extremes, and its mean and percentiles by volume.

        Parameters
        ----------
        field : str
            As for `Solution.plot`.
        material : str, optional
            The one material to count.

        Returns
        -------
        dict
            "min", "max", "mean" and percentiles such as "p95", in the field's unit.
        """
        measure, volumes = scalar_field(field).of, self.system.sample_volumes_m3
        inside, outside = measure(self.samples), measure(self.nodes)
        if material is not None:
            number = self.system.material_number(material)
            here = self.samples.material == number
            inside, volumes = inside[here], volumes[here]
            outside = outside[self.nodes.material == number]
        return {
            "min": float(min(inside.min(), outside.min())),
            "max": float(max(inside.max(), outside.max())),
            **volume_statistics(inside, volumes),
        }

    @one_blas_thread()
    def verdict(
        self,
        regions: Mapping[str, Region] | None = None,
        margin: Quantity | None = None,
        length: Quantity | None = None,
    ) -> Verdict:
        """Safety factors by material and region, refined where they are decided.

        Parameters
        ----------
        regions : mapping of str to Region, optional
            Named parts that get figures of their own.
        margin : length, optional
            Leave out what is this near to a support or a load. By default nothing is left out.
        length : length, optional
            The radius over which stress is judged. The default is 0.5 mm, or the input's
            resolution if that is coarser (three voxels, for a voxel mesh with steps), and less on
            a specimen under 25 mm long.

        Returns
        -------
        Verdict
            The safety factors and the hot spots.
        """
        key = (*(regions or {}).items(), repr(margin), repr(length))
        if key not in self._verdicts:
            bodies = {body_region(name): Body(name) for name in self.mesh.bodies}
            path, findings = self.stability, Findings()
            verdict = check_strength(self, {**bodies, **(regions or {})}, margin, length, findings)
            if path is not None:
                shared = None if path.has_corners else findings
                judge = partial(
                    check_strength, regions={}, margin=margin, length=length, findings=shared
                )
                verdict = along_path(verdict, self, path, judge)
            self._verdicts[key] = verdict
        else:
            warn_all(self._verdicts[key].warnings)
        return self._verdicts[key]

    @cached_property
    def _verdicts(self) -> dict[object, Verdict]:
        return {}

    @cached_property
    def safety_factor(self) -> dict[str, float | None]:
        """The verdict's least safety factor for each material, or None where it has no strength."""
        return self.verdict().safety_factor

    def _inside(self, reference_points: Callable[[CellType], Floats]) -> Tensors:
        mesh, properties, chunks = self.mesh, self.system.properties, list(self.mesh.chunks())
        ends = np.cumsum([0, *(len(b.nodes) * len(reference_points(b.kind)) for b, _ in chunks)])
        count = int(ends[-1])
        self.system.derived.make_room(self, _DERIVED, _BYTES_FOR_EACH_PLACE * count)
        points, stress, strain, moved = (np.empty((count, width)) for width in (3, 6, 6, 3))
        material, solid = np.empty(count, properties.index.dtype), self.system.solid

        def fill(number: int, chunk: tuple[Block, slice]) -> None:
            (block, span), rows = chunk, slice(*ends[number : number + 2])
            shape = block.kind.shape(reference := reference_points(block.kind))
            found = solid.stress_and_strain(self.displacement_m, block, span, reference)
            stress[rows], strain[rows] = (each.reshape(-1, 6) for each in found)
            material[rows] = np.repeat(properties.index[span], len(reference))
            for inside, nodal in ((points, mesh.points_m), (moved, self.displacement_m)):
                inside[rows] = (shape @ np.take(nodal, block.nodes, axis=0)).reshape(-1, 3)

        shared_out(fill, enumerate(chunks))
        return Tensors(*map(read_only, (points, material, stress, strain, moved)))

    def __repr__(self) -> str:
        return f"CaseResult('{self.name}': greatest displacement {self.max_displacement_mm:.4g} mm)"
