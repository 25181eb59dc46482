"""Each place's peaks over time, as a PyVista grid and as tables."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.tables import write_table
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.export import bare_grid
from fossilfea.fem.results.peaks import MEASURES, Peaks
from fossilfea.fem.system.system import System


def to_pyvista(peak: CaseResult, nodes: Peaks, elements: Peaks) -> Any:
    mesh, system = peak.mesh, peak.system
    grid = bare_grid(peak.system)
    grid.point_data.update({**_arrays(nodes), "node_id": mesh.node_ids[system.split_nodes.nodes]})
    grid.cell_data.update(
        {
            **_arrays(elements),
            "element_id": np.array(mesh.element_ids),
            "material": np.array(system.properties.index),
        }
    )
    grid.set_active_scalars("peak_von_mises_MPa", preference="point")
    return grid


def write_csv(system: System, elements: Peaks, path: str | os.PathLike[str]) -> None:
    mesh, properties = system.mesh, system.properties
    names = np.array([material.name for material in properties.materials])
    write_table(
        path,
        {
            "element": mesh.element_ids,
            "material": names[properties.index],
            **{f"{axis}_mm": at * 1e3 for axis, at in zip("xyz", mesh.centroids_m.T, strict=True)},
            "volume_mm3": mesh.volumes_m3 * 1e9,
            **_arrays(elements),
        },
    )


def _arrays(peaks: Peaks) -> dict[str, Floats]:
    arrays = {}
    for measure in MEASURES:
        arrays[f"peak_{measure}_MPa"] = np.array(peaks.stress_MPa[measure])
        arrays[f"peak_{measure}_time_s"] = np.array(peaks.time_s[measure])
    return arrays
