"""Find what can still move, before solving. A converged solve does not show that nothing can.

Each face-connected piece is taken as a rigid body. Supports, and nodes that pieces share, each
give equations on those bodies' motions; any motion that satisfies them all is free. Links and rods
give more equations, and each node that only they touch, or that they rotate, is one more body.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fossilfea.base.errors import SolveError
from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.base.units import show_direction, show_mm
from fossilfea.fem.model.constraints import Constraints
from fossilfea.fem.system.linkage import Linkage
from fossilfea.fem.system.terms import Term
from fossilfea.geometry.mesh import Mesh
from fossilfea.linalg.factoring import factor
from fossilfea.linalg.multigrid import rigid_modes

# A lever shorter than a hundred-thousandth of a piece, squared, holds nothing.
_NO_HOLD = 1e-10
_MOST_LINKED_PIECES = 400
_MOST_BODIES_FOR_DENSE = 100


def require_held(linkage: Linkage, held: Constraints, terms: Iterable[Term], *pivots: Any) -> None:
    """`held` is what is held to the ground, and `terms` are those besides the solid.

    `pivots` are sparse rows that are held at zero too.
    """
    bodies = _Bodies.of(linkage)
    for loose, free in _free_groups(bodies, linkage, held, terms, pivots):
        amounts, pieces = np.square(free).sum((1, 2)), int((loose < bodies.count).sum())
        # A piece that moves says more than the link nodes that move with it.
        freest = int((amounts[:pieces] if (amounts[:pieces] > 1e-8).any() else amounts).argmax())
        raise SolveError(bodies.explain(int(loose[freest]), free[freest]))


def free_motions(
    linkage: Linkage, held: Constraints, terms: Iterable[Term], *pivots: Any
) -> Floats:
    """What `require_held` would refuse: a flattened row for each, which moves by about one."""
    bodies = _Bodies.of(linkage)
    motion, found = sparse.csc_array(bodies.motion), [np.empty((0, bodies.motion.shape[0]))]
    for loose, free in _free_groups(bodies, linkage, held, terms, pivots):
        columns = (6 * loose[:, None] + np.arange(6)).ravel()
        found.append((motion[:, columns] @ free.reshape(len(columns), -1)).T)
    return np.vstack(found)


def _free_groups(
    bodies: _Bodies, linkage: Linkage, held: Constraints, terms: Iterable[Term], pivots: Any
) -> Iterator[tuple[Ints, Floats]]:
    """Bodies that hang together and can move, and how: by body, its six unknowns and motion."""
    resisted = (term.resisted for term in terms)
    rows = sparse.vstack([_support_rows(held), linkage.equations, *resisted, *pivots])
    equations = sparse.vstack([rows @ bodies.motion, bodies.joints])
    loose, equations = _drop_held_bodies(equations.tocsr(), equations.shape[1] // 6)
    if not len(loose):
        return
    gram = (equations.T @ equations).tobsr(blocksize=(6, 6))
    links = sparse.csr_array(
        (np.ones(len(gram.indices)), gram.indices, gram.indptr), (len(loose),) * 2
    )
    groups = connected_components(links, directed=False)[1]
    gram = gram.tocsr()
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        pieces = int((loose[members] < bodies.count).sum())
        if pieces > _MOST_LINKED_PIECES and not linkage.links:
            raise SolveError(
                f"{pieces:,} pieces hang together only by edges and corners, so they can "
                "hinge. Keep the main piece alone, or close the gaps between them."
            )
        dofs = (6 * members[:, None] + np.arange(6)).ravel()
        free = _free_motions(gram[dofs][:, dofs])
        if free.size:
            yield loose[members], free.reshape(len(members), 6, -1)


def _free_motions(gram: Any) -> Floats:
    """Columns that span the motions which nothing resists, or a dozen of them if there are many."""
    if gram.shape[0] <= 6 * _MOST_BODIES_FOR_DENSE:
        weights, vectors = np.linalg.eigh(gram.toarray())
        return vectors[:, weights <= _NO_HOLD * max(weights[-1], 1)]
    # Scaled, so that a few firmly held bodies do not make a long truss look free beside them.
    scale = sparse.diags_array(np.maximum(gram.diagonal(), 1) ** -0.5)
    gram = scale @ gram @ scale
    inverse = factor(gram + _NO_HOLD / 100 * sparse.eye_array(gram.shape[0]))
    trials = np.random.default_rng(0).standard_normal((gram.shape[0], 12))
    for _ in range(3):
        trials = np.linalg.qr(np.column_stack([inverse(trial) for trial in trials.T]))[0]
    weights, mixes = np.linalg.eigh(trials.T @ (gram @ trials))
    return np.linalg.qr(scale @ trials @ mixes[:, weights <= _NO_HOLD / 100])[0]


class _Bodies:
    """Six unknowns for each piece: translations, and rotations scaled by its radius."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh, pieces = mesh, mesh.topology.pieces.astype(np.int64)
        self.count = int(pieces.max()) + 1
        uses = [(b.nodes * np.int64(self.count) + pieces[s, None]).ravel() for b, s in mesh.spans()]
        single = np.flatnonzero(mesh.solid_nodes)
        nodes, body = np.divmod(
            single if self.count == 1 else np.unique(np.concatenate(uses)), self.count
        )
        points, sizes = mesh.points_m[nodes], np.bincount(body)
        self._centres = np.column_stack([np.bincount(body, axis) / sizes for axis in points.T])
        offsets = points - self._centres[body]
        self._radii = np.sqrt(np.bincount(body, np.square(offsets).sum(1)) / sizes)

        def rows_of(listings: Ints, kept: Mask | slice = np.s_[:]) -> Any:
            """Three for each, which are empty unless it is `kept`."""
            counts = np.zeros(len(listings), dtype=int)
            counts[kept], listings = 1, listings[kept]
            own = rigid_modes(offsets[listings] / self._radii[body[listings], None])
            entries = own, body[listings], np.append(0, counts.cumsum())
            shape = 3 * len(counts), 6 * self.count
            return sparse.bsr_array(entries, shape, blocksize=(3, 6)).tocsr()

        again = np.flatnonzero(np.diff(nodes) == 0)
        self.joints = rows_of(again) - rows_of(again + 1)
        """Pieces that share a node move alike there."""
        first = np.minimum(np.searchsorted(nodes, np.arange(mesh.node_count)), len(nodes) - 1)
        self.motion = rows_of(first, mesh.solid_nodes)
        """The displacement of every node, from the bodies' unknowns."""
        self.motion.eliminate_zeros()

    @classmethod
    def of(cls, linkage: Linkage) -> _Bodies:
        bodies = cls(linkage.dof_map.mesh)
        if linkage.links:
            bodies.add_nodes_of(linkage)
        return bodies

    def add_nodes_of(self, linkage: Linkage) -> None:
        """After the pieces, a body for each node that moves or rotates on its own."""
        dof_map, mesh = linkage.dof_map, self._mesh
        own = np.flatnonzero(~dof_map.on_solid)
        self._nodes, body = np.unique(dof_map.nodes[own], return_inverse=True)
        halves = 2 * body + (own >= mesh.node_count)
        shape = dof_map.count, 2 * len(self._nodes)
        placed = sparse.csr_array((np.ones(len(own)), (own, halves)), shape=shape)
        self.motion.resize((3 * dof_map.count, 6 * self.count))
        self.motion = sparse.hstack([self.motion, sparse.kron(placed, sparse.eye_array(3))]).tocsr()
        unused = np.repeat(np.bincount(halves, minlength=shape[1]) == 0, 3)
        self.joints = sparse.block_diag([self.joints, sparse.diags_array(unused * 1.0)])

    def explain(self, body: int, free: Floats) -> str:
        if body >= self.count:
            return (
                f"Node {self._mesh.node_ids[self._nodes[body - self.count]]} can move freely: the "
                "links and rods at it form a mechanism. Support it, or brace it with another rod."
            )
        centre, radius = self._centres[body], self._radii[body]
        basis, weights, _ = np.linalg.svd(free, full_matrices=False)
        basis = basis[:, weights > 1e-4 * weights[0]]
        axes, rotating, mixes = np.linalg.svd(basis[3:])
        rotations = int((rotating > 1e-4).sum())
        ways = []
        if basis.shape[1] > rotations:
            ways.append(f"slide along {_show_span(basis[:3] @ mixes[rotations:].T)}")
        if rotations:
            ways.append(f"spin about {_show_span(axes[:, :rotations])}")
            slide, rotation = np.split(basis @ mixes[0], 2)
            if basis.shape[1] == 1:
                on_axis = centre + radius * np.cross(rotation, slide) / (rotation @ rotation)
                ways[-1] += f" through {show_mm(on_axis)}"
        can = f"can still {', and '.join(ways)}"
        if self.count == 1:
            return f"The model {can}. Add a support that stops this, or hold more directions."
        mesh, piece = self._mesh, self._mesh.topology.pieces == body
        for name in reversed(mesh.bodies):
            if (own := mesh.labels[name])[piece].all():
                what = "The body" if piece[own].all() else "A loose piece of the body"
                return (
                    f"{what} '{name}' (about {show_mm(centre)}) {can}. Hold it with a support, "
                    "a joint or a ligament."
                )
        elements = int(piece.sum())
        return (
            f"One of the mesh's {self.count:,} pieces ({elements:,} elements, about "
            f"{show_mm(centre)}) {can}. Support it, join it to the rest, or keep the main piece "
            "alone."
        )


def _support_rows(constraints: Constraints) -> Any:
    """Unit combinations of the nodes' displacements that the supports resist."""
    rows, _ = np.nonzero(constraints.held)
    columns = (3 * constraints.nodes[rows, None] + np.arange(3)).ravel()
    entries = constraints.axes[constraints.held].ravel(), columns, 3 * np.arange(len(rows) + 1)
    return sparse.csr_array(entries, shape=(len(rows), constraints.displacement_m.size))


def _drop_held_bodies(equations: Any, count: int) -> tuple[Ints, Any]:
    """Set aside bodies that are held on their own, then those that they hold, and so on."""
    loose = np.arange(count)
    while len(loose):
        body_of = sparse.kron(sparse.eye_array(len(loose)), np.ones((6, 1)), format="csr")
        alone = equations[np.flatnonzero(np.diff((abs(equations) @ body_of).indptr) == 1)]
        gram = (alone.T @ alone).tocoo()
        blocks = np.zeros((6 * len(loose), 6))
        blocks[gram.row, gram.col % 6] = gram.data
        weights = np.linalg.eigvalsh(blocks.reshape(-1, 6, 6))
        still = weights[:, 0] <= _NO_HOLD * np.maximum(weights[:, -1], 1)
        if still.all():
            break
        loose, equations = loose[still], equations[:, np.flatnonzero(np.repeat(still, 6))]
    return loose, equations


def _show_span(directions: Floats) -> str:
    """The span of these columns, by the coordinate axes where they will do."""
    basis = np.linalg.qr(directions)[0]
    within = np.flatnonzero(np.square(basis).sum(1) > 1 - 1e-6)
    if len(within) == basis.shape[1]:
        names = ["xyz"[axis] for axis in within]
    else:
        names = [show_direction(axis).lstrip("+-") for axis in basis.T]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
