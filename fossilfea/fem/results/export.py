"""A load case's results as a PyVista grid, a VTU file and an element table."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from fossilfea.base.tables import write_table
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fields import FIELDS
from fossilfea.fem.results.vtu_file import Arrays, write_sections
from fossilfea.fem.system.system import System
from fossilfea.fem.tensors import Tensors

_VTK_TYPES = {"tetra": 10, "hexahedron": 12, "wedge": 13, "tetra10": 24, "hexahedron20": 25}
# Stress and strain are stored to seven figures, which is more than any mesh gets right. These are
# kept whole, because they are summed, subtracted, or read back as a model's input.
_DOUBLE = {"displacement_mm", "load_N", "reaction_N", "youngs_modulus_MPa", "volume_mm3"}
_RESULT_DIGITS = 7


def bare_grid(system: System) -> Any:
    """Nodes where materials meet appear once for each, so that no colour blends across."""
    import pyvista

    split = system.split_nodes
    cells = [np.insert(rows, 0, rows.shape[1], axis=1).ravel() for rows in split.cells]
    return pyvista.UnstructuredGrid(
        np.concatenate(cells).astype(np.int64), _cell_types(system), split.points_m * 1e3
    )


def to_pyvista(case: CaseResult) -> Any:
    grid = bare_grid(case.system)
    grid.point_data.update({name: np.array(array) for name, array in _point_arrays(case)})
    grid.cell_data.update({name: np.array(array) for name, array in _cell_arrays(case)})
    grid.set_active_scalars("von_mises_MPa", preference="point")
    return grid


def write_vtu(case: CaseResult, path: str | os.PathLike[str]) -> None:
    """What `to_pyvista` gives, but made one array at a time."""
    cells = case.split_nodes.cells
    sizes = np.repeat([rows.shape[1] for rows in cells], [len(rows) for rows in cells])
    nodes = np.concatenate([rows.ravel() for rows in cells], dtype=np.int32)
    shape = _shape(
        case.split_nodes.points_m * 1e3, nodes, np.cumsum(sizes), _cell_types(case.system)
    )
    data = {"PointData": _stored(_point_arrays(case)), "CellData": _stored(_cell_arrays(case))}
    write_sections(path, data | shape, "von_mises_MPa")


def write_grid(grid: Any, path: str | os.PathLike[str]) -> None:
    """Save a PyVista grid, with its arrays as they are."""
    import pyvista

    ends = pyvista.convert_array(grid.GetCells().GetOffsetsArray())[1:]
    data = {"PointData": grid.point_data, "CellData": grid.cell_data, "FieldData": grid.field_data}
    sections: dict[str, Arrays] = {tag: arrays.items() for tag, arrays in data.items() if arrays}
    sections |= _shape(grid.points, grid.cell_connectivity, ends, grid.celltypes)
    write_sections(path, sections, grid.point_data.active_scalars_name)


def write_csv(case: CaseResult, path: str | os.PathLike[str]) -> None:
    mesh, properties, tensors = case.mesh, case.system.properties, case.elements
    names = np.array([material.name for material in properties.materials])
    results = {field.key: field.of(tensors) for field in FIELDS.values()}
    write_table(
        path,
        {
            "element": mesh.element_ids,
            "material": names[properties.index],
            **{f"{axis}_mm": at for axis, at in zip("xyz", tensors.points_mm.T, strict=True)},
            "volume_mm3": mesh.volumes_m3 * 1e9,
            "youngs_modulus_MPa": properties.youngs_modulus_Pa / 1e6,
            **results,
        },
        digits_of=dict.fromkeys(results, _RESULT_DIGITS),
    )


def _shape(points_mm: Any, nodes: Any, ends: Any, types: Any) -> dict[str, Arrays]:
    cells = {"connectivity": nodes, "offsets": ends.astype(nodes.dtype), "types": types}
    return {"Points": [("Points", points_mm)], "Cells": cells.items()}


def _cell_types(system: System) -> Any:
    blocks = system.mesh.blocks
    return np.concatenate([np.full(len(b.nodes), _VTK_TYPES[b.kind.name], "u1") for b in blocks])


def _stored(arrays: Arrays) -> Arrays:
    for name, array in arrays:
        is_single = array.dtype.kind == "f" and name not in _DOUBLE
        yield name, array.astype(np.float32) if is_single else array


def _point_arrays(case: CaseResult) -> Arrays:
    nodes = case.split_nodes.nodes
    yield "displacement_mm", case.displacement_mm[nodes]
    yield from _tensor_arrays(case.nodes)
    # A node that is listed twice shows its force once, so that sums over the points hold.
    first = np.diff(nodes, prepend=-1)[:, None] > 0
    yield "load_N", first * case.conditions.forces_N[nodes]
    yield "reaction_N", first * case.nodal_reactions_N[nodes]
    yield "node_id", case.mesh.node_ids[nodes]
    if pressures := [j.pressure_Pa for j in case.joints.values() if j.pressure_Pa is not None]:
        yield "contact_pressure_MPa", np.sum(pressures, axis=0)[nodes] / 1e6


def _cell_arrays(case: CaseResult) -> Arrays:
    mesh, properties = case.mesh, case.system.properties
    yield from _tensor_arrays(case.elements)
    for rank in range(3):
        yield f"principal_direction_{rank + 1}", case.elements.principal_directions[:, rank]
    yield "element_id", mesh.element_ids
    yield "material", properties.index
    yield "youngs_modulus_MPa", properties.youngs_modulus_Pa / 1e6
    yield "volume_mm3", mesh.volumes_m3 * 1e9
    if properties.axes is not None:
        grained = np.array([each.grain is not None for each in properties.materials])
        for rank in range(3):
            axis = properties.axes[:, rank] * grained[properties.index, None]
            yield f"grain_axis_{rank + 1}", axis
    if mesh.bodies:  # by its place in the summary's list, or -1
        owned = [mesh.labels[name] * number for number, name in enumerate(mesh.bodies, start=1)]
        yield "body", np.max(owned, axis=0) - 1


def _tensor_arrays(tensors: Tensors) -> Arrays:
    yield "von_mises_MPa", tensors.von_mises_MPa
    yield "max_shear_MPa", tensors.max_shear_MPa
    yield "stress_MPa", tensors.stress_MPa
    yield "principal_stress_MPa", tensors.principal_stress_MPa
    yield "strain", tensors.strain
    yield "principal_strain", tensors.principal_strain
    yield "strain_energy_density_MPa", tensors.strain_energy_density_J_m3 / 1e6
