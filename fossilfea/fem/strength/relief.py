"""The stress with a rigid support's reaction spread smoothly.

The peak at the edge of a rigid support is the model's and not the bone's, and no averaging mends
it. So the same resultants are spread in several smooth ways, and the way that stresses the bone
least is kept: linearly, as in a beam, or by a bed of springs, which a thin wall needs. Each is in
balance, so none can hide a load.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull, QhullError, cKDTree

from fossilfea.base.records import Floats, Ints, Mask, evolve
from fossilfea.fem.strength.estimate import averaged
from fossilfea.fem.strength.holds import Hold
from fossilfea.fem.strength.layout import Layout
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.submodel.forces import Density, mass_matrix
from fossilfea.fem.strength.submodel.materials import of_parents
from fossilfea.fem.strength.submodel.solving import Bed, floating_solver
from fossilfea.fem.system.terms import Solid
from fossilfea.geometry.topology import Block, components
from fossilfea.geometry.vectors import unit_vectors
from fossilfea.linalg.multigrid import rigid_modes

# Saint-Venant: forces that balance are not felt beyond about their own width.
_REACH_OF_WIDTH = 1.0
_WORTH_A_CHANGE, _STIFFENING = 0.97, 4


def peak(state: State, elements: Mask) -> float:
    """The greatest utilisation at the nodes of these elements."""
    layout = state.layout
    nodal = averaged(state, layout.touching(layout.nodes_in(elements)))
    return float(nodal.taken(np.flatnonzero(layout.rows_in(elements))).utilisation.max())


def relieved(state: State, hold: Hold) -> tuple[State, Mask]:
    """The state without that hold, and the elements whose stress has changed."""
    layout, mesh = state.layout, state.layout.mesh
    patches = _patches(layout, hold)
    width_m = max(float(np.linalg.norm(np.ptp(mesh.points_m[n], axis=0))) for n in patches)
    zone = _Zone(state, hold, _around(layout, hold, _REACH_OF_WIDTH * width_m))
    away = zone.elements & ~layout.touching(layout.nodes_in(layout.touching(hold.rim)))
    tried, best, before = list[float](), state, peak(state, away) if away.any() else 0.0

    def is_enough(spread: State) -> bool:
        """No way can lower a peak that lies away from the support's edge, and was there before."""
        nonlocal best
        used = peak(spread, zone.elements)
        tried.append(used / (_WORTH_A_CHANGE if tried else 1))
        best = spread if np.argmin(tried) == len(tried) - 1 else best
        return _WORTH_A_CHANGE * used < before

    ways = list(_ways(layout, hold, patches))
    if not any(is_enough(zone.spread(patches, *way)) for way in ways):
        size_m = layout.sizes_m[mesh.topology.owners[hold.faces]].mean()
        depth_m, softer = width_m / _STIFFENING, tried[-1]
        gripped = None if ways[-1][0] else ways[-1][1]
        while depth_m > size_m:
            if is_enough(zone.bedded(depth_m, gripped)) or tried[-1] > softer:
                break
            depth_m, softer = depth_m / _STIFFENING, _WORTH_A_CHANGE * tried[-1]
    changed, firsts = zone.elements.copy(), layout.sample_starts[:-1][zone.elements]
    changed[zone.elements] = (best.stress_Pa[firsts] != state.stress_Pa[firsts]).any(1)
    return best, changed


def _patches(layout: Layout, hold: Hold) -> list[Ints]:
    """The nodes of each separate part of it, which keeps its own resultants."""
    polygons, points = layout.mesh.topology.polygons[hold.faces], layout.mesh.points_m
    groups = components(polygons[:, [0, 1, 0, 2, 0, 3]].reshape(-1, 2), len(points))
    corners, nodes = np.unique(polygons), np.flatnonzero(hold.nodes)
    group = groups[corners[cKDTree(points[corners]).query(points[nodes])[1]]]
    return [nodes[group == each] for each in np.unique(group)]


def _around(layout: Layout, hold: Hold, reach_m: float) -> Mask:
    points, centroids = layout.mesh.points_m[hold.nodes], layout.mesh.centroids_m
    low, high = points.min(0) - reach_m, points.max(0) + reach_m
    zone = ((centroids > low) & (centroids < high)).all(1)
    tree = cKDTree(points[:: len(points) // 300 + 1])
    zone[zone] = tree.query(centroids[zone])[0] < reach_m
    zone = layout.touching(layout.nodes_in(zone) | hold.nodes)
    groups = layout.groups(zone)
    return zone & np.isin(groups, groups[layout.mesh.topology.owners[hold.faces]])


def _ways(layout: Layout, hold: Hold, patches: list[Ints]) -> Iterator[tuple[bool, Floats]]:
    """Over faces or through elements, and with what weights."""
    mesh, areas = layout.mesh, layout.face_areas_m2
    size_m = float(layout.sizes_m[mesh.topology.owners[hold.faces]].mean())
    facing, gripped = np.zeros(len(areas)), np.zeros(mesh.element_count)
    all_gripped = True
    for nodes in patches:
        faces = hold.faces & (layout.face_nodes @ np.isin(np.arange(mesh.node_count), nodes) > 0)
        whole, area = areas[faces].sum(0), np.linalg.norm(areas[faces], axis=1).sum()
        # By projected area, a cap bears on its end alone, and drags on no side.
        ends = np.maximum(unit_vectors(areas[faces]) @ unit_vectors(whole), 0)
        facing[faces] = ends if np.linalg.norm(whole) > 0.01 * area else 1
        inside = _in_hull(mesh.points_m[nodes], mesh.centroids_m)
        all_gripped &= bool(mesh.volumes_m3[inside].sum() > 0.15 * area * size_m)
        gripped[inside] = 1
    # A stiff cortex bears more than its core.
    stiffness = layout.system.properties.youngs_modulus_Pa
    gripped, behind = gripped * stiffness, stiffness[mesh.topology.owners]
    yield True, np.where(facing > 1e-6, facing * behind, 0)
    if all_gripped:
        yield False, gripped


def _in_hull(points_m: Floats, centroids_m: Floats) -> Ints:
    inside = np.flatnonzero(
        ((centroids_m > points_m.min(0)) & (centroids_m < points_m.max(0))).all(1)
    )
    try:
        planes = ConvexHull(points_m).equations if len(inside) else np.empty((0, 4))
    except QhullError:  # it is flat
        return inside[:0]
    for some in np.array_split(planes, len(planes) // 50 + 1):
        inside = inside[(centroids_m[inside] @ some[:, :3].T + some[:, 3] < 0).all(1)]
    return inside


def _spread(state: State, hold: Hold, patches: list[Ints], mass: Any) -> Floats:
    """A linear field on each patch, with its reaction's force and moment."""
    layout = state.layout
    points, values = layout.mesh.points_m, np.zeros_like(hold.forces_N)
    nodes = np.flatnonzero(hold.nodes | (mass.diagonal() > 0))
    mass, points = mass[nodes][:, nodes], points[nodes]
    listed = np.concatenate(patches)
    nearest = cKDTree(layout.mesh.points_m[listed]).query(points)[1]
    patch = np.repeat(np.arange(len(patches)), [len(each) for each in patches])[nearest]
    for number in range(len(patches)):
        rows = np.flatnonzero(patch == number)
        own_mass, forces = mass[rows][:, rows], hold.forces_N[nodes[rows]]
        middle, size_m = points[rows].mean(0), np.ptp(points[rows], axis=0).max()
        modes = rigid_modes((points[rows] - middle) / size_m)
        # What a plane of symmetry resists is left to it, as the other half would cancel it.
        if planes := [h for h in state.holds if h.is_exact and h.nodes[patches[number]].any()]:
            on = np.any([plane.nodes for plane in planes], axis=0)
            theirs = rigid_modes((layout.mesh.points_m[on] - middle) / size_m)
            resisted = (state.held(planes)[on] @ theirs).reshape(-1, 6)
            sizes, mixes = np.linalg.eigh(resisted.T @ resisted)
            modes = modes @ mixes[:, sizes <= 1e-8 * sizes.max()]
        pushed = (own_mass @ modes.reshape(len(rows), -1)).reshape(modes.shape)
        matrix = np.einsum("nij,nik->jk", modes, pushed)
        wanted = np.einsum("nij,ni->j", modes, forces)
        values[nodes[rows]] = modes @ (np.linalg.pinv(matrix, 1e-9) @ wanted)
    return values


class _Zone:
    """The elements round a hold, in which forces that balance its reaction change the stress."""

    def __init__(self, state: State, hold: Hold, elements: Mask) -> None:
        self._state, self._hold, self.elements = state, hold, elements
        layout, mesh = state.layout, state.layout.mesh
        self._others = tuple(each for each in state.holds if each is not hold)
        self._held = state.held([each for each in self._others if each.is_exact])
        self._used, chosen = layout.nodes_in(elements), np.flatnonzero(elements)
        numbers, groups = (np.cumsum(self._used) - 1).astype(np.int32), layout.groups(elements)
        blocks = [Block(b.kind, numbers[b.nodes[elements[s]]]) for b, s in mesh.spans()]
        part = evolve(
            mesh,
            points_m=state.points_m[self._used],
            blocks=tuple(block for block in blocks if len(block.nodes)),
            element_ids=chosen,
            fully_integrated=~mesh.incompatible_modes[elements],
        )
        self._solid = Solid(part, of_parents(layout.system.properties, chosen).law)
        self._pieces = [numbers[layout.nodes_in(groups == g)] for g in np.unique(groups[elements])]

    def spread(self, patches: list[Ints], on_faces: bool, weights: Floats) -> State:
        layout, used = self._state.layout, self._used
        mass = mass_matrix(layout.mesh, weights, on_faces=on_faces)
        values = _spread(self._state, self._hold, patches, mass)
        forces = (mass @ values - self._hold.forces_N)[used]
        return self._with(self._floating(forces, 0 * forces), Density(on_faces, weights, values))

    def bedded(self, depth_m: float, gripped: Floats | None) -> State:
        """On springs as stiff as that depth of the solid: in what is gripped, or else on faces."""
        state, hold, used, mesh = self._state, self._hold, self._used, self._state.layout.mesh
        on_faces = gripped is None
        if gripped is None:
            moduli = state.layout.system.properties.youngs_modulus_Pa
            weights = hold.faces * moduli[mesh.topology.owners] / depth_m
        else:
            weights = gripped * self.elements / depth_m**2
        mass, along = mass_matrix(mesh, weights, on_faces=on_faces)[used][:, used], np.eye(3)
        if hold.restraint:
            nearest = cKDTree(mesh.points_m[hold.nodes]).query(mesh.points_m[used])[1]
            along = state.held([hold])[hold.nodes][nearest]
        bed = Bed(mass, along * (mass.diagonal() > 0)[:, None, None])
        solve = floating_solver(self._solid, self._held[used], self._pieces, bed)
        moved = solve(-hold.forces_N[used], 0 * hold.forces_N[used])
        values = np.zeros_like(hold.forces_N)
        values[used] = -np.einsum("nij,nj->ni", bed.along, moved)
        return self._with(moved, Density(on_faces, weights, values))

    @cached_property
    def _floating(self) -> Callable[[Floats, Floats], Floats]:
        return floating_solver(self._solid, self._held[self._used], self._pieces)

    def _with(self, moved_m: Floats, load: Density) -> State:
        state, solid, start = self._state, self._solid, 0
        stress, strain = state.stress_Pa.copy(), state.strain.copy()
        rows = state.layout.samples_of(np.flatnonzero(self.elements))
        for block, span in solid.mesh.chunks():
            more = solid.strain(moved_m, block, span, block.kind.quadrature()[0])
            here = rows[start : (start := start + more.size // 6)]
            strain[here] += more.reshape(-1, 6)
            stress[here] += solid.law.stress_Pa(more, span).reshape(-1, 6)
        loads = (*state.loads, load)
        return replace(state, stress_Pa=stress, strain=strain, loads=loads, holds=self._others)
