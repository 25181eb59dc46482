"""The compiled solver's parts against SciPy's, on one thread and on three."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from matrices import by_node
from scipy import sparse
from scipy.sparse.linalg import spsolve
from shapes import block

import fossilfea as ff
from fossilfea.fem.model.constraints import Constraints, Restraint
from fossilfea.fem.model.dof_map import DofMap
from fossilfea.fem.system import backends
from fossilfea.fem.system.system import System
from fossilfea.geometry.order import with_order
from fossilfea.linalg import multigrid, numbering, patches, vectors
from fossilfea.linalg.aggregation import aggregated
from fossilfea.linalg.block_matrix import BlockMatrix
from fossilfea.linalg.factoring import factor
from fossilfea.linalg.pattern import Pattern
from fossilfea.linalg.simd import WIDTH


@pytest.fixture(params=[1, 3], ids=["one thread", "three threads"])
def threads(request, monkeypatch):
    monkeypatch.setenv("FOSSILFEA_THREADS", str(request.param))
    monkeypatch.setattr(numbering, "_LEAST_LINKS_FOR_A_THREAD", 100)
    monkeypatch.setattr(vectors, "_LEAST_NUMBERS_FOR_A_THREAD", 100)
    monkeypatch.setattr("fossilfea.linalg.pattern.LEAST_ROWS_FOR_A_THREAD", 10)
    monkeypatch.setattr("fossilfea.linalg.transfer.LEAST_ROWS_FOR_A_THREAD", 10)
    monkeypatch.setattr("fossilfea.linalg.patches.LEAST_ROWS_FOR_A_THREAD", 2)
    monkeypatch.setattr(multigrid, "_MOST_ROWS_TO_FACTOR", 12)
    return request.param


def backend_of(mesh, kind=backends.MultigridBackend):
    return kind(System.of(mesh, [ff.CANCELLOUS], {}, {}))


def supports(mesh):
    """A fixed base, and a side that is held along one skew direction."""
    base, side = (np.flatnonzero(mesh.points_mm[:, axis] == 0) for axis in (2, 0))
    nodes = np.concatenate([np.repeat(base, 3), side])
    directions = np.vstack([*[np.eye(3)] * len(base), *[[0.6, 0.8, 0]] * len(side)])
    return Constraints.over([Restraint(nodes, directions, np.zeros(len(nodes)))], mesh.node_count)


def as_pattern(matrix):
    return Pattern.of(matrix.indptr, matrix.indices, matrix.shape[1])


def test_a_product_of_patterns_with_empty_and_long_rows_is_scipys(threads):
    random = np.random.default_rng(0)
    left = sparse.csr_array(random.random((60, 50)) < np.linspace(0, 1, 60)[:, None] ** 3)
    right = sparse.csr_array(random.random((900, 50)) < 0.03)
    found, expected = as_pattern(left) @ as_pattern(right).transposed(), left @ right.T
    expected.sort_indices()
    assert found.starts.tolist() == expected.indptr.tolist()
    assert found.columns.tolist() == expected.indices.tolist()


def test_products_with_a_matrix_in_several_pieces_are_scipys(threads):
    random = np.random.default_rng(1)
    bands = [sparse.diags_array(random.normal(size=300 - n), offsets=n) for n in range(8)]
    piece = sum(bands[1:], bands[0])
    whole = sparse.block_diag([piece + piece.T, sparse.csr_array((3, 3)), piece @ piece.T]).tocsr()
    blocks = whole.tobsr(blocksize=(3, 3))
    matrix = BlockMatrix.from_half(Pattern.of(blocks.indptr, blocks.indices, 201), blocks.data / 2)
    assert len(matrix.numbering.bounds) == threads + 1
    nodes, rows = matrix.numbering.nodes, matrix.numbering.rows
    for x in random.normal(size=(201, 3)), random.normal(size=(201, 3, WIDTH)):
        flat = x.reshape(603, -1)
        assert (matrix @ x[nodes])[rows].ravel() == pytest.approx((whole @ flat).ravel())
        sizes = matrix.magnitudes_times(x[nodes])[rows]
        assert sizes.ravel() == pytest.approx((abs(whole) @ abs(flat)).ravel())
    with pytest.raises(ValueError, match="201 rows"):
        matrix @ np.ones((200, 3))


def test_a_matrix_keeps_every_bit_of_its_blocks():
    blocks = (
        np.random.default_rng(4).normal(size=(99, 3, 3)) * np.logspace(-30, 30, 99)[:, None, None]
    )
    blocks[:2] = [[[0, -0.0, 1]], [[1 - 2**-53, 1 + 2**-24, -(2**-25) - 1]]]
    chain = Pattern.of([0, *range(100)], range(99), 100)
    matrix = BlockMatrix.from_half(chain, blocks)
    half = sparse.bsr_array((blocks, chain.columns, chain.starts), shape=(300, 300))
    assert (by_node(matrix) != half + half.T).nnz == 0
    assert (
        by_node(matrix.plus((half + half.T) / 3)) != half + half.T + (half + half.T) / 3
    ).nnz == 0
    assert not BlockMatrix.from_half(chain, blocks * 1e-200).lower.joined().any()


def test_the_coarse_matrix_is_scipys_triple_product_with_the_held_one(threads):
    mesh = block(cells=(3, 3, 20), jitter=0.2)
    matrix, constraints = backend_of(mesh).matrix, supports(mesh)
    held = matrix.numbering.rows[constraints.nodes], constraints.free
    modes = multigrid.rigid_modes(mesh.points_m * 10)
    inverse = multigrid._inverse_diagonal(matrix, held)
    transfer, coarse_modes, _ = aggregated(matrix, inverse, modes, paired=False, held=held)

    def as_scipy(step):
        return sparse.bsr_array((step.blocks.astype(float), *step.pattern.arrays[::-1]))

    before = as_scipy(transfer)
    # Away from the supports, a rigid motion passes through the smoothing unchanged.
    far = (mesh.points_mm[:, [0, 2]] > [4, 6]).all(1)
    moved = (before @ coarse_modes.reshape(-1, 6)).reshape(-1, 3, 6)[matrix.numbering.rows]
    assert moved[far] == pytest.approx(modes[far], abs=1e-6)
    coarse, _ = transfer.coarsened(matrix, *held)
    expected = (before.T @ matrix.held(*held).whole() @ before).toarray()
    assert np.abs(by_node(coarse).toarray() - expected).max() < 1e-6 * expected.max()


def slivered():
    """A quadratic bar in which a few inner corners lie almost on a neighbour."""
    mesh = block((10, 10, 50), (5, 5, 25))
    points = mesh.points_mm.copy()
    points[np.isclose(points[:, :2], 4).all(1) & np.isin(points[:, 2].round(), [14, 36]), 0] += 1.99
    return with_order(ff.Mesh((points, "mm"), {"tetra": mesh.blocks[0].nodes}), 2)


def test_the_cycle_is_symmetric_and_positive_and_the_same_for_loads_side_by_side(threads):
    mesh = slivered()
    matrix, constraints = backend_of(mesh).matrix, supports(mesh)
    held = matrix.numbering.rows[constraints.nodes], constraints.free
    modes, ends = (
        multigrid.rigid_modes(mesh.points_m * 20),
        DofMap(mesh, np.empty(0, int), 1).edge_ends(),
    )
    cycle = multigrid.multigrid(matrix, modes, ends, held)
    loads = np.random.default_rng(2).normal(size=(len(matrix), 3, WIDTH))
    moved = cycle(loads)
    works = np.einsum("nia,nib->ab", loads, moved)
    assert works == pytest.approx(works.T, abs=1e-9 * works.max())
    assert (np.linalg.eigvalsh(works) > 0).all()
    assert np.abs(cycle(loads[..., 1]) - moved[..., 1]).max() < 1e-9 * moved.max()


def test_slivers_cost_few_iterations(monkeypatch):
    def iterations(mesh):
        constraints = supports(mesh)
        solve = backend_of(mesh).solver(constraints)
        return next(solve([(np.ones((mesh.node_count, 3)), constraints.displacement_m)]))[
            1
        ].iterations

    sound, patched = iterations(block((10, 10, 50), (5, 5, 25), "tetra10")), iterations(slivered())
    monkeypatch.setattr(patches, "_TIGHT", np.inf)
    assert patched < 1.5 * sound < iterations(slivered())


@pytest.mark.parametrize("kind", ["tetra10", "hexahedron"])
def test_loads_side_by_side_each_get_the_direct_answer(threads, monkeypatch, kind):
    monkeypatch.setattr("fossilfea.linalg.solver._FEWEST_DOFS_TOGETHER", 0)
    monkeypatch.setattr(
        "fossilfea.linalg.solver._SMALL_DOFS", 0
    )  # no falling back on a factorisation
    mesh = block(cells=(3, 3, 16), kind=kind, jitter=0.2)
    free = np.repeat(mesh.points_mm[:, 2] > 0, 3)
    base = np.flatnonzero(~free)
    fixed = Restraint(base // 3, np.eye(3)[base % 3], np.zeros(len(base)))
    solver = backend_of(mesh).solver(Constraints.over([fixed], mesh.node_count))
    sizes = np.array([1, 0, 1e-9, 1e9, 1, 1, 1])[:, None, None]
    forces = np.random.default_rng(3).normal(size=(7, mesh.node_count, 3)) * sizes
    prescribed = np.zeros_like(forces)
    prescribed[4, base // 3, 0] = 1e-5
    stiffness = backend_of(mesh, backends.SkfemBackend).matrix.tocsc()
    answers = solver(zip(forces, prescribed, strict=True))
    for force, given, (moved, convergence) in zip(forces, prescribed, answers, strict=True):
        expected, load = given.flatten(), force.ravel() - stiffness @ given.ravel()
        expected[free] = spsolve(stiffness[free][:, free], load[free])
        assert np.abs(moved.ravel() - expected).max() <= 1e-7 * np.abs(expected).max()
        assert convergence.reached
        assert convergence.iterations < 50


def test_a_load_that_cannot_converge_spoils_no_other(monkeypatch):
    monkeypatch.setattr("fossilfea.linalg.solver._FEWEST_DOFS_TOGETHER", 0)
    mesh = block(cells=(3, 3, 16), kind="tetra10")
    constraints = supports(mesh)
    solver, forces = backend_of(mesh).solver(constraints), np.ones((4, mesh.node_count, 3))
    forces[1, -1] = np.nan
    answers = solver([(each, constraints.displacement_m) for each in forces])
    alone = next(solver([(forces[0], constraints.displacement_m)]))[0]
    assert np.abs(next(answers)[0] - alone).max() < 1e-9 * np.abs(alone).max()
    with pytest.raises(ff.SolveError, match="did not converge"):
        next(answers)


def test_a_factor_that_another_thread_made_is_freed():
    line = sparse.diags_array([-1, 2.1, -1], offsets=[-1, 0, 1], shape=(80, 80))
    plate, resident = sparse.kronsum(line, line), []
    with ThreadPoolExecutor(1) as maker:
        for _ in range(16):  # each takes over 3 MB
            maker.submit(factor, plate).result()
            resident.append(psutil.Process().memory_info().rss)
    assert resident[-1] - resident[3] < 18e6
