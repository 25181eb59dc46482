"""Which triangles pass through each other, found with a tree of boxes that can follow edits."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np

from fossilfea.base.records import Floats, Ints, Mask
from fossilfea.base.runtime.kernels import kernel, kernel_part
from fossilfea.base.runtime.threads import even_bounds, run_ranges
from fossilfea.meshing.vectors import Triangle, Vector, corners, dot, minus, normal, pierces, unit

Box: TypeAlias = tuple[Vector, Vector]
Indices: TypeAlias = tuple[int, int, int]

_FOLDED_FLAT = -0.9998
_WORTH_A_THREAD = 2000


class Tree(NamedTuple):
    """Node n holds nodes 2n and 2n + 1. The second half of the nodes are the triangles."""

    boxes: Floats
    leaves: Ints
    """The node of each triangle."""
    triangles: Ints
    """The triangle of each node in the second half."""


def make_tree(points: Floats, triangles: Ints) -> Tree:
    half = 1 << max(len(triangles) - 1, 1).bit_length()
    order = nearby_order(points[triangles[:, 0]] + points[triangles[:, 1]])
    leaves = np.empty_like(order)
    leaves[order] = half + np.arange(len(order))
    boxes = np.empty((2 * half, 6))
    boxes[:, :3], boxes[:, 3:] = np.inf, -np.inf
    tree = Tree(boxes, leaves, order)
    _grow_all(tree, points, triangles)
    return tree


def nearby_order(points: Floats) -> Ints:
    """The order along Morton's curve, in which neighbours mostly stay together."""
    low = points.min(0)
    cells = ((points - low) * (65535 / ((points - low).max() or 1))).astype(np.int64)
    for shift, keep in ((16, 0xFF0000FF), (8, 0xF00F00F00F), (4, 0xC30C30C30C3)):
        cells = (cells | cells << shift) & keep
    cells = (cells | cells << 2) & 0x249249249249
    return np.argsort(cells[:, 0] << 2 | cells[:, 1] << 1 | cells[:, 2], kind="stable")


@kernel
def _grow_all(tree: Tree, points: Floats, triangles: Ints) -> None:
    for triangle in range(len(triangles)):
        grow(tree, triangle, box_of(corners(points, triangles, triangle), 0.0))


@kernel_part
def box_of(triangle: Triangle, margin: float) -> Box:
    a, b, c = triangle
    x, y, z = (a[0], b[0], c[0]), (a[1], b[1], c[1]), (a[2], b[2], c[2])
    low = min(x) - margin, min(y) - margin, min(z) - margin
    return low, (max(x) + margin, max(y) + margin, max(z) + margin)


@kernel_part
def union(one: Box, other: Box) -> Box:
    (a, b), (c, d) = one, other
    low = min(a[0], c[0]), min(a[1], c[1]), min(a[2], c[2])
    return low, (max(b[0], d[0]), max(b[1], d[1]), max(b[2], d[2]))


@kernel_part
def touches(boxes: Floats, node: int, box: Box) -> bool:
    low, high = box
    return bool(
        (boxes[node, 0] <= high[0])
        & (boxes[node, 1] <= high[1])
        & (boxes[node, 2] <= high[2])
        & (boxes[node, 3] >= low[0])
        & (boxes[node, 4] >= low[1])
        & (boxes[node, 5] >= low[2])
    )


@kernel_part
def grow(tree: Tree, triangle: int, box: Box) -> None:
    """Give a triangle a new box."""
    boxes, node = tree.boxes, tree.leaves[triangle]
    for axis in range(3):
        boxes[node, axis], boxes[node, axis + 3] = box[0][axis], box[1][axis]
    grown = True
    while grown and node > 1:
        node, grown = node >> 1, False
        for axis in range(3):
            if box[0][axis] < boxes[node, axis]:
                boxes[node, axis], grown = box[0][axis], True
            if box[1][axis] > boxes[node, axis + 3]:
                boxes[node, axis + 3], grown = box[1][axis], True


@kernel_part
def within(tree: Tree, box: Box, found: Ints) -> int:
    """List the triangles whose boxes touch this one."""
    boxes, half = tree.boxes, len(tree.boxes) // 2
    count, node = 0, 1
    while node:
        if touches(boxes, node, box):
            if node < half:
                node *= 2
                continue
            found[count] = tree.triangles[node - half]
            count += 1
        while node & 1:
            node >>= 1
        node += node > 0
    return count


@kernel_part
def indices(triangles: Ints, row: int) -> Indices:
    return triangles[row, 0], triangles[row, 1], triangles[row, 2]


@kernel_part
def _shared(own: Indices, other: Indices) -> tuple[bool, bool, bool]:
    a, b, c = other
    return (
        (own[0] == a) | (own[0] == b) | (own[0] == c),
        (own[1] == a) | (own[1] == b) | (own[1] == c),
        (own[2] == a) | (own[2] == b) | (own[2] == c),
    )


@kernel_part
def _clear_of(own: Triangle, shared: tuple[bool, bool, bool], other: Triangle) -> bool:
    """Whether the corners that are not shared all lie well to one side of the other's plane."""
    up = normal(other)
    a, b, c = (
        dot(minus(own[0], other[0]), up),
        dot(minus(own[1], other[0]), up),
        dot(minus(own[2], other[0]), up),
    )
    margin = 1e-4 * (abs(a) + abs(b) + abs(c))
    above = (shared[0] | (a > margin)) & (shared[1] | (b > margin)) & (shared[2] | (c > margin))
    below = (shared[0] | (a < -margin)) & (shared[1] | (b < -margin)) & (shared[2] | (c < -margin))
    return above | below


@kernel_part
def _sides_pierce(own: Triangle, shared: tuple[bool, bool, bool], other: Triangle) -> bool:
    a, b, c = own
    return (
        (not (shared[0] or shared[1]) and pierces(a, b, other) < 2)
        or (not (shared[1] or shared[2]) and pierces(b, c, other) < 2)
        or (not (shared[2] or shared[0]) and pierces(c, a, other) < 2)
    )


@kernel_part
def meeting(own: Indices, triangle: Triangle, other: Indices, second: Triangle) -> float:
    """-1 if two triangles cross, the cosine between their normals if they share a side, else 1."""
    shared = _shared(own, other)
    if shared[0] + shared[1] + shared[2] >= 2:
        return dot(unit(normal(triangle)), unit(normal(second)))
    theirs = _shared(other, own)
    if _clear_of(triangle, shared, second) or _clear_of(second, theirs, triangle):
        return 1.0
    crossed = _sides_pierce(triangle, shared, second) or _sides_pierce(second, theirs, triangle)
    return -1.0 if crossed else 1.0


def crossing(points: Floats, triangles: Ints) -> Mask:
    """Which triangles cross or touch another, or are folded flat against a neighbour."""
    points, triangles = np.array(points, order="C"), np.array(triangles, np.int64, order="C")
    crossed = np.zeros(len(triangles), dtype=bool)
    tree = make_tree(points, triangles)

    def mark(start: int, stop: int) -> None:
        found = np.empty(len(triangles), np.int64)
        _mark(tree, points, triangles, tree.triangles[start:stop], found, crossed)

    run_ranges(mark, even_bounds(len(triangles), _WORTH_A_THREAD))
    return crossed


@kernel
def _mark(
    tree: Tree, points: Floats, triangles: Ints, chosen: Ints, found: Ints, crossed: Mask
) -> None:
    for one in chosen:
        own, triangle = indices(triangles, one), corners(points, triangles, one)
        for index in range(within(tree, box_of(triangle, 0.0), found)):
            other = found[index]
            if other > one:
                second = corners(points, triangles, other)
                if meeting(own, triangle, indices(triangles, other), second) < _FOLDED_FLAT:
                    crossed[one] = crossed[other] = True
