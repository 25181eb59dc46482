"""Muscle loads: fibres that leave a patch of bone for a focal point (after Grosse et al. 2007)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, choose, warn
from fossilfea.base.records import Floats, Mask, set_fields
from fossilfea.base.schema.forms import Choices
from fossilfea.base.units import show_mm, show_number
from fossilfea.fem.model.conditions import Cases, Condition
from fossilfea.fem.model.loads import AppliedLoad, Load
from fossilfea.geometry.boundary.exterior import Exterior, typical_edge_m
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region, as_region
from fossilfea.geometry.regions.selection import Patch
from fossilfea.geometry.regions.true_centre import loaded_patch
from fossilfea.geometry.vectors import unit_vectors
from fossilfea.materials.assignment import Assignment

_WRAPPINGS = ("uniform", "tangential", "tangential-normal")
_STEPS_FOR_EACH_ELEMENT = 4
_DIP, _LEAST_GAIN = 0.05, 0.005
_MANY_STUCK = 0.1


@dataclass(frozen=True, eq=False, init=False)
class Muscle(Load, key="towards"):
    """A muscle that is attached evenly over a region, and pulls towards a point.

    Parameters
    ----------
    where : Region
        The attachment.
    towards : point
        The focal point of the fibres.
    force : force, optional
        The sum of the fibres' tensions, so the resultant of a fan is a little less.
    area, specific_tension : area and stress, optional
        The physiological cross-section and the tension on it, whose product replaces `force`.
    wrapping : {"tangential-normal", "tangential", "uniform"}
        What fibres do where the surface faces away from the focal point: "uniform" fibres pull
        straight at it through the bone, "tangential" ones pull along the surface, and
        "tangential-normal" ones also press on the bone as they bend round it.
    name, cases : optional
        Its name in reports, and the load cases in which it acts (all, by default).

    Notes
    -----
    Wrapped fibres also press on the bone beyond the attachment, wherever they pass. Only the bone
    under a fibre turns it, so a separate part that lies across its free stretch does not.
    """

    where: Region
    towards_m: Floats
    size_N: float
    wrapping: str

    def __init__(
        self,
        where: Region,
        towards: units.Point,
        force: units.Force | None = None,
        *,
        area: units.Area | None = None,
        specific_tension: units.Stress | None = None,
        wrapping: Annotated[str, Choices(_WRAPPINGS)] = "tangential-normal",
        name: str | None = None,
        cases: Cases = None,
    ) -> None:
        Condition.__init__(self, as_region(where), name, cases)
        if force is not None and area is None and specific_tension is None:
            size_N = units.positive(force, units.FORCE, "force", or_zero=True)
        elif force is None and area is not None and specific_tension is not None:
            size_N = units.positive(area, units.AREA, "area")
            size_N *= units.positive(specific_tension, units.STRESS, "specific_tension")
        else:
            raise InputError(
                "A muscle takes either force, or both area and specific_tension "
                '(often taken as "300 kPa").'
            )
        set_fields(
            self,
            towards_m=units.vector(towards, units.LENGTH, "towards"),
            size_N=size_N,
            wrapping=choose(wrapping, _WRAPPINGS, "wrapping"),
        )

    def apply(self, mesh: Mesh, properties: Assignment) -> AppliedLoad:
        patch = loaded_patch(self.where, mesh)
        traction_Pa = self.size_N / patch.area_m2
        if self.wrapping == "uniform":
            return AppliedLoad.on(
                patch, traction_Pa * unit_vectors(self.towards_m - patch.points_m)
            )
        leaving, blocked = _headings(patch.points_m, patch.normals, self.towards_m)
        pull = AppliedLoad.on(patch, traction_Pa * leaving)
        if self.wrapping == "tangential" or not blocked.any():
            return pull
        bends, stuck = self._bends(mesh, patch, leaving, blocked)
        forces = pull.forces_N + traction_Pa * bends
        return AppliedLoad(forces, patch, pull.tractions_Pa, self._warnings(stuck / patch.area_m2))

    def _bends(
        self, mesh: Mesh, patch: Patch, leaving: Floats, blocked: Mask
    ) -> tuple[Floats, float]:
        """Follow each blocked fibre over the bone until it sees the focal point.

        At every step the bone takes the fibre's tension times its change of direction. On a curve
        of radius R that is the pressure (traction)(wrapped length)/R. Each fibre's forces add up
        to its tension along its last, free stretch, so no force or moment is lost. Returns nodal
        forces for unit traction, and the area whose fibres found no way round.
        """
        exterior = Exterior(mesh, smooth=True, among=self._wrapped_faces(mesh))
        step = typical_edge_m(mesh, patch.nodes) / (
            1 if mesh.staircase else _STEPS_FOR_EACH_ELEMENT
        )
        spots = exterior.closest(patch.points_m[blocked])
        areas, arriving = patch.areas_m2[blocked], leaving[blocked]
        heading, wrapped = arriving, np.ones(len(areas), dtype=bool)
        forces, stuck = np.zeros((mesh.node_count, 3)), 0.0
        while len(areas):
            here = spots.points_m
            # Aiming a little under the surface is what carries a fibre round a sharp edge.
            landing = exterior.closest(here + step * (heading - _DIP * exterior.normals(spots)))
            ahead = landing.points_m
            gain = np.subtract(*(np.linalg.norm(p - self.towards_m, axis=1) for p in (here, ahead)))
            going = wrapped & (gain > _LEAST_GAIN * step)
            stuck += float(areas[wrapped & ~going].sum())
            departing = unit_vectors(np.where(going[:, None], ahead, self.towards_m) - here)
            forces += exterior.shapes(spots).T @ (areas[:, None] * (departing - arriving))
            if not going.any():
                break
            spots, areas, arriving = landing.where(going), areas[going], departing[going]
            heading, wrapped = _headings(spots.points_m, exterior.normals(spots), self.towards_m)
        return forces, stuck

    def _wrapped_faces(self, mesh: Mesh) -> Mask:
        return ~mesh.cut_faces

    def _warnings(self, stuck_share: float) -> tuple[ResultWarning, ...]:
        if stuck_share < _MANY_STUCK:
            return ()
        message = (
            f"{stuck_share:.0%} of the fibres of '{self.name or 'a muscle'}' find no way round the "
            f"bone to {show_mm(self.towards_m)}, and pull through it. Check that the focal point "
            "is on the muscle's side."
        )
        return (warn("muscle-through-bone", message),)

    def __str__(self) -> str:
        size, focus = show_number(self.size_N, 6), show_mm(self.towards_m)
        return f"a muscle of {size} N towards {focus} ({self.wrapping})"


def _headings(points_m: Floats, normals: Floats, focus_m: Floats) -> tuple[Floats, Mask]:
    """Straight at the focus, or along the surface where that line would enter the bone."""
    straight = unit_vectors(focus_m - points_m)
    rise = np.einsum("ni,ni->n", straight, normals)
    along = unit_vectors(straight - np.minimum(rise, 0)[:, None] * normals)
    return np.where(along.any(1, keepdims=True), along, straight), rise < 0
