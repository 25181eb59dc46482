"""How elements meet: the outer faces, and the pieces that shared faces hold together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats, Ints
from fossilfea.geometry.cells import QUAD, TRIANGLE, CellType


@dataclass(frozen=True, eq=False)
class Block:
    """Cells of one type, a row of node indices each."""

    kind: CellType
    nodes: Ints

    def tangents(self, points_m: Floats, reference: Floats) -> Floats:
        """d(position)/d(reference), indexed by cell, point, reference axis and space axis."""
        return self._tangents(points_m, reference).transpose(3, 1, 0, 2)

    def determinants(self, points_m: Floats, reference: Floats) -> Floats:
        """Volume for each unit of reference volume, indexed by element and point."""
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = self._tangents(points_m, reference).swapaxes(
            1, 2
        )
        volumes = (ay * bz - az * by) * cx + (az * bx - ax * bz) * cy + (ax * by - ay * bx) * cz
        return np.ascontiguousarray(volumes.T)

    def _tangents(self, points_m: Floats, reference: Floats) -> Floats:
        """By reference axis, point, space axis and cell: one large product, not one a cell."""
        gradients = self.kind.gradients(reference).transpose(2, 0, 1)
        coordinates = np.take(points_m, self.nodes.T, axis=0).transpose(0, 2, 1)
        # Differences from the first node keep their digits far from the origin.
        offsets = np.subtract(coordinates, coordinates[:1], order="C")
        return np.tensordot(gradients, offsets, 1)


@dataclass(frozen=True, eq=False)
class Topology:
    """Outer faces are numbered through `faces` in turn, and look outward."""

    faces: tuple[Block, ...]
    owners: Ints
    """The element behind each outer face."""
    neighbours: Ints
    """Pairs of elements that share a face."""
    pieces: Ints
    """For each element, the number of the face-connected piece that it is in."""

    def spans(self) -> Iterator[tuple[Block, Ints]]:
        """Each block of faces, with their numbers."""
        start = 0
        for block in self.faces:
            yield block, np.arange(start, start + len(block.nodes))
            start += len(block.nodes)

    @cached_property
    def polygons(self) -> Ints:
        """Four corner nodes for each outer face. A triangle repeats its last."""
        return np.concatenate(
            [b.nodes[:, np.minimum(np.arange(4), len(b.kind.corners) - 1)] for b in self.faces]
        )


def split_polygons(polygons: Ints) -> tuple[Ints, Ints]:
    """`Topology.polygons` as triangles, and the face that each is part of."""
    quads = np.flatnonzero(polygons[:, 2] != polygons[:, 3])
    triangles = np.vstack([polygons[:, :3], polygons[quads][:, [0, 2, 3]]])
    return triangles.astype(np.int64), np.concatenate([np.arange(len(polygons)), quads])


def find_topology(blocks: Sequence[Block], element_ids: Ints) -> Topology:
    by_kind: dict[CellType, list[tuple[Ints, Ints]]] = {}
    start = 0
    for block in blocks:
        elements = np.arange(start, start + len(block.nodes), dtype=np.int32)
        for kind, local in block.kind.faces:
            nodes, behind = block.nodes[:, local], elements
            if kind is QUAD and (distinct := nodes != np.roll(nodes, 1, axis=1)).sum() < nodes.size:
                # A pyramid is a hexahedron whose top is one node, so its sides are triangles.
                three, four = (distinct.sum(1) == corners for corners in (3, 4))
                if three.any():
                    triangles = nodes[three][distinct[three]].reshape(-1, 3)
                    by_kind.setdefault(TRIANGLE, []).append((triangles, elements[three]))
                nodes, behind = nodes[four], elements[four]
            if len(nodes):
                by_kind.setdefault(kind, []).append((nodes, behind))
        start += len(block.nodes)

    faces, owners, neighbours = [], [], []
    for kind, listed in by_kind.items():
        nodes, behind = (np.concatenate(column) for column in zip(*listed, strict=True))
        first, second = _shared_faces(nodes[:, : len(kind.corners)], element_ids[behind])
        outer = np.ones(len(nodes), dtype=bool)
        outer[first] = outer[second] = False
        neighbours.append(np.column_stack([behind[first], behind[second]]))
        if outer.any():
            faces.append(Block(kind, nodes[outer]))
            owners.append(behind[outer])
    pairs = np.concatenate(neighbours)
    pieces = components(pairs, start)
    return Topology(tuple(faces), np.concatenate(owners), pairs, pieces)


def components(pairs: Ints, count: int) -> Ints:
    """Number the groups that `pairs` join among `count` things."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(pairs), dtype=bool), tuple(pairs.T)), shape=(count, count))
    groups: Ints = connected_components(graph, directed=False)[1]
    return groups


def face_pieces(polygons: Ints, node_count: int) -> Ints:
    """For each face, a number that it shares with all that nodes join it to."""
    sides = np.column_stack([polygons[:, :-1].ravel(), polygons[:, 1:].ravel()])
    return components(sides, node_count)[polygons[:, 0]]


def edge_keys(first: Ints, second: Ints) -> Ints:
    """One number for the edge between two nodes, whichever way it runs."""
    return np.asarray(np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second))


def edge_ends(keys: Ints) -> tuple[Ints, Ints]:
    """The lower node and the higher."""
    return keys >> 32, keys & 0xFFFFFFFF


def incidence(nodes: Ints, node_count: int, values: Floats | None = None) -> Any:
    """A sparse row for each row of `nodes`, with its `values` (or ones) in those nodes' columns."""
    from scipy.sparse import csr_array

    entries = np.ones(nodes.size) if values is None else values.ravel()
    starts = nodes.shape[1] * np.arange(len(nodes) + 1)
    return csr_array((entries, nodes.ravel(), starts), shape=(len(nodes), node_count), copy=True)


def stacked_incidence(blocks: Sequence[Ints], node_count: int) -> Any:
    """As `incidence` with ones, for cells of several types in turn."""
    from scipy.sparse import csr_array, get_index_dtype

    sizes = np.concatenate([np.full(len(nodes), nodes.shape[1]) for nodes in blocks])
    columns = np.concatenate([nodes.ravel() for nodes in blocks])
    starts = np.append(0, np.cumsum(sizes)).astype(get_index_dtype(maxval=len(columns)))
    entries = np.ones(len(columns), dtype=np.float32), columns, starts
    return csr_array(entries, shape=(len(sizes), node_count))


def _shared_faces(corners: Ints, element_ids: Ints) -> tuple[Ints, Ints]:
    """The two listings of each inner face."""
    rows, lowest = np.arange(len(corners)), corners.argmin(1)
    after = corners[rows, (lowest + 1) % corners.shape[1]].astype(np.int64)
    before = corners[rows, lowest - 1].astype(np.int64)
    # The lowest corner and its two neighbours name a face; their order says which way it looks.
    major = corners[rows, lowest].astype(np.int64) << 32 | np.minimum(before, after)
    minor = np.maximum(before, after) << 1 | (before < after)
    if corners.max() < 1 << 21:  # then one key holds it all, and sorts several times as fast
        packed = (major >> 32 << 21 | major & 0xFFFFFFFF).astype(np.uint64)
        order = np.argsort(packed << 22 | minor.astype(np.uint64))
    else:
        order = np.lexsort((minor, major))
    same = np.flatnonzero((np.diff(major[order]) == 0) & (np.diff(minor[order] >> 1) == 0))
    first, second = order[same], order[same + 1]
    if len(folded := np.flatnonzero(minor[first] == minor[second])):
        a, b = element_ids[first[folded[0]]], element_ids[second[folded[0]]]
        raise InputError(
            f"Elements {a} and {b} overlap: they lie on the same side of a face that they share "
            f"({len(folded)} such faces in all). Remove repeated elements, or mesh again."
        )
    return first, second
