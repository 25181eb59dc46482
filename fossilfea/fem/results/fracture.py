"""A load case that was followed to fracture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fossilfea.base.errors import ResultWarning, with_warnings
from fossilfea.base.records import Floats, Ints
from fossilfea.base.units import show_mm, show_number
from fossilfea.fem.system.system import System


@dataclass(frozen=True, eq=False, repr=False)
class Fracture:
    """The greatest load that a bone can carry as it is damaged, and the way there and beyond."""

    system: System
    """Its mesh is the one that `damage` is on, which is finer than the model's at a notch."""
    case: str
    load_factor: float
    """The multiple of the case's loads, or of its prescribed displacement, at the peak."""
    loads_N: Floats
    """At each step, from none."""
    displacements_m: Floats
    """Those through which the load does its work. They fall back where the break is sudden."""
    work_to_fracture_J: float
    """The energy that the damage has absorbed by the last step."""
    mode: str
    """How the damage grows at the peak: in "tension", "compression" or "shear"; or "buckling"."""
    material: str
    at_mm: tuple[float, ...]
    by_displacement: bool
    passed_peak: bool
    """If not, the peak is only the least that it can bear."""
    is_complete: bool
    """Whether it was followed until it bore next to nothing."""
    energy_J_m2: Mapping[str, float]
    energy_source: str
    damaged: tuple[tuple[Ints, Floats], ...]
    deflection_factor: float = 1.0
    """By which large deflection, or buckling, has scaled the loads."""
    warnings: tuple[ResultWarning, ...] = ()

    @property
    def peak_step(self) -> int:
        return int(self.loads_N.argmax())

    @property
    def peak_load_N(self) -> float:
        return float(self.loads_N.max())

    @property
    def displacements_mm(self) -> Floats:
        return self.displacements_m * 1e3

    @property
    def envelope(self) -> tuple[Floats, Floats]:
        """The displacements (mm) and loads (N) that a machine would record, moving steadily on.

        Where the path turns back, the load drops at once to where the path comes past again.
        """
        moved, loads = self.displacements_mm, self.loads_N
        furthest = np.maximum.accumulate(moved)
        points = [(0.0, 0.0)]
        for step in np.flatnonzero(np.diff(furthest) > 0):
            if moved[step] < furthest[step]:
                ends = slice(step, step + 2)
                points.append((furthest[step], np.interp(furthest[step], moved[ends], loads[ends])))
            points.append((moved[step + 1], loads[step + 1]))
        if moved[-1] < furthest[-1]:
            points.append((furthest[-1], loads[-1]))
        recorded = np.transpose(points)
        return recorded[0], recorded[1]

    @property
    def work_to_peak_J(self) -> float:
        """The area under the curve up to the peak."""
        loads_N, moved_m = (
            each[: self.peak_step + 1] for each in (self.loads_N, self.displacements_m)
        )
        return float(np.diff(moved_m) @ (loads_N[1:] + loads_N[:-1]) / 2)

    def damage(self, step: int = -1) -> Floats:
        """The share of its strength that each element has lost.

        Parameters
        ----------
        step : int
            A place in `loads_N`, such as `peak_step`. The default is the last.

        Returns
        -------
        ndarray
            From 0 where it is sound to 1 where it is broken.
        """
        lost, (elements, shares) = np.zeros(self.system.mesh.element_count), self.damaged[step]
        lost[elements] = shares
        return lost

    def summary(self) -> dict[str, Any]:
        """The figures of a case's `fracture` in summary.json.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        return {
            "load_factor": self.load_factor,
            "peak_load_N": self.peak_load_N,
            "displacement_at_peak_mm": float(self.displacements_mm[self.peak_step]),
            "work_to_peak_J": self.work_to_peak_J,
            "work_to_fracture_J": self.work_to_fracture_J,
            "mode": self.mode,
            "material": self.material,
            "at_mm": list(self.at_mm),
            "by_displacement": self.by_displacement,
            "passed_peak": self.passed_peak,
            "is_complete": self.is_complete,
            "deflection_factor": self.deflection_factor,
            "energy_J_m2": dict(self.energy_J_m2),
            "energy_source": self.energy_source,
            "curve": {
                "displacement_mm": self.displacements_mm.tolist(),
                "load_N": self.loads_N.tolist(),
            },
        }

    def __repr__(self) -> str:
        text = (
            f"Fracture('{self.case}': {'' if self.passed_peak else 'over '}"
            f"{show_number(self.peak_load_N, 3)} N, {show_number(self.load_factor, 3)} times the "
            f"load, in {self.mode} at {show_mm(np.divide(self.at_mm, 1e3))})"
        )
        return with_warnings(text, self.warnings)
