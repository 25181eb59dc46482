"""A muscle with both of its ends in the model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, about, choose
from fossilfea.base.records import Mask, evolve, set_fields
from fossilfea.base.schema.forms import Choices
from fossilfea.base.units import show_mm, show_number
from fossilfea.fem.model.conditions import Cases
from fossilfea.fem.model.loads import AppliedLoad, twist_Pa_m
from fossilfea.fem.model.muscles import Muscle
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region, as_region
from fossilfea.geometry.regions.selection import Patch, joined_patches, select_patch
from fossilfea.geometry.regions.true_centre import loaded_patch
from fossilfea.materials.assignment import Assignment

# A "tangential" fibre does not end at the focus, so no insertion could balance it.
_WRAPPINGS = ("uniform", "tangential-normal")


@dataclass(frozen=True, eq=False, init=False)
class MuscleBetween(Muscle, key="origin"):
    """A muscle from one body to another. Its two ends cancel, in force and in moment.

    Fibres are attached evenly over the origin, and pull towards the middle of the insertion, which
    takes their resultant evenly.

    Parameters
    ----------
    origin, insertion : Region
        The two attachments. A fan's broad end is the origin.
    force : force, optional
        The sum of the fibres' tensions, so the resultant of a fan is a little less.
    area, specific_tension : area and stress, optional
        The physiological cross-section and the tension on it, whose product replaces `force`.
    wrapping : {"tangential-normal", "uniform"}
        Whether fibres bend round the bone and press on it, or pull straight through it.
    name, cases : optional
        Its name in reports, and the load cases in which it acts (all, by default).
    """

    origin: Region
    insertion: Region

    def __init__(
        self,
        origin: Region,
        insertion: Region,
        force: units.Force | None = None,
        *,
        area: units.Area | None = None,
        specific_tension: units.Stress | None = None,
        wrapping: Annotated[str, Choices(_WRAPPINGS)] = "tangential-normal",
        name: str | None = None,
        cases: Cases = None,
    ) -> None:
        origin, insertion = as_region(origin, "origin"), as_region(insertion, "insertion")
        super().__init__(
            origin | insertion,
            "0 0 0 m",  # the focus is found on each mesh
            force,
            area=area,
            specific_tension=specific_tension,
            wrapping=choose(wrapping, _WRAPPINGS, "wrapping"),
            name=name,
            cases=cases,
        )
        set_fields(self, origin=origin, insertion=insertion)

    def ends(self, mesh: Mesh) -> tuple[Patch, Patch]:
        with about("origin"):
            origin = select_patch(self.origin, mesh)
        with about("insertion"):
            return origin, select_patch(self.insertion, mesh)

    def apply(self, mesh: Mesh, properties: Assignment) -> AppliedLoad:
        origin = self.ends(mesh)[0]
        insertion = loaded_patch(self.insertion, mesh)
        focus = insertion.centre_m
        if (
            np.linalg.norm(focus - origin.centre_m)
            < 0.1 * min(origin.area_m2, insertion.area_m2) ** 0.5
        ):
            raise InputError(
                f"Both of its ends have their middle at about {show_mm(focus)}, so it has no "
                "direction. Move one, and name the body of each."
            )
        pull = Muscle.apply(evolve(self, where=self.origin, towards_m=focus), mesh, properties)
        assert pull.patch is not None and pull.tractions_Pa is not None
        # Wrapping leaves a little moment about the focus, which the insertion takes too.
        moment = np.cross(mesh.points_m - focus, pull.forces_N).sum(0)
        arms = insertion.points_m - focus
        twist = twist_Pa_m(moment, arms, insertion.areas_m2)
        back_Pa = -pull.total_N / insertion.area_m2 - np.cross(twist, arms)
        return AppliedLoad(
            pull.forces_N + insertion.nodal_forces(back_Pa),
            joined_patches([pull.patch, insertion]),
            np.vstack([pull.tractions_Pa, back_Pa]),
            pull.warnings,
            on_insertion=(focus, -pull.total_N),
        )

    def _wrapped_faces(self, mesh: Mesh) -> Mask:
        """Not those of the body that it inserts on, within which its focus may lie."""
        pieces = mesh.topology.pieces[mesh.topology.owners]
        origin, insertion = (pieces[patch.faces] for patch in self.ends(mesh))
        return ~mesh.cut_faces & (np.isin(pieces, origin) | ~np.isin(pieces, insertion))

    def __str__(self) -> str:
        return f"a muscle of {show_number(self.size_N, 6)} N between its ends ({self.wrapping})"
