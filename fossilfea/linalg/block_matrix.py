"""A symmetric sparse matrix of 3x3 blocks, numbered so that threads can sweep it together."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from fossilfea.base.records import Floats, Ints
from fossilfea.base.runtime.kernels import kernel
from fossilfea.linalg import block_passes
from fossilfea.linalg.numbering import Numbering
from fossilfea.linalg.pattern import Pattern
from fossilfea.linalg.simd import add_to, as_rows, block_at, transposed
from fossilfea.linalg.split_blocks import SplitBlocks, zero_blocks
from fossilfea.linalg.vectors import reordered

Arrays = tuple[Ints, Ints, SplitBlocks, Floats]
Held = tuple[Ints, Floats]
"""The arguments of `BlockMatrix.held`."""
NOTHING_HELD: Held = np.empty(0, dtype=np.int32), np.empty((0, 3, 3))


@dataclass(frozen=True, eq=False)
class BlockMatrix:
    """The diagonal blocks, and those below them by rows. Vectors have three columns."""

    numbering: Numbering
    starts: Ints
    columns: Ints
    lower: SplitBlocks
    diagonal: Floats

    @classmethod
    def from_half(cls, pattern: Pattern, blocks: Floats) -> BlockMatrix:
        """The sum of a square matrix by node and its transpose, renumbered into rows."""
        (graph, sources), each = pattern.both_ways(), Pattern.identity(len(pattern))
        numbering = Numbering.of(each, graph)
        renumbered = numbering.nodes, numbering.rows
        matrix = cls.zeros(numbering, each.lower_product(graph, *renumbered))
        arrays = *graph.arrays, sources, blocks, *renumbered, *matrix.arrays
        numbering.in_any_order(lambda start, stop: _fold(*arrays, start, stop))
        return matrix

    @classmethod
    def from_sparse_half(cls, half: Any) -> BlockMatrix:
        """As `from_half`, for a SciPy matrix."""
        half = half.tobsr(blocksize=(3, 3))
        pattern = Pattern.of(half.indptr, half.indices, len(half.indptr) - 1)
        return cls.from_half(pattern, np.ascontiguousarray(half.data))

    @classmethod
    def zeros(cls, numbering: Numbering, pattern: Pattern) -> BlockMatrix:
        lower, diagonal = SplitBlocks.zeros(len(pattern.columns)), zero_blocks(len(pattern))
        return cls(numbering, *pattern.arrays, lower, diagonal)

    def __len__(self) -> int:
        return len(self.diagonal)

    def __matmul__(self, x: Floats) -> Floats:
        return self._pass(block_passes.multiply, x)

    def times_by_node(self, x: Floats) -> Floats:
        """The product, where both vectors are in the mesh's own order."""
        by_row = reordered(as_rows(x, len(self)), self.numbering.nodes)
        return reordered(self @ by_row, self.numbering.rows)

    def magnitudes_times(self, x: Floats) -> Floats:
        """|A| |x|, which bounds the rounding error of A x."""
        return self._pass(block_passes.multiply_magnitudes, x)

    @property
    def pattern(self) -> Pattern:
        """Of the blocks below the diagonal."""
        return Pattern(self.starts, self.columns, len(self))

    @property
    def arrays(self) -> Arrays:
        return self.starts, self.columns, self.lower, self.diagonal

    def triangles(self) -> tuple[Any, Any]:
        """The part below the diagonal and the diagonal, as SciPy matrices."""
        shape, each = (3 * len(self),) * 2, np.arange(len(self) + 1, dtype=np.int32)
        starts = self.starts.astype(np.int32)
        return (
            sparse.bsr_array((self.lower.joined(), self.columns, starts), shape=shape),
            sparse.bsr_array((self.diagonal, each[:-1], each), shape=shape),
        )

    def whole(self) -> Any:
        """Both triangles, as a SciPy matrix by row."""
        lower, diagonal = self.triangles()
        return lower + diagonal + lower.T

    def plus(self, other: Any) -> BlockMatrix:
        """The sum with a symmetric SciPy matrix by node. New neighbours renumber it."""
        blocks = other.tobsr(blocksize=(3, 3))
        rows = np.repeat(self.numbering.rows, np.diff(blocks.indptr)).astype(np.int64)
        columns = self.numbering.rows[blocks.indices]
        lower, diagonal = self.lower, self.diagonal.copy()
        np.add.at(diagonal, rows[rows == columns], blocks.data[rows == columns])
        if (below := columns < rows).any():
            known = np.repeat(np.arange(len(self)) << 32, np.diff(self.starts)) | self.columns
            places = np.searchsorted(known, wanted := (rows << 32 | columns)[below])
            if not len(known) or (known.take(places, mode="clip") != wanted).any():
                return self._widened(rows, columns, blocks.data)
            places, which = np.unique(places, return_inverse=True)
            np.add.at(sums := lower.joined(places), which, blocks.data[below])
            lower = lower.with_blocks(places, sums)
        return replace(self, lower=lower, diagonal=diagonal)

    def _widened(self, rows: Ints, columns: Ints, blocks: Floats) -> BlockMatrix:
        """The sum with these blocks, which are listed in both triangles."""
        lower, each = columns <= rows, np.arange(len(self))
        halves = blocks[lower] * np.where(rows == columns, 0.5, 1)[lower, None, None]
        rows = np.concatenate([each.repeat(np.diff(self.starts)), each, rows[lower]])
        columns = np.concatenate([self.columns, each, columns[lower]])
        order = np.argsort(rows := self.numbering.nodes[rows], kind="stable")
        starts = np.searchsorted(rows[order], np.arange(len(self) + 1))
        pattern = Pattern.of(starts, self.numbering.nodes[columns[order]], len(self))
        blocks = np.concatenate([self.lower.joined(), self.diagonal / 2, halves])
        return BlockMatrix.from_half(pattern, np.take(blocks, order, axis=0))

    def held(self, rows: Ints, free: Floats) -> BlockMatrix:
        """A copy with held directions cut loose. `free` projects each row onto the rest."""
        places, diagonal = np.arange(len(self.columns)), self.diagonal.copy()
        owners = np.arange(len(self)).repeat(np.diff(self.starts))
        places = places[np.isin(owners, rows) | np.isin(self.columns, rows)]
        blocks = cut(self.lower.joined(places), owners[places], self.columns[places], rows, free)
        diagonal[rows] = self.held_diagonal(rows, free)
        return replace(self, lower=self.lower.with_blocks(places, blocks), diagonal=diagonal)

    def held_diagonal(self, rows: Ints, free: Floats) -> Floats:
        """Those rows of the diagonal of `held`."""
        blocks: Floats = free @ self.diagonal[rows] @ free + self.stand_ins(rows, free)
        return blocks

    def stand_ins(self, rows: Ints, free: Floats) -> Floats:
        """A stiffness for the held directions of these rows, of the size of what was cut away."""
        scale = np.einsum("nii->n", self.diagonal) / 3
        scale = np.where(scale[rows] > 0, scale[rows], scale.mean())
        stiffness: Floats = scale[:, None, None] * (np.eye(3) - free)
        return stiffness

    def _pass(self, product: Callable[..., None], x: Floats) -> Floats:
        x = as_rows(x, len(self))
        y = np.empty_like(x)
        self.numbering.rising(partial(product, *self.arrays, x, y))
        return y


def cut(blocks: Floats, rows: Ints, columns: Ints, held: Ints, free: Floats) -> Floats:
    """In place, take the directions that are held out of blocks at these rows and columns."""
    number = np.full(1 + max(each.max(initial=0) for each in (rows, columns, held)), -1)
    number[held] = np.arange(len(held))
    left, right = number[rows] >= 0, number[columns] >= 0
    blocks[left] = free[number[rows[left]]] @ blocks[left]
    blocks[right] = blocks[right] @ free[number[columns[right]]]
    return blocks


@kernel
def _fold(
    links: Ints,
    neighbours: Ints,
    sources: Ints,
    blocks: Floats,
    nodes: Ints,
    rows: Ints,
    starts: Ints,
    columns: Ints,
    lower: SplitBlocks,
    diagonal: Floats,
    start: int,
    stop: int,
) -> None:
    places = np.empty(len(nodes), dtype=np.int64)
    for i in range(start, stop):
        for k in range(starts[i], starts[i + 1]):
            places[columns[k]] = k
        for link in range(links[nodes[i]], links[nodes[i] + 1]):
            j, source = rows[neighbours[link]], sources[link]
            if j > i:
                continue
            block = (
                block_at(blocks, source) if source >= 0 else transposed(block_at(blocks, ~source))
            )
            if j == i:
                add_to(diagonal, i, block)
            else:
                add_to(lower, places[j], block)
