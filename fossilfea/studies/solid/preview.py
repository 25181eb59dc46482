"""What `fossilfea check` shows of a solid model: everything short of solving it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from fossilfea.base.errors import InputError, about
from fossilfea.base.runtime.memory import memory_limit_bytes
from fossilfea.base.units import show_number
from fossilfea.fem.results import model_warnings
from fossilfea.fem.results.by_body import connection_summaries
from fossilfea.fem.results.summary import (
    condition_summaries,
    largest_force_N,
    mesh_summary,
    show_vector,
)
from fossilfea.fem.system.cost import estimate
from fossilfea.fem.system.system import System
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region
from fossilfea.geometry.regions.selection import select_elements, select_nodes, select_patch
from fossilfea.report.page.joints import add_placed
from fossilfea.report.page.solid import add_landmarks
from fossilfea.report.scenes.drawing.plate import draw_overview
from fossilfea.report.scenes.model_view import layout_caption, model_scene, region_scene
from fossilfea.studies.context import Context, Outcome
from fossilfea.studies.file_names import file_names
from fossilfea.studies.solid.grain import add_grain


def preview_system(
    system: System,
    regions: Mapping[str, Region],
    context: Context,
    *,
    unit_loads: int = 1,
    modes: int = 0,
    landmarks: Sequence[Mapping[str, Any]] = (),
) -> Outcome:
    page = context.page
    seconds, needed = estimate(system, unit_loads, modes)
    cost = {"solve_time_s": seconds, "memory_GB": needed / 1e9}
    lines = [
        f"{system.mesh.element_count:,} elements and {system.dofs:,} unknowns. One linear solve "
        f"should take roughly {show_number(seconds, 1)} s and {show_number(needed / 1e9, 2)} GB, "
        f"of this machine's {show_number(memory_limit_bytes() / 1e9, 2)} GB. A whole run takes "
        "many times as long, above all with contact or large deflection."
    ]
    page.text(f"Nothing has been solved. {lines[0]}")
    sizes = region_sizes(system.mesh, regions)
    lines += add_regions(system.mesh, regions, sizes, context)
    add_landmarks(page, landmarks)
    lines += add_grain(system, context)
    lines += add_placed(page, placed := connection_summaries(system))
    cases = []
    for case, stem in zip(system.cases.values(), file_names(system.cases), strict=True):
        page.heading(f"Load case: {case.name}")
        scene = model_scene(system, case, {each["name"]: each["at_mm"] for each in landmarks})
        draw_overview(scene, path := context.folder / f"{stem}_model.png", context.up)
        page.picture(path, layout_caption(scene))
        cases.append({"name": case.name, **(listed := condition_summaries(system, case))})
        rows: list[list[Any]] = [
            [
                f"{noun[:-1]} '{each['name']}'",
                each["description"],
                each["where"],
                each["area_mm2"],
                show_vector(each.get("on_insertion_N", each["force_N"]), largest_force_N(listed))
                if "force_N" in each
                else None,
            ]
            for noun, conditions in listed.items()
            for each in conditions
        ]
        page.table(["Load or support", "What", "Where", "Area (mm²)", "Force (N)"], rows)
        lines.append(f"case '{case.name}'")
        lines += [
            f"  {row[0]}: {row[1]}{f', on {show_number(row[3])} mm2' if row[3] else ''}"
            for row in rows
        ]
    summary = {"mesh": {**mesh_summary(system.mesh), "dofs": system.dofs}, "estimate": cost}
    summary |= {"regions": sizes, "cases": cases, **placed}  # type: ignore[dict-item]
    row = {"elements": system.mesh.element_count, **cost}
    return Outcome(summary, "\n".join(lines), [row], model_warnings.before_solving(system))


def add_regions(
    mesh: Mesh, regions: Mapping[str, Region], sizes: list[dict[str, Any]], context: Context
) -> list[str]:
    """Their sizes and their pictures. It returns the sizes as lines for the terminal."""
    lines = add_region_sizes(sizes, context)
    for size, stem in zip(sizes, file_names(regions), strict=True):
        if size["area_mm2"]:
            path = context.folder / f"region_{stem}.png"
            draw_overview(region_scene(mesh, size["name"], regions[size["name"]]), path, context.up)
            context.page.picture(path, f"The surface of the region '{size['name']}'.")
    return lines


def region_sizes(mesh: Mesh, regions: Mapping[str, Region]) -> list[dict[str, Any]]:
    """A named region may lie wholly inside, or be a surface alone, and neither is an error."""
    sizes = []
    for name, region in regions.items():
        area, volume = 0.0, None
        with suppress(InputError):
            volume = float(mesh.volumes_m3[select_elements(region, mesh)].sum() * 1e9)
        with suppress(InputError):
            area = select_patch(region, mesh).area_m2 * 1e6
        if not area and volume is None:
            with about(f"region '{name}'"):
                select_nodes(region, mesh)  # an edge or a point is no error either
        sizes.append({"name": name, "area_mm2": area, "volume_mm3": volume})
    return sizes


def judged_regions(
    mesh: Mesh, regions: Mapping[str, Region]
) -> tuple[dict[str, Region], list[dict[str, Any]]]:
    """Those that have an area or a volume for a verdict, and the sizes of all."""
    sizes = region_sizes(mesh, regions)
    return {s["name"]: regions[s["name"]] for s in sizes if s["area_mm2"] or s["volume_mm3"]}, sizes


def add_region_sizes(sizes: list[dict[str, Any]], context: Context) -> list[str]:
    """Put them in the report, and return them as lines for the terminal."""
    if sizes:
        context.page.table(["Region", "Area (mm²)", "Volume (mm³)"], [[*s.values()] for s in sizes])
    return [f"region '{size['name']}': area {show_number(size['area_mm2'])} mm2" for size in sizes]
