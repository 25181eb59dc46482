"""The sections of a report on two bodies that collide."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.units import show_direction, show_mm, show_number, show_percent
from fossilfea.fem.impact.flesh import Flesh
from fossilfea.fem.impact.interface import Interface
from fossilfea.fem.impact.meeting import Settled
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.topology import split_polygons
from fossilfea.report.charts.colours import BLUE, RED
from fossilfea.report.charts.frame import literal, new_chart, save_chart, time_unit
from fossilfea.report.page import answer as words
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary

BLOW_KEYS = ("impact_speed_m_s", "impulse_N_s", "peak_force_N", "duration_s")
_COLOURS = BLUE, RED


def weakest(bodies: Mapping[str, Summary]) -> str:
    return min(bodies, key=lambda name: bodies[name]["answer"]["safety_factor"] or math.inf)


def answer(bodies: Mapping[str, Summary]) -> dict[str, Any]:
    """Which breaks, and then the weaker one's own answer."""
    first = weakest(bodies)
    (other,) = bodies.keys() - {first}
    own, (fate, other_fate) = bodies[first]["answer"], (_fate(bodies[n]) for n in (first, other))
    head = f"The body '{first}' {fate}, and '{other}' {other_fate}"
    if fate == other_fate == "holds":
        head = f"Neither '{first}' nor '{other}' breaks"
    elif fate == other_fate == "breaks":
        head = f"The body '{first}' breaks, and so would '{other}' if the first stayed whole"
    detail = f"for '{first}', {words.head_and_detail(own)[1]}"
    if factor := bodies[other]["answer"]["safety_factor"]:
        detail += f"; the safety factor of '{other}' is {show_number(factor, 3)}"
    return words.answer(head, detail, own["safety_factor"])


def _fate(summary: Summary) -> str:
    head = words.head_and_detail(summary["answer"])[0]
    if head.startswith(("It holds", "It is too close")):
        return head.removeprefix("It ")
    return "breaks" if head == "It does not hold" else "has no verdict"


def add_verdicts(page: Page, bodies: Mapping[str, Summary], links: Mapping[str, Path]) -> None:
    rows = []
    for name, own in bodies.items():
        failure = own["failure"] or {}
        place = failure and ", ".join(f"{each:.0f}" for each in failure["at_mm"])
        factor = failure and show_number(failure["load_factor"], 3)
        found = (factor, failure.get("mode"), failure.get("material"), place)
        rows.append([name, _fate(own), *(each or None for each in found), links.get(name)])
    page.table(
        ["Body", "Verdict", "Safety factor", "Fails by", "In", "At (mm)", "Its own report"],
        rows,
        "A safety factor is the multiple of all of a body's loads at which it first fails. It is "
        "not a multiple of the speed. Both bodies stay whole throughout, whereas one that broke "
        "would spare the other the rest of the blow.",
    )


def add_blow(
    page: Page, summary: Summary, settled: Settled, responses: Mapping[str, Transient], folder: Path
) -> None:
    contact, record = summary["contact"], settled.record
    page.heading("The blow")
    *figures, duration_s = (summary[key] for key in BLOW_KEYS)
    page.table(
        [
            "Speed (m/s)",
            "Impulse (N·s)",
            "Peak force (N)",
            "Duration (ms)",
            "Area (mm²)",
            "Peak pressure (MPa)",
        ],
        [[*figures, 1e3 * duration_s, contact["area_mm2"], contact["peak_pressure_MPa"]]],
    )
    meshes = {name: each.mesh for name, each in responses.items()}
    add_pose(page, meshes, settled.meeting.cells.interface, folder / "pose.png")
    force = record.forces_N.sum(1)
    start_s = record.time_s[max(int(np.argmax(force > 0)) - 1, 0)]
    unit, per_second = time_unit(record.time_s[-1] - start_s)
    figure, (pushes, stresses) = new_chart(4.2, rows=2, sharex=True)
    pushes.plot((record.time_s - start_s) * per_second, force / 1e3, color="black", linewidth=1)
    for (name, each), colour in zip(responses.items(), _COLOURS, strict=True):
        time = (each.time_s - start_s) * per_second
        stresses.plot(time, each.von_mises_MPa, color=colour, linewidth=1, label=literal(name))
    pushes.set(ylabel="Force (kN)", ylim=(0, None))
    stresses.set(ylabel="Von Mises (MPa)", ylim=(0, None), xlim=(0, time[-1]))
    stresses.set_xlabel(f"From the first touch ({unit})")
    save_chart(figure, path := folder / "blow.png")
    page.picture(path, "The force between the bodies, and each one's greatest stress on its mesh.")


def add_pose(page: Page, meshes: Mapping[str, Mesh], interface: Interface, path: Path) -> None:
    """Two views across the blow, with the gap closed."""
    from matplotlib import patches
    from matplotlib import path as paths

    way, first = interface.way, next(iter(meshes.values()))
    at_m = interface.patches[0].points_m[interface.gaps_m.argmin()]
    across = first.points_m - first.points_m.mean(0)
    long = np.linalg.svd(across - np.outer(across @ way, way), full_matrices=False)[2][0]
    figure, grid = new_chart(3.6, columns=2)
    for axes, up in zip(grid, (long, np.cross(long, way)), strict=True):
        up = up * np.sign(up[np.abs(up).argmax()])
        for side, (name, mesh) in enumerate(meshes.items()):
            points = 1e3 * (mesh.points_m - at_m - side * interface.apart_m * way)
            corners = _front(points @ np.transpose([way, up]), mesh)
            shape = paths.Path.make_compound_path_from_polys(corners)
            style = {"color": _COLOURS[side], "alpha": 0.6, "linewidth": 0}
            axes.add_artist(patches.PathPatch(shape, **style))
            axes.fill([], [], **style, label=literal(name) if axes is grid[0] else None)
            axes.update_datalim(corners.reshape(-1, 2))
        axes.plot(0, 0, "o", color="black", markersize=3)
        axes.set(xlabel=f"Along {show_direction(way.round(2))} (mm)", aspect="equal")
        axes.set(ylabel=f"Along {show_direction(up.round(1))} (mm)", adjustable="datalim")
    save_chart(figure, path)
    page.picture(
        path,
        f"The bodies as they meet, at the dot, which is at {show_mm(at_m)}. As they were posed, "
        f"they {'were' if interface.apart_m >= 0 else 'overlapped by'} "
        f"{show_mm(abs(round(interface.apart_m, 7)))}{' apart' * (interface.apart_m >= 0)}.",
    )


def _front(points: Floats, mesh: Mesh) -> Floats:
    """In one path, triangles that wind opposite ways would cancel."""
    corners = points[split_polygons(mesh.topology.polygons)[0]]
    return np.asarray(corners[np.linalg.det(np.diff(corners, axis=1)) > 0])


def add_methods(page: Page, settled: Settled, flesh: Flesh | None, damping_ratio: float) -> None:
    first, second = (len(each.angular) - each.rigid for each in settled.meeting.reduced)
    between = "stiff springs"
    if flesh is not None:
        between = f"an assumed {flesh}, as neo-Hookean columns with Hunt–Crossley damping"
    page.methods.append(
        f"The two finite-element models were reduced to {first} and {second} load-dependent Ritz "
        f"vectors, with an assumed {100 * damping_ratio:g}% of critical damping in each, and were "
        f"stepped together by an implicit Runge–Kutta method. They pressed on each other at "
        f"{len(settled.meeting.cells.areas_m2)} cells, without friction, through {between}. The "
        "last vectors that were added changed the force and the strain by "
        f"{show_percent(settled.change_percent)}. Each body's stress was the static answer to its "
        "loads plus its vibration, and its own report describes its mesh and its verdict."
    )
