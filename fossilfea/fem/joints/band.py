"""A ligament on a mesh: one spring between the mean motions of its two attachments."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from fossilfea.base.errors import InputError, about
from fossilfea.base.records import Floats
from fossilfea.base.units import show_mm
from fossilfea.fem.joints.connection import Connection, JointResult
from fossilfea.fem.joints.ligament import Ligament
from fossilfea.fem.joints.tether import Tether
from fossilfea.fem.system.system import System
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.selection import Patch
from fossilfea.geometry.regions.true_centre import loaded_patch
from fossilfea.linalg.sparse_blocks import by_axis

_SHORTEST_OF_LENGTH = 1e-4
# A ligament tears long before this, so a slack length that asks for it is a slip.
_MOST_STRETCHED = 2.0


@dataclass(frozen=True, eq=False)
class Band(Connection):
    ligament: Ligament
    mesh: Mesh
    ends: tuple[Patch, Patch]
    spanning: Any
    """Three sparse rows, which give the insertion's mean motion less the origin's."""

    @classmethod
    def of(cls, ligament: Ligament, system: System) -> Band:
        mesh, ends = system.mesh, []
        for end, region in (("origin", ligament.origin), ("insertion", ligament.insertion)):
            with about(end):
                ends.append(loaded_patch(region, mesh))
        first, second = (end.shapes.T @ end.areas_m2 / end.area_m2 for end in ends)
        shares = second - first
        shares[np.abs(shares) < 1e-12] = 0
        spanning = by_axis(sparse.csr_array(shares[None]), 3 * system.dof_map.count)
        band = cls(ligament, mesh, (ends[0], ends[1]), spanning)
        if (length_m := np.linalg.norm(band.span_m)) < _SHORTEST_OF_LENGTH * mesh.size_m.max():
            raise InputError(
                f"Both of its ends have their middle at {show_mm(ends[0].centre_m)}, so it has no "
                "direction. Move one, and name the body of each."
            )
        if length_m > _MOST_STRETCHED * band.slack_length_m:
            raise InputError(
                f"Its ends are {show_mm(length_m)} apart, which is over twice its slack_length. "
                "Check that length and its unit."
            )
        return band

    @cached_property
    def span_m(self) -> Floats:
        return self.ends[1].centre_m - self.ends[0].centre_m

    @property
    def slack_length_m(self) -> float:
        return self.ligament.slack_length_m or float(np.linalg.norm(self.span_m))

    @cached_property
    def tethers(self) -> tuple[Tether, ...]:
        length_m = float(np.linalg.norm(self.span_m))
        row = sparse.csr_array(self.span_m[None] / length_m) @ self.spanning
        return (Tether(row, self.ligament.stiffness_N_m, self.slack_length_m - length_m),)

    def state(self, displacement_m: Floats) -> tuple[Floats, float, float]:
        """Its direction, its length and its tension."""
        (tether,), length_m = self.tethers, float(np.linalg.norm(self.span_m))
        now_m = length_m + tether.lengthening_m(displacement_m)
        return self.span_m / length_m, now_m, tether.tension_N(displacement_m)

    def result(self, displacement_m: Floats) -> JointResult:
        along, length_m, tension_N = self.state(displacement_m)
        pulls_Pa = [
            s * tension_N * along / e.area_m2 for s, e in zip((1, -1), self.ends, strict=True)
        ]
        first, second = map(Patch.nodal_forces, self.ends, pulls_Pa)
        result = JointResult.of(
            first,
            second,
            self.mesh.points_m,
            self.ends[0].centre_m,
            tension_N=tension_N,
            length_mm=length_m * 1e3,
            slack_length_mm=self.slack_length_m * 1e3,
            strain_percent=100 * (length_m / self.slack_length_m - 1),
        )
        even = map(np.broadcast_to, pulls_Pa, (end.points_m.shape for end in self.ends))
        regions = self.ligament.origin, self.ligament.insertion
        return replace(result, attachments=tuple(zip(self.ends, even, regions, strict=True)))

    def geometric_stiffness(self, linear_m: Floats) -> Any:
        along, length_m, tension_N = self.state(linear_m)
        across = tension_N / length_m * (np.eye(3) - np.outer(along, along))
        return aslinearoperator(self.spanning.T) @ aslinearoperator(
            sparse.csr_array(across) @ self.spanning
        )
