"""Pins and hinges on a body that turns. Each point is carried round by its patch."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.spatial.transform import Rotation

from fossilfea.base.records import Floats
from fossilfea.fem.model.pivot_patch import Pivot
from fossilfea.fem.system.geometric_stiffness import Arms, fitted_rotation
from fossilfea.fem.system.linkage import Linkage
from fossilfea.fem.system.pivot_constraints import (
    bordered,
    joint_forces_N,
    pivot_forces_N,
    pivot_rows,
)
from fossilfea.fem.system.system import LoadCase


@dataclass(frozen=True, eq=False, kw_only=True)
class _MovedPivot(Pivot):
    unmoved: Pivot
    weights_at_rest: Floats

    @classmethod
    def of(cls, pivot: Pivot, displacement_m: Floats, *, in_joint: bool = False) -> _MovedPivot:
        """The directions of a joint turn with its body."""
        patch, shares = pivot.patch, _shares(pivot)
        moved = patch.points_m + patch.shapes @ displacement_m[: patch.shapes.shape[1]]
        centre, centre_at_rest = shares @ moved, shares @ patch.points_m
        turn = Rotation.align_vectors(moved - centre, patch.points_m - centre_at_rest, shares)[0]
        same = {field.name: getattr(pivot, field.name) for field in fields(pivot)}
        point_m = centre + turn.apply(pivot.point_m - centre_at_rest)
        changed = {"point_m": point_m, "patch": replace(patch, points_m=moved)}
        if in_joint:
            changed["directions"] = turn.apply(np.array(pivot.directions))
        return cls(**same | changed, unmoved=pivot, weights_at_rest=pivot.weights(patch.points_m))

    @property
    def at_rest(self) -> Pivot:
        return self.unmoved

    def weights(self, points_m: Floats) -> Floats:
        return self.weights_at_rest


def with_pivots_moved(case: LoadCase, linkage: Linkage, displacement_m: Floats) -> LoadCase:
    """Held for small motions from there. `linkage` has moved likewise."""
    if case.constraints.borders is None:
        return case
    restraints = {
        name: replace(each, pivots=tuple(_MovedPivot.of(p, displacement_m) for p in each.pivots))
        for name, each in case.restraints.items()
    }

    def moved(first: Pivot, second: Pivot) -> tuple[Pivot, Pivot]:
        first = _MovedPivot.of(first, displacement_m, in_joint=True)
        return first, replace(_MovedPivot.of(second, displacement_m), directions=first.directions)

    joints = {
        name: replace(joint, pairs=tuple(moved(*pair) for pair in joint.pairs))
        for name, joint in case.pivot_joints.items()
    }
    constraints = bordered(case.constraints, pivot_rows(restraints, joints, linkage), linkage)
    return replace(case, restraints=restraints, constraints=constraints, pivot_joints=joints)


def back_to_pivots_m(at_rest: LoadCase, moved: LoadCase) -> Floats:
    """A small motion of the independent unknowns that brings each point back to its place."""
    step = np.zeros_like(moved.constraints.displacement_m)
    if (borders := moved.constraints.borders) is not None:
        pairs = zip(_pivots(at_rest), _pivots(moved), strict=True)
        each = (p.directions @ (p.point_m - now.point_m) for p, now in pairs)
        gaps_m = np.concatenate([*each, *(joint.gaps_m() for joint in moved.pivot_joints.values())])
        step[borders.nodes] = np.einsum("mni,m->ni", borders.basis, borders.mixes @ gaps_m)
    return step


def pivot_arms(case: LoadCase, linkage: Linkage, unbalanced_N: Floats) -> Iterator[Arms]:
    """From each point to the middle of its patch."""
    if case.constraints.borders is None:
        return
    held = case.constraints, linkage.gathered(unbalanced_N)
    forces_N = [f for own in pivot_forces_N(case.restraints, *held).values() for f in own]
    loaded = [*zip(_pivots(case), forces_N, strict=True)]
    for name, own in joint_forces_N(case.pivot_joints, *held).items():
        for (first, second), force_N in zip(case.pivot_joints[name].pairs, own, strict=True):
            loaded += [(first, force_N), (second, -force_N)]
    for pivot, force_N in loaded:
        patch, shares = pivot.patch, _shares(pivot)
        centre = shares @ patch.points_m
        turning = fitted_rotation(linkage.dof_map, patch.shapes, patch.points_m - centre, shares)
        yield Arms.of(turning, -force_N[None], (pivot.point_m - centre)[None])


def _pivots(case: LoadCase) -> list[Pivot]:
    return [pivot for restraint in case.restraints.values() for pivot in restraint.pivots]


def _shares(pivot: Pivot) -> Floats:
    weighted = pivot.patch.areas_m2 * pivot.weights(pivot.patch.points_m)
    return np.asarray(weighted / weighted.sum())
