"""One submodel. Forces drive it, since a coarse parent's displacements are too small."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial import cKDTree

from fossilfea.base.records import Floats, Ints, Mask, evolve, read_only
from fossilfea.fem.strength.fit import Fit
from fossilfea.fem.strength.places import Places
from fossilfea.fem.strength.state import State
from fossilfea.fem.strength.submodel.bisection import INNER, Tetrahedra
from fossilfea.fem.strength.submodel.curving import SIX_NODES, Curving
from fossilfea.fem.strength.submodel.forces import Refined
from fossilfea.fem.strength.submodel.materials import follows_scan, in_elements, of_parents
from fossilfea.fem.strength.submodel.solving import floating_solver
from fossilfea.fem.system.terms import Solid
from fossilfea.fem.tensors import AS_MATRIX
from fossilfea.geometry.cells import TETRA, TETRA10
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.topology import Block
from fossilfea.geometry.vectors import unit_vectors
from fossilfea.materials.voigt import FIRST, SECOND

# A model of no more tetrahedra than this is taken whole.
_FEW_TETRAHEDRA = 600
_RINGS, _MOST_FITS, _AROUND_PEAK = 2, 100, 16


@dataclass(frozen=True, eq=False)
class Reading:
    """The fitted stress at some nodes of a submodel."""

    places: Places
    roughness: Floats
    """How much the elements at each node disagree, as a share of its stress."""
    shares: Floats
    """The value there of a field that was given at the parent's nodes."""


class Submodel:
    def __init__(self, state: State, seed: int, centre_m: Floats, radius_m: float) -> None:
        """The elements within `radius_m` and two layers more, if faces join them to `seed`."""
        layout, mesh = state.layout, state.layout.mesh
        offsets = mesh.centroids_m - centre_m
        chosen = np.einsum("ni,ni->n", offsets, offsets) < radius_m**2
        chosen[seed] = True
        for _ in range(_RINGS):
            chosen = layout.touching(layout.nodes_in(chosen))
        chosen |= layout.nodes_of.nnz < 10 * _FEW_TETRAHEDRA and mesh.element_count < (
            _FEW_TETRAHEDRA if len(mesh.blocks[0].kind.corners) == 4 else _FEW_TETRAHEDRA / 6
        )
        chosen = (groups := layout.groups(chosen)) == groups[seed]
        self.is_whole = bool(chosen.all())
        self._state, self._forces_N = state, state.internal_forces_N(chosen)
        inside = layout.nodes_in(chosen)
        self._cut = inside & layout.nodes_in(layout.touching(inside) & ~chosen)
        holds = [hold for hold in state.holds if (hold.nodes & inside).any()]
        self._loads = [*state.loads, *(load for hold in holds for load in hold.loads)]
        holds = [hold for hold in holds if hold.restraint]
        if state.is_deformed:  # two supports would strain the deformed shape, so one is kept
            holds.sort(
                key=lambda h: np.linalg.norm(mesh.points_m[h.nodes] - centre_m, axis=1).min()
            )
            for hold in holds[1:]:
                self._cut |= hold.nodes & inside
            holds = holds[:1]
        self._planes = [hold for hold in holds if hold.is_exact]
        self._held = state.held(holds) if holds else None
        self.tetrahedra = Tetrahedra(mesh, np.flatnonzero(chosen))
        self._curving = Curving(self.tetrahedra, mesh.points_m[self._cut])

    def solve(self) -> None:
        """On the tetrahedra as they now are."""
        state, tetrahedra, system = self._state, self.tetrahedra, self._state.layout.system
        nodes, ends = tetrahedra.quadratic()
        self._from_parent = from_parent = tetrahedra.interpolation(nodes)
        flat_m, (rows, sides) = (
            from_parent @ state.layout.mesh.points_m,
            np.nonzero(tetrahedra.faces != INNER),
        )
        faces = nodes[rows[:, None], SIX_NODES[sides]], tetrahedra.faces[rows, sides]
        part = Refined(flat_m, nodes, tetrahedra.parents, *faces, from_parent)
        forces = sum((load.forces_N(part) for load in self._loads), np.zeros_like(flat_m))
        if self._cut.any():
            same = cKDTree(flat_m).query(state.layout.mesh.points_m[self._cut])[1]
            np.add.at(forces, same, (self._forces_N - from_parent.T @ forces)[self._cut])
        points_m, sound = self._curving.curved(nodes, ends, flat_m)
        self._parents, self._on_surface = tetrahedra.parents, np.zeros(len(flat_m), dtype=bool)
        self._on_surface[faces[0]] = True
        if not sound.all():
            used = np.bincount(nodes[sound].ravel(), minlength=len(flat_m)) > 0
            heirs = np.flatnonzero(used)[cKDTree(points_m[used]).query(points_m[~used])[1]]
            np.add.at(forces, heirs, forces[~used])
            nodes, forces, points_m = (
                (used.cumsum() - 1)[nodes[sound]],
                forces[used],
                points_m[used],
            )
            self._parents, self._on_surface = self._parents[sound], self._on_surface[used]
            self._from_parent = from_parent = from_parent[np.flatnonzero(used)]
        self._rest_m = points_m
        moved, held = from_parent @ state.displacement_m, self._held_here()
        if state.is_deformed:
            points_m, moved = points_m + moved, 0 * moved
        mesh = Mesh((points_m, "m"), {"tetra10": nodes[:1]})
        block, numbers = Block(TETRA10, nodes.astype(np.int32)), np.arange(len(nodes))
        self._mesh = evolve(mesh, blocks=(block,), element_ids=numbers)
        mixed = self._properties = of_parents(system.properties, self._parents)
        if follows_scan(system):
            samples_m = TETRA10.shape(TETRA10.quadrature(5)[0]) @ self._rest_m[nodes]
            mixed, self._properties = in_elements(system, samples_m, self._parents)
        solid = Solid(self._mesh, mixed.law)
        make = partial(floating_solver, solid, held, [np.arange(len(points_m))])
        with system.derived.keeper(solid, held, make) as solve:
            self._displacement_m: Floats = solve(forces, np.einsum("nij,nj->ni", held, moved))

    def parent_at(self, point_m: Floats) -> int:
        middles = self._rest_m[self._mesh.blocks[0].nodes[:, :4]].mean(1)
        return int(self._parents[np.linalg.norm(middles - point_m, axis=1).argmin()])

    def read(
        self, material: int, centre_m: Floats, reach_m: float, length_m: float, field: Floats
    ) -> Reading | None:
        """At one material's nodes within `reach_m`, fitted over `length_m`."""
        properties, rest_m = self._properties, self._rest_m
        nodes, distances = self._mesh.blocks[0].nodes, np.linalg.norm(rest_m - centre_m, axis=1)
        ours: Mask = properties.index == material
        if not ours.any():
            return None
        reach_m = max(reach_m, 1.01 * distances[nodes[ours]].min())
        elements = np.flatnonzero(ours & (distances[nodes].min(1) <= reach_m + 1.2 * length_m))
        block = Block(TETRA10, nodes[elements])
        near = evolve(self._mesh, blocks=(block,), element_ids=elements)
        solid = Solid(near, of_parents(properties, elements).law)
        inner = TETRA10.quadrature()[0]
        strain = solid.strain(self._displacement_m, block, slice(None), inner)
        values = np.concatenate([solid.law.stress_Pa(strain, slice(None)), strain], axis=2)
        at_corners = np.linalg.inv(TETRA.shape(inner)) @ values
        is_fine = np.median(near.volumes_m3) < (length_m / 10) ** 3
        reference, weights = TETRA10.quadrature() if is_fine else TETRA10.quadrature(5)
        points: Floats = TETRA10.shape(reference) @ rest_m[block.nodes]
        volumes: Floats = np.abs(block.determinants(rest_m, reference)) * weights
        samples = points, volumes, TETRA.shape(reference) @ at_corners
        points, volumes, values = self._mirrored(*samples, centre_m, reach_m + length_m)
        starts = volumes.shape[1] * np.arange(len(elements) + 1)
        fit = Fit(near, 0 * elements, starts, points.reshape(-1, 3), volumes.ravel())
        stress, strain = map(read_only, np.hsplit(values.reshape(-1, 12), 2))
        read, first, which = np.unique(block.nodes, return_index=True, return_inverse=True)
        at_nodes = (TETRA.shape(TETRA10.nodes) @ at_corners).reshape(-1, 12)
        sums = np.column_stack([np.bincount(which.ravel(), column) for column in at_nodes.T])
        mean = sums / np.bincount(which.ravel())[:, None]
        spread = np.square(at_nodes - mean[which.ravel()])[:, :6].sum(1)

        def fitted(rows: Ints) -> Places:
            at_m = rest_m[read[rows]]
            found = fit.at(at_m, first[rows] // 10, length_m, stress, strain)
            tensors = np.hsplit(np.where(np.isnan(found), mean[rows], found), 2)
            return Places(properties.materials, at_m, np.full(len(rows), material), *tensors)

        kept: Ints = np.flatnonzero(distances[read] <= reach_m)
        on_surface = self._on_surface[read[kept]]
        chosen, places = _towards_peak(
            rest_m[read[kept]], on_surface, length_m, lambda rows: fitted(kept[rows])
        )
        kept = kept[chosen]
        rough = np.sqrt(np.bincount(which.ravel(), spread) / np.bincount(which.ravel()))[kept]
        size = np.linalg.norm(places.stress_Pa, axis=1)
        weights = abs(self._from_parent[read[kept]])
        return Reading(
            places, rough / np.where(size > 0, size, 1), weights @ field / weights.sum(1)
        )

    def _mirrored(
        self, points_m: Floats, volumes: Floats, values: Floats, centre_m: Floats, reach_m: float
    ) -> tuple[Floats, Floats, Floats]:
        """Each element's samples with their images in any plane of symmetry, as in the whole."""
        layout = self._state.layout
        for hold in self._planes:
            faces = np.flatnonzero(hold.faces)
            middles = layout.mesh.points_m[layout.mesh.topology.polygons[faces]].mean(1)
            face = np.linalg.norm(middles - centre_m, axis=1).argmin()
            normal = unit_vectors(layout.face_areas_m2[faces[face]])
            if abs((centre_m - middles[face]) @ normal) < reach_m:
                mirror = np.eye(3) - 2 * np.outer(normal, normal)
                tensors = values.reshape(*volumes.shape, 2, 6)[..., AS_MATRIX]
                images = (mirror @ tensors @ mirror)[..., FIRST, SECOND]
                points_m = np.hstack(
                    [points_m, (points_m - middles[face]) @ mirror + middles[face]]
                )
                volumes = np.hstack([volumes, volumes])
                values = np.hstack([values, images.reshape(values.shape)])
        return points_m, volumes, values

    def _held_here(self) -> Floats:
        """A new node is held in the directions that hold all the nodes that it follows."""
        held = np.zeros((self._from_parent.shape[0], 3, 3))
        if self._held is not None:
            follows = (self._from_parent != 0) * 1.0
            mean = follows @ self._held.reshape(-1, 9) / follows.sum(1)[:, None]
            some = np.flatnonzero(mean.any(1))
            sizes, axes = np.linalg.eigh(mean[some].reshape(-1, 3, 3))
            held[some] = axes * (sizes > 0.97)[:, None] @ axes.transpose(0, 2, 1)
        return held


def _towards_peak(
    points_m: Floats, on_surface: Mask, length_m: float, fitted: Callable[[Ints], Places]
) -> tuple[Ints, Places]:
    """Fits are dear and change slowly, so they are read on a grid, and then round the worst."""
    rows = np.argsort(~on_surface, kind="stable")
    if len(rows) > _MOST_FITS:
        cells = np.floor((points_m[rows] - points_m.min(0)) / (0.4 * length_m)).astype(np.int64)
        rows = rows[np.unique(cells @ [1 << 40, 1 << 20, 1], return_index=True)[1]]
    places = fitted(rows)
    while True:
        top = places.points_m[places.utilisation.argmax()]
        nearest = np.linalg.norm(points_m - top, axis=1).argsort()[:_AROUND_PEAK]
        if not len(more := np.setdiff1d(nearest, rows)):
            return rows, places
        rows, places = np.append(rows, more), Places.of(places.materials, places, fitted(more))
