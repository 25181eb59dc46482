"""What `fossilfea check` shows of a solid model that cannot be solved: all that can be placed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from fossilfea.base.errors import FossilFEAError, InputError, SolveError
from fossilfea.base.records import Floats, Mask
from fossilfea.base.units import show_mm
from fossilfea.fem.model.conditions import Condition
from fossilfea.fem.model.constraints import Restraint
from fossilfea.fem.model.loads import AppliedLoad, Load
from fossilfea.fem.model.supports import Support
from fossilfea.fem.model.varying_loads import LoadOverTime, Varying
from fossilfea.fem.results.summary import mesh_summary
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region
from fossilfea.geometry.regions.selection import select_elements, select_patch
from fossilfea.materials.assignment import assign
from fossilfea.materials.library import COMPACT
from fossilfea.materials.material import Material
from fossilfea.report.page.phrases import listed
from fossilfea.report.page.solid import add_landmarks
from fossilfea.report.scenes.drawing.plate import draw_overview
from fossilfea.report.scenes.model_view import Layout, layout_caption, layout_scene
from fossilfea.studies.context import Context, Outcome
from fossilfea.studies.geometry.named_points import named_points
from fossilfea.studies.places import PlaceResolver
from fossilfea.studies.solid.preview import add_regions, region_sizes

Part = TypeVar("Part", bound=Condition)
_LOOSE = "loose piece"


def preview_unfinished(
    mesh: Mesh,
    resolver: PlaceResolver,
    materials: Sequence[Material],
    supports: Sequence[Support],
    loads: Sequence[Load],
    missing: Sequence[str],
    error: FossilFEAError,
    context: Context,
) -> Outcome:
    """`error` is why the model could not be set up. That a table is `missing` is no fault."""
    draft, regions, sizes = _Draft(mesh), {}, []
    for name, region in resolver.named_regions().items():
        with draft.trying(None, f"region '{name}'", region):
            sizes += region_sizes(mesh, {name: region})
            regions[name] = region
    for material in materials:
        with draft.trying(subject := f"material '{material.name}'", subject, material.where):
            where = slice(None) if material.where is None else select_elements(material.where, mesh)
            draft.index[where] = draft.materials.setdefault(material.name, len(draft.materials))
    draft.place(_named(supports, "support"), _named(loads, "load"))

    if not missing or (supports and isinstance(error, SolveError)):
        draft.faults.insert(0, str(error))
    elif (loose := draft.faulty.get(_LOOSE)) is not None:
        at = show_mm(mesh.centroids_m[loose][0])
        draft.faults.append(f"No support holds the piece at {at}. Join it, hold it or remove it.")
    landmarks, faults = resolver.landmarks_mm, list(dict.fromkeys(draft.faults))
    scene = layout_scene(draft.layout(landmarks))
    draw_overview(scene, path := context.folder / "model.png", context.up)
    context.page.picture(path, layout_caption(scene), lead=True)
    lines = [*faults, *add_regions(mesh, regions, sizes, context)]
    if faults:
        context.page.table(["Fault"], [[fault] for fault in faults])
    add_landmarks(context.page, named_points(resolver))
    needs = [f"add {listed([f'a [[{table}]]' for table in missing])}"] * bool(missing)
    needs += [f"mend {'the fault' if len(faults) == 1 else 'the faults'} below"] * bool(faults)
    sentence = (
        f"The model cannot be solved yet, and is drawn as far as it goes: {', and '.join(needs)}."
    )
    summary = {"answer": {"sentence": sentence, "safety_factor": None}, "missing": missing}
    figures = {**summary, "faults": faults, "mesh": mesh_summary(mesh), "regions": sizes}
    return Outcome(figures, "\n".join(lines), [{"elements": mesh.element_count}], mesh.warnings)


class _Draft:
    """Each part of a model, placed on its own, so that one fault does not hide the rest."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh, self.faults = mesh, list[str]()
        self.materials, self.index = dict[str, int](), np.full(mesh.element_count, -1)
        self._restraints: dict[str, Restraint] = {}
        self._applied: dict[str, AppliedLoad] = {}
        self._loads: Mapping[str, Load] = {}
        self.faulty: dict[str, Mask] = {}
        self._empty_mm: dict[str, Floats] = {}

    @contextmanager
    def trying(self, subject: str | None, label: str, part: object) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.faults.append(f"{subject}: {error}" if subject else str(error))
            if (aim_m := _aim_m(part)) is not None:
                self._empty_mm[label] = aim_m * 1e3

    def place(self, supports: Mapping[str, Support], loads: Mapping[str, Load]) -> None:
        for name, support in supports.items():
            with self.trying(subject := f"support '{name}'", subject, support):
                self._restraints[name] = support.restrain(self.mesh)
        # A load is only drawn, so any material will do for its weight.
        self._loads, stand_in = loads, assign([COMPACT], self.mesh)
        for name, load in loads.items():
            with self.trying(subject := f"load '{name}'", subject, load):
                steady = load.load if isinstance(load, Varying) else load
                if not isinstance(steady, LoadOverTime):
                    self._applied[name] = steady.apply(self.mesh, stand_in)
                elif steady.where is not None:
                    patch = select_patch(steady.where, self.mesh)
                    self._applied[name] = AppliedLoad.on(patch, np.zeros(3))
        if self._restraints and not self.mesh.bodies:  # joints may hold those, as the error says
            self._find_loose()

    def layout(self, landmarks: Mapping[str, Any]) -> Layout:
        conditions = self._restraints, self._applied, self._loads
        marks = landmarks, self.faulty, self._empty_mm
        return Layout(self.mesh, [*self.materials, "no material"], self.index, *conditions, *marks)

    def _find_loose(self) -> None:
        mesh, held = self.mesh, np.zeros(self.mesh.node_count, dtype=bool)
        for restraint in self._restraints.values():
            held[restraint.touched_nodes] = True
        touched = np.concatenate([held[block.nodes].any(1) for block in mesh.blocks])
        pieces = mesh.topology.pieces
        if (loose := ~np.isin(pieces, pieces[touched])).any():
            self.faulty[_LOOSE] = loose


def _named(conditions: Sequence[Part], noun: str) -> dict[str, Part]:
    return {each.name or f"{noun} {n}": each for n, each in enumerate(conditions, start=1)}


def _aim_m(part: object) -> Floats | None:
    """Where a region or a condition was aimed, if it has a point or a box."""
    where = part if isinstance(part, Region) else getattr(part, "where", None)
    for each in (part, *(where.simple_parts() if where is not None else ())):
        points = [getattr(each, key, None) for key in ("point_m", "points_m", "low_m", "high_m")]
        if given := [point for point in points if point is not None]:
            aim_m: Floats = np.vstack(given).mean(0)
            return aim_m
    return None
