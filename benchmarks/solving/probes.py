"""Measurements of our own solver that have no peer."""

import os
import threading
import time
from functools import partial

import numba
import numpy as np
import psutil
import skfem

import fossilfea as ff
from fossilfea.base.records import evolve
from fossilfea.base.runtime.threads import even_bounds, run_ranges, thread_count
from fossilfea.fem.procedures.prestress import Prestress
from fossilfea.fem.procedures.stability import CaseStability
from fossilfea.fem.procedures.static import solve_cases
from fossilfea.fem.strength.check import check_strength
from fossilfea.fem.system.backends import assembled_backend

STREAM_NUMBERS = 60_000_000  # 480 MB, far more than any cache
FREE_LOADS = 12
PAIRS = 5


@numba.njit(nogil=True, fastmath=True)
def _sum(values, start, stop):
    part, total = values[start:stop], 0.0
    for i in range(len(part)):
        total += part[i]
    return total


def bandwidth(model):
    """The rate at which a plain sum reads memory, and that of the matrix-vector product."""
    matrix = model.system.solid.tangent()
    stream, x = np.ones(STREAM_NUMBERS), np.ones((len(matrix), 3))
    jobs = partial(run_ranges, partial(_sum, stream), even_bounds(len(stream))), lambda: matrix @ x
    # The least that the product can move: the matrix and x once, and y once.
    moved = stream.nbytes, sum(array.nbytes for array in matrix.arrays) + 2 * x.nbytes
    seconds = np.empty((15, 2, 2))
    for repeat, job in np.ndindex(seconds.shape[:2]):
        wall, cpu = time.perf_counter(), time.process_time()
        jobs[job]()
        cpu = (time.process_time() - cpu) / thread_count()
        seconds[repeat, job] = time.perf_counter() - wall, cpu
    rates = moved / np.median(seconds, axis=0).T / 1e9
    return {"GB_s": dict(zip(("wall_s", "cpu_s"), rates.tolist(), strict=True))}


def speed_up(model):
    """One thread and two in turn, since the machine's own speed drifts by more than the gain."""
    seconds, moved = np.empty((1 + PAIRS, 2)), {}
    for pair, extra in np.ndindex(seconds.shape):
        os.environ["FOSSILFEA_THREADS"] = str(1 + extra)
        start = time.perf_counter()
        (case,) = solve_cases(model.system, "multigrid").values()
        seconds[pair, extra], moved[extra] = time.perf_counter() - start, case.displacement_mm
    seconds = seconds[1:]  # the first pair loads the kernels
    return {
        "seconds": np.median(seconds, axis=0).tolist(),
        "ratios": np.percentile(seconds[:, 0] / seconds[:, 1], [0, 50, 100]).tolist(),
        "difference": np.abs(moved[1] - moved[0]).max() / np.abs(moved[0]).max(),
    }


def memory(make_model):
    """The resident peak of each stage, beyond what Python holds once a small bar is solved."""
    grid = skfem.MeshTet.init_tensor(range(4), range(4), range(30))
    bar, tip = ff.Mesh((grid.p.T, "mm"), {"tetra": grid.t.T}), ff.End("+z", "0 mm")
    small = ff.Model(bar, ff.COMPACT, ff.Fixed(ff.End("-z", "0 mm")), ff.Force(tip, "1 0 0 N"))
    check_strength(small.solve().case(), {}, None)
    process, samples, peaks, done = psutil.Process(), [], {}, threading.Event()
    python = process.memory_info().rss

    def watch():
        while not done.wait(0.004):
            samples.append(process.memory_info().rss - python)

    def measured(stage, work):
        samples.clear()
        result, peaks[stage] = work(), max(samples)
        return result

    def examine():
        backend, case, moved = assembled_backend(system), result.conditions, result.displacement_m
        solver = backend.solver(case.constraints)
        prestress = Prestress(system, case, moved, backend, solver, convergence=result.convergence)
        CaseStability(system, case, moved, "multigrid", "auto").examine(prestress)

    threading.Thread(target=watch, daemon=True).start()
    system = measured(
        "reading the mesh, and set-up", lambda: evolve(make_model(), materials=(ff.COMPACT,)).system
    )
    (result,) = measured("assembly and solve", lambda: solve_cases(system, "multigrid")).values()
    measured("buckling, and the test for large deflection", examine)
    measured("stress and verdict", lambda: check_strength(result, {}, None))
    done.set()
    return {"unknowns": system.dofs, "python": python, "peaks": peaks}


def free_body(model, timed):
    """Point forces on the unsupported model, each balanced by inertia, on one set-up."""
    materials = tuple(evolve(each, density_kg_m3=2000.0) for each in model.materials)
    system = evolve(model, supports={}, materials=materials).moving_system()
    random, still, loads = np.random.default_rng(0), np.zeros_like(system.mesh.points_m), []
    for node in random.choice(len(still), FREE_LOADS):
        forces = still.copy()
        forces[node] = random.standard_normal(3)
        loads.append((forces + system.relief.balancing_N(forces), still))
    for _ in range(2):  # the first round loads the kernels
        with timed() as first:
            backend = assembled_backend(system)
            solver = backend.solver(system.relief.constraints)
            next(solver(loads[:1]))
        with timed() as further:
            iterations = [convergence.iterations for _, convergence in solver(loads)]
    each = {key: value / FREE_LOADS for key, value in further.items()}
    return {"first": first, "further": each, "iterations": max(iterations)}
