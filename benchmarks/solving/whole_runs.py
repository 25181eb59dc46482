"""Whole studies of a small bar, from the file to the report, with many cases or many instants."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import skfem

import fossilfea as ff

BAR = """
geometry = { source = "bar.vtu", units = "mm" }
material = [{ use = "compact" }]
support = [{ where = { end = "-z", depth = "1 mm" } }]
figure = [{ field = "von_mises", view = "left", dpi = 50 }]
"""
LOAD = '[[load]]\nwhere = { end = "+z", depth = "1 mm" }\n'


def cases(count, folder):
    """Each pushes the tip in a direction of its own."""
    text = BAR
    for number, angle in enumerate(np.arange(count) * 2.4):
        force = f"{100 * np.cos(angle):.1f} {100 * np.sin(angle):.1f} 0 N"
        text += f'[[case]]\nname = "case {number}"\n'
        text += f'{LOAD}force = "{force}"\ncases = ["case {number}"]\n'
    return text


def history(count, folder):
    """Six components that wander, with a little noise, as from a force plate."""
    random, time_s = np.random.default_rng(0), np.arange(count) * 100 / count
    waves = np.sin(time_s[:, None] * random.uniform(1, 6, 6)) + random.normal(0, 0.01, (count, 6))
    table = np.column_stack([time_s, waves * [100, 100, 100, 1, 1, 1]])
    head = "time_s,fx_N,fy_N,fz_N,mx_N_m,my_N_m,mz_N_m"
    np.savetxt(folder / "load.csv", table, "%.6f", ",", header=head, comments="")
    return f'kind = "load-history"\n{BAR}{LOAD}history = "load.csv"\n'


def timed_runs(study, counts):
    """After one small run, which pays for the imports and loads the kernels.

    The lesser is a mean of three, since one collection of Python's garbage can add a tenth to it.
    """
    seconds, (few, many) = {"wall_s": [], "cpu_s": []}, counts
    for count in (max(1, few // 10), few, few, few, many):
        with tempfile.TemporaryDirectory(dir=".") as name:
            folder = Path(name)
            grid = skfem.MeshTet.init_tensor(
                *np.linspace(0, 20, 4)[None].repeat(2, 0), np.linspace(0, 100, 16)
            )
            ff.write_mesh(ff.Mesh((grid.p.T, "mm"), {"tetra": grid.t.T}), folder / "bar.vtu")
            (folder / "study.toml").write_text(study(count, folder), "utf-8")
            wall, cpu = time.perf_counter(), sum(os.times()[:4])
            ff.run_study(folder / "study.toml", folder / "out")
            seconds["wall_s"].append(time.perf_counter() - wall)
            seconds["cpu_s"].append(sum(os.times()[:4]) - cpu)
    return {clock: [sum(each[1:4]) / 3, each[4]] for clock, each in seconds.items()}


SERIES = {"cases": (cases, (3, 30)), "history": (history, (10_000, 100_000))}
