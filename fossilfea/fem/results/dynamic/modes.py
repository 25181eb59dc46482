"""A solid's natural frequencies and their shapes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, with_warnings
from fossilfea.base.records import Floats, read_only
from fossilfea.base.units import show_number
from fossilfea.fem.results import plotting
from fossilfea.fem.results import summary as static
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.equilibrium import Balance
from fossilfea.fem.results.export import bare_grid, write_grid
from fossilfea.fem.system.system import System
from fossilfea.geometry.mesh import Mesh
from fossilfea.linalg.conjugate_gradients import Convergence
from fossilfea.linalg.eigenvalues import Eigenpairs


@dataclass(frozen=True, eq=False, repr=False)
class Modes:
    """The lowest modes, rising. A free body's six rigid motions are not among them."""

    system: System
    frequency_Hz: Floats
    vectors: Floats
    """The `shapes`, with a row for each of the DOF map's."""
    warnings: tuple[ResultWarning, ...] = ()

    @classmethod
    def of(
        cls, system: System, pairs: Eigenpairs, warnings: tuple[ResultWarning, ...] = ()
    ) -> Modes:
        vectors = np.array([*map(system.linkage.spread, pairs.shapes)])
        flat = vectors[:, : system.mesh.node_count].reshape(len(vectors), -1)
        vectors *= np.sign(flat[np.arange(len(flat)), np.abs(flat).argmax(1)])[:, None, None]
        frequency_Hz = np.sqrt(pairs.values) / (2 * np.pi)
        return cls(system, read_only(frequency_Hz), read_only(vectors), warnings)

    @property
    def shapes(self) -> Floats:
        """Indexed by mode, node and axis. Each has a modal mass of one kilogram."""
        return self.vectors[:, : self.mesh.node_count]

    @property
    def mesh(self) -> Mesh:
        """The mesh as it was solved, with its mid-edge nodes."""
        return self.system.mesh

    @cached_property
    def effective_mass_percent(self) -> Floats | None:
        """The share of the mass that each mode moves along x, y and z. None for a free body."""
        if self.system.relief is not None:
            return None
        masses = np.asarray(self.system.mass.matrix.sum(1)).ravel()
        return read_only(100 * (masses @ self.shapes) ** 2 / masses.sum())

    def summary(self) -> dict[str, Any]:
        """The figures of summary.json.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        system, effective = self.system, self.effective_mass_percent
        figures = static.summarise(system, {}, "multigrid")
        return {
            **{key: figures[key] for key in ("solver", "mesh", "materials")},
            "supports": static.condition_summaries(system, system.case)["supports"],
            "mass_kg": self.system.mass.rigid.mass_kg,
            "frequency_Hz": self.frequency_Hz.tolist(),
            "effective_mass_percent": None if effective is None else effective.tolist(),
        }

    def plot(
        self, mode: int = 1, *, path: str | os.PathLike[str] | None = None, **style: Any
    ) -> None:
        """Show one shape, or save its picture.

        Parameters
        ----------
        mode : int
            Counted from 1.
        path, **style
            As for `Solution.plot`.
        """
        plotting.plot_mode(self, mode, path, **style)

    def to_pyvista(self) -> Any:
        """The mesh with the shapes `mode_1` and on, each at most 1 long.

        Returns
        -------
        pyvista.UnstructuredGrid
            In mm.
        """
        grid, nodes = bare_grid(self.system), self.system.split_nodes.nodes
        for mode in range(1, len(self.shapes) + 1):
            grid.point_data[f"mode_{mode}"] = posed(self, mode).displacement_mm[nodes]
        grid.point_data["node_id"] = self.mesh.node_ids[nodes]
        grid.field_data["frequency_Hz"] = np.array(self.frequency_Hz)
        return grid

    def write_vtu(self, path: str | os.PathLike[str]) -> None:
        """Save what `to_pyvista` gives, for ParaView.

        Parameters
        ----------
        path : path-like
            The file to write.
        """
        write_grid(self.to_pyvista(), path)

    def _repr_html_(self) -> str:
        return plotting.result_html(self)

    def __repr__(self) -> str:
        return with_warnings(as_text(self.summary()), self.warnings)


def as_text(summary: Mapping[str, Any]) -> str:
    lines = [static.model_text(summary)]
    if not summary["supports"]:
        lines.append("no supports: the six rigid motions are left out")
    for mode, frequency_Hz in enumerate(summary["frequency_Hz"], start=1):
        lines.append(
            f"mode {mode}: {show_number(frequency_Hz)} Hz, "
            f"a period of {show_number(1e3 / frequency_Hz)} ms"
        )
    return "\n".join(lines)


def posed(modes: Modes, mode: int) -> CaseResult:
    """A shape that moves by at most 1 mm, for drawing. Its forces are not worked out."""
    if units.whole(mode, "mode", 1) > len(modes.shapes):
        raise InputError(f"There are {len(modes.shapes)} modes, so there is no mode {mode}.")
    shape, system = modes.shapes[mode - 1], modes.system
    moved = shape * 1e-3 / np.linalg.norm(shape, axis=1).max()
    case, balance, convergence = system.case, Balance(0, 0), Convergence(0, 0, 0)
    return CaseResult(system, case, moved, np.zeros_like(moved), {}, 0.0, balance, convergence)
