"""Stress along a long bone over time: in the solid, and by beam theory on the same sections."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fossilfea.base.errors import ResultWarning, warn
from fossilfea.base.records import Floats, Ints, read_only
from fossilfea.base.units import Direction, show_number
from fossilfea.beams.section import Section
from fossilfea.beams.series import positions_percent
from fossilfea.beams.shaft import Shaft
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.geometry.topology import edge_ends, edge_keys, incidence

# Over one section, stiffness may vary by this factor before one beam cannot stand for it.
_ONE_STIFFNESS = 1.1


@dataclass(frozen=True, eq=False, repr=False)
class ShaftStress:
    """Normal stress on each section. Tension is positive.

    Each array is over the sections, then the instants, then the highest and the lowest stress.
    """

    positions_percent: tuple[float, ...]
    axis: Floats
    time_s: Floats
    solid_MPa: Floats
    beam_MPa: Floats
    warnings: tuple[ResultWarning, ...]

    def rows(self) -> list[dict[str, float]]:
        """Differences are the solid's from the beam's, as shares of the beam's peak."""
        rows = []
        for percent, solid, beam in zip(
            self.positions_percent, self.solid_MPa, self.beam_MPa, strict=True
        ):
            row = {"position_percent": percent}
            for name, stress in (("solid", solid), ("beam", beam)):
                row[f"{name}_tension_MPa"] = max(float(stress.max()), 0.0)
                row[f"{name}_compression_MPa"] = max(float(-stress.min()), 0.0)
            # A section that carries nothing has only rounding to compare.
            peak = max(np.abs(beam).max(), 1e-6 * np.abs(self.solid_MPa).max())
            row["peak_difference_percent"] = float(
                100 * (np.abs(solid).max() - np.abs(beam).max()) / peak
            )
            row["worst_difference_percent"] = float(100 * np.abs(solid - beam).max() / peak)
            rows.append(row)
        return rows

    @property
    def middle(self) -> int:
        """The number of the section nearest to mid-shaft."""
        return int(np.abs(np.subtract(self.positions_percent, 50)).argmin())

    def summary(self) -> dict[str, Any]:
        """The long axis, and each section's figures.

        Returns
        -------
        dict
            Plain numbers and text, with units in the keys.
        """
        return {"axis": self.axis.tolist(), "sections": self.rows()}

    def __repr__(self) -> str:
        row = self.rows()[self.middle]
        solid, beam = (np.abs(each[self.middle]).max() for each in (self.solid_MPa, self.beam_MPa))
        return (
            f"at {row['position_percent']:g}% of the length: peak normal stress "
            f"{show_number(solid, 3)} MPa in the solid and {show_number(beam, 3)} MPa in the beam "
            f"({row['peak_difference_percent']:+.1f}%); at no instant do they differ by more than "
            f"{row['worst_difference_percent']:.1f}% of that peak"
        )


def shaft_stress(
    response: Response, at: float | Sequence[float] | None = None, *, axis: Direction | None = None
) -> ShaftStress:
    """Cut the solved bone at percentages of its length, as `sections` does.

    Each beam section carries the resultant of all that acts on the solid beyond it.

    Parameters
    ----------
    response : Response
        The bone, solved over time.
    at, axis : optional
        As for `long_bones.sections`.

    Returns
    -------
    ShaftStress
        The solid's normal stress on each section, beside beam theory's.
    """
    shaft, percents = Shaft([response.mesh], axis=axis), positions_percent(at)
    frame, cut = shaft.frame, [shaft.section(percent) for percent in percents]
    points_m, split = frame.apply(response.mesh.points_m), response.system.split_nodes
    x, y, z = along = frame.axes[2]
    to_normal = [x * x, y * y, z * z, 2 * x * y, 2 * y * z, 2 * z * x]
    normal_Pa = np.column_stack([stress @ to_normal for stress in response.node_stresses_Pa])
    edges = _edges(response.system.skin_triangles)
    solid, beam, mixed = [], [], []
    for percent, section in zip(percents, cut, strict=True):
        z_m = shaft.z_m(percent)
        crossings = _crossings(edges, points_m[split.nodes, 2] - z_m)
        solid.append(_extremes_MPa(crossings @ normal_Pa, response))
        loads = _carried(response, points_m, frame.axes, section, z_m)
        beam.append(_extremes_MPa(section.stress_per_load(section.hull_m).T @ loads, response))
        if _is_mixed(response, points_m[:, 2] - z_m):
            mixed.append(percent)
    warnings = _mixed_warning(mixed) if mixed else _filled_warning(cut)
    return ShaftStress(
        percents, along, response.time_s, read_only(solid), read_only(beam), warnings
    )


def _edges(triangles: Ints) -> Ints:
    keys = edge_keys(triangles, np.roll(triangles, 1, axis=1))
    return np.column_stack(edge_ends(np.unique(keys)))


def _crossings(edges: Ints, heights_m: Floats) -> Any:
    """A sparse matrix that takes values at nodes to the points where edges cross the plane."""
    ends = heights_m[edges]
    crossing = (ends[:, 0] > 0) != (ends[:, 1] > 0)
    weights = np.abs(ends[crossing, ::-1]) / np.ptp(ends[crossing], axis=1, keepdims=True)
    return incidence(edges[crossing], len(heights_m), weights)


def _carried(
    response: Response, points_m: Floats, axes: Floats, section: Section, z_m: float
) -> Floats:
    """The axial force and the two bending moments at the section, in each deflection."""
    beyond = points_m[:, 2] > z_m
    arms = points_m[beyond] - [*section.centroid_m, z_m]
    forces = (each.internal_N[beyond] @ axes.T for each in response.deflections)
    return np.column_stack([[f[:, 2].sum(), *np.cross(arms, f).sum(0)[:2]] for f in forces])


def _extremes_MPa(by_deflection_Pa: Floats, response: Response) -> Floats:
    stress = response.coefficients @ by_deflection_Pa.T / 1e6
    return np.column_stack([stress.max(1), stress.min(1)])


def _is_mixed(response: Response, heights_m: Floats) -> bool:
    above = [heights_m[block.nodes] > 0 for block in response.mesh.blocks]
    crossed = np.concatenate([nodes.any(1) & ~nodes.all(1) for nodes in above])
    moduli = response.system.properties.youngs_modulus_Pa[crossed]
    return bool(moduli.max() > _ONE_STIFFNESS * moduli.min())


def _filled_warning(cut: list[Section]) -> tuple[ResultWarning, ...]:
    if any(len(section.cortical_thickness_m) for section in cut):
        return ()
    message = (
        "No section has a marrow cavity. If the scan is only the bone's outside, the stress is too "
        "low: make the cortex an inward layer, and give what lies within it a soft material."
    )
    return (warn("no-marrow-cavity", message),)


def _mixed_warning(percents: list[float]) -> tuple[ResultWarning, ...]:
    message = (
        f"At {', '.join(f'{p:g}' for p in percents)}% of the length the solid has materials of "
        "unlike stiffness. The beam takes them all as one, so there it is the solid that is right."
    )
    return (warn("mixed-section", message),)
