"""The [[bone]] table: a body of the model, its bone's shape, and perhaps a solid model of it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from fossilfea.base.errors import InputError, ResultWarning, about, suggest
from fossilfea.base.records import evolve
from fossilfea.base.schema.table import Names, Table, or_one
from fossilfea.base.units import Direction, Length
from fossilfea.beams.series import positions_percent
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.solid_model import Model
from fossilfea.geometry.surface import Surface
from fossilfea.long_bones.reading import read_bone
from fossilfea.long_bones.study import Ellipse
from fossilfea.materials.library import COMPACT
from fossilfea.materials.material import Material
from fossilfea.musculoskeletal.beam import BoneStress, bone_stress
from fossilfea.musculoskeletal.free_body import FreeBody
from fossilfea.musculoskeletal.mechanics import Mechanics
from fossilfea.musculoskeletal.placement import is_direction, model_meshes, read_model_mesh
from fossilfea.musculoskeletal.solid import spread
from fossilfea.over_time.shaft import ShaftStress, shaft_stress
from fossilfea.over_time.studies.output import summarise_response
from fossilfea.report.page.answer import times
from fossilfea.studies.context import Inputs
from fossilfea.studies.geometry.sources import landmarks_from
from fossilfea.studies.geometry.table import GeometryTable
from fossilfea.studies.places import PlaceResolver, Where
from fossilfea.studies.solid.materials import MaterialTable
from fossilfea.studies.solid.study import VerdictTable

_READING = ("units", "voxel_size", "threshold", "keep", "invert")
_PLACING = ("upper_joint", "lower_joint", "axis", "forward", "mirror")


@dataclass(frozen=True, eq=False)
class SolvedSolid:
    response: Response
    resolver: PlaceResolver
    summary: dict[str, Any]
    shaft: ShaftStress


@dataclass(frozen=True, eq=False)
class SolvedBone:
    name: str
    beam: BoneStress
    solid: SolvedSolid | None


def at_loads(mechanics: Mechanics, factor: float) -> str:
    return times(factor, f"loads of this {'motion' if mechanics.task.motion else 'posture'}")


def _without(warnings: Sequence[ResultWarning], code: str) -> tuple[ResultWarning, ...]:
    return tuple(each for each in warnings if each.code != code)


class _ModelGeometry(GeometryTable):
    """The surface that the model draws, scaled and placed as the model does."""

    to_body: list[list[float]]

    def read(self, inputs: Inputs) -> Surface:
        return read_model_mesh(self.source_path(inputs), np.array(self.to_body))


class BoneTable(Table):
    """The bone of one body of the model."""

    name: str
    """Its name in reports."""
    body: str | None = None
    """Its body in the model, which by default has the same name."""
    source: Names | None = None
    """Its shape, as in a beam study. With no `source` or `ellipse`, it is the surface that the
    model draws."""
    units: str | None = None
    """As in [geometry]."""
    voxel_size: Length | None = None
    """As in [geometry]."""
    threshold: float | Literal["auto"] | None = None
    """As in [geometry]."""
    keep: Literal["main", "all"] | None = None
    """As in [geometry]."""
    invert: bool | None = None
    """As in [geometry]."""
    ellipse: Annotated[list[Ellipse], or_one(Ellipse)] | None = None
    """Its section, centred on the line between its ends. Its `depth` is fore and aft."""
    cortex: float | list[float] | None = None
    """Hollows the outline: the wall as a share of the radius."""
    at: float | list[float] | None = None
    """The sections, as percentages of the length from the lower end. The default is every 5% from
    20 to 80, and beside an attachment if the bone is weakest there."""
    landmarks: str | dict[str, Length] | None = None
    """A file of points, or points by name, in the coordinates of `source`."""
    upper_joint: Any = None
    """The centre of its upper joint, which places a `source` that is not in the body's frame."""
    lower_joint: Any = None
    """The centre of its lower joint."""
    axis: Direction | None = None
    """In place of those two: the direction from its lower end to its upper. It is then centred
    between the joints."""
    forward: Any = None
    """With the joints or the `axis`: a direction, or a point ahead of them."""
    mirror: bool | None = None
    """For a shape from the other side of the animal."""
    ends: list[Any] | None = None
    """Its upper and lower end. Each is a joint, a marker, or a point in the body's frame. By
    default it runs from its own joint to that of its farthest child."""
    length: Length | None = None
    """For a body with no child, how far the bone runs."""
    body_forward: Direction | None = None
    """The animal's forward, in the body's frame. The default is the ground's x in the model's
    default pose, or upward for a bone that points forward."""
    material: Names | None = None
    """The name of its material. A solid may list several, of which the first is the beam's."""
    solid: GeometryTable | None = None
    """Asks for a solid model as well as a beam."""
    where: dict[str, Where] = Field(default_factory=dict)
    """For a solid: each muscle's scar or other load's surface, by its name in loads-<bone>.csv."""

    def check(
        self, inputs: Inputs, materials: Sequence[MaterialTable], regions: Mapping[str, Where]
    ) -> None:
        if self.ellipse is not None:
            self.refuse("beside an ellipse", "source", "solid", "cortex", *_READING)
            for ellipse in self.ellipse:
                ellipse.build()
        elif self.source is None:
            self.refuse("without a source", *_READING)
        for name in self.source or ():
            inputs.path(name)
        positions_percent(self.at)
        resolver = self._resolver(inputs, regions)
        if self.solid is None and self.where:
            raise InputError(
                "where has no meaning without a solid. Add [bone.solid], or remove it."
            )
        if self.solid is not None:
            if self.cortex not in (None, 1) and not self.solid.layer:
                raise InputError(
                    "cortex hollows only the beam's sections, and the solid would stay filled. "
                    "Remove it, or give the solid a [[bone.solid.layer]] of cortex too."
                )
            if (geometry := self._geometry()).given("source", "part"):
                resolver = geometry.check(inputs, regions)
        self._placing(resolver)
        self._materials(materials, resolver)
        for table in self.where.values():
            resolver.region(table)

    def free_body(self, mechanics: Mechanics) -> FreeBody:
        options = self.given("ends", "length", "body_forward")
        return mechanics.free_body(self.body or self.name, **options)

    def solve(
        self,
        mechanics: Mechanics,
        inputs: Inputs,
        materials: Sequence[MaterialTable],
        regions: Mapping[str, Where],
        verdict: VerdictTable,
    ) -> SolvedBone:
        body = self.free_body(mechanics)
        shape, resolver = self._shape(mechanics, inputs, regions)
        made_of = self._materials(materials, resolver)
        options = self.given("at", "cortex") | self._placing(resolver)
        beam = bone_stress(body, shape, material=made_of[0], **options)
        if self.solid is None:
            return SolvedBone(self.name, beam, None)
        where = {name: resolver.region(table) for name, table in self.where.items()}
        loads = spread(body, shape, beam.placement, where)
        options = self.solid.given("element_order", "hexahedron")
        # A bare bone's vibration is not that of a limb, whose flesh is here only a load.
        model = Model(shape, made_of, (), loads, **options)
        response = model.solve_over_time(transient=False, **dict(verdict))
        shaft = shaft_stress(response, beam.positions_percent, axis=beam.axes[2].tolist())
        # The beam is the one of the report, whose loads act at points and owe nothing to the solid.
        extremes = [np.column_stack([s.highest_MPa, s.lowest_MPa]) for s in beam.stresses]
        shaft = evolve(shaft, beam_MPa=np.array(extremes))
        # Both notice a filled shaft. The solid's remedy is the one that works.
        if self.cortex == 1:
            shaft = evolve(shaft, warnings=_without(shaft.warnings, "no-marrow-cavity"))
        elif not self.solid.layer:
            beam = evolve(beam, warnings=_without(beam.warnings, "solid-section"))
        summary = summarise_response(response, resolver, partial(at_loads, mechanics))
        summary["shaft"] = shaft.summary()
        return SolvedBone(self.name, beam, SolvedSolid(response, resolver, summary, shaft))

    def _shape(
        self, mechanics: Mechanics, inputs: Inputs, regions: Mapping[str, Where]
    ) -> tuple[Any, PlaceResolver]:
        drawn = mechanics.recording.bodies[self.body or self.name].meshes
        if self.solid is not None:
            if not (geometry := self._geometry()).given("source", "part"):
                (path, to_body), *more = model_meshes(drawn, mechanics.task.model)
                if more:
                    names = ", ".join(mesh.name for mesh in drawn)
                    raise InputError(f"The model draws {names} on it. Give the solid one source.")
                own = {"source": os.path.relpath(path, inputs.folder), "to_body": to_body.tolist()}
                geometry = _ModelGeometry.model_construct(**(dict(geometry) | own))
            return geometry.build(inputs, regions)
        shapes: list[Any] = [ellipse.build() for ellipse in self.ellipse or ()]
        shapes += [read_bone(inputs.path(n), **self.given(*_READING)) for n in self.source or ()]
        if not shapes:
            shapes = [read_model_mesh(*each) for each in model_meshes(drawn, mechanics.task.model)]
        return shapes, self._resolver(inputs, regions)

    def _geometry(self) -> GeometryTable:
        """The solid is the bone's own source, unless it names one."""
        assert self.solid is not None
        own = self.given("landmarks", *_READING)
        if self.source is not None:
            if len(self.source) > 1 or self.solid.given("source", "part"):
                raise InputError(
                    "A solid has one source. Give it once, or use [[bone.solid.part]]."
                )
            own["source"] = self.source[0]
        for key in self.solid.given(*own):
            raise InputError(f"{key} is given for both the bone and its solid. Remove one.")
        return self.solid.model_copy(update=own)

    def _resolver(self, inputs: Inputs, regions: Mapping[str, Where]) -> PlaceResolver:
        return PlaceResolver(regions, landmarks_from(self.landmarks, inputs), inputs)

    def _placing(self, resolver: PlaceResolver) -> dict[str, Any]:
        given = self.given(*_PLACING)
        points = ["upper_joint", "lower_joint", *["forward"] * (not is_direction(self.forward))]
        return {key: resolver.point(v) if key in points else v for key, v in given.items()}

    def _materials(
        self, tables: Sequence[MaterialTable], resolver: PlaceResolver
    ) -> list[Material]:
        """The first is the beam's."""
        known = {t.name or t.use or f"material {n}": (n, t) for n, t in enumerate(tables, start=1)}
        if self.material is None and len(known) > 1:
            raise InputError(f"Say which material it is made of: {', '.join(known)}.")
        if not known and self.material in (None, [COMPACT.name]):
            return [COMPACT]
        names = self.material or list(known)
        if len(names) > 1 and self.solid is None:
            raise InputError("A beam is of one material. Name one, or add [bone.solid].")
        for name in names:
            if name not in known:
                raise InputError(f"There is no material '{name}'. {suggest(name, known)}")
            if self.solid is None:
                with about(f"material '{name}'"):
                    reason = "in a beam, whose section is of one material"
                    known[name][1].refuse(reason, "where", "calibration")
        return [known[name][1].build(known[name][0], resolver) for name in names]
