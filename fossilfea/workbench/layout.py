"""Each part of a model as it will act on the mesh: its surface, its arrows, its area and its total.

Parts are placed one by one, so that a fault in one hides none of the rest. This runs in a worker.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.errors import FossilFEAError, InputError, about
from fossilfea.base.records import Mask
from fossilfea.base.units import show_number
from fossilfea.fem.joints.contact.pairing import Contact
from fossilfea.fem.joints.joint import Joint
from fossilfea.fem.joints.ligament import Ligament
from fossilfea.fem.joints.pivot_joint import PivotJoint
from fossilfea.fem.joints.proximity import facing_sides
from fossilfea.fem.model.loads import Load
from fossilfea.fem.model.muscles import Muscle
from fossilfea.fem.model.muscles_between import MuscleBetween
from fossilfea.fem.model.supports import Support
from fossilfea.fem.model.varying_loads import LoadOverTime, Varying
from fossilfea.fem.results.summary import show_vector
from fossilfea.fem.system.system import System
from fossilfea.geometry.bodies import parted
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region
from fossilfea.geometry.regions.selection import joined_patches, select_elements, select_patch
from fossilfea.materials.assignment import Assignment, assign
from fossilfea.materials.library import COMPACT
from fossilfea.materials.material import Material
from fossilfea.meshing.borders.regions import follow_regions
from fossilfea.report.scenes.drawing.scene import spread_out
from fossilfea.report.scenes.model_view import load_arrows
from fossilfea.report.viewer.packing import pack
from fossilfea.studies.context import Inputs, Shared, Value
from fossilfea.studies.geometry.bodies import POSE
from fossilfea.studies.places import PlaceResolver
from fossilfea.studies.solid.preview import region_sizes
from fossilfea.studies.solid.study import SolidStudy
from fossilfea.workbench.coats import Coats
from fossilfea.workbench.editing import Place
from fossilfea.workbench.faults import Draft, as_where, shape_topic
from fossilfea.workbench.specimen import file_stamps

Item = dict[str, Any]
_MOST_BEADS, _MOST_STROKES = 12, 120
_meshes: Shared = {}


class _SameMesh(Inputs):
    """A mesh is kept for as long as its shape is the same, however many landmarks are added."""

    topic = ""

    def shared(self, slot: str, key: str, make: Callable[[], Value]) -> Value:
        return super().shared(slot, self.topic if slot.startswith("mesh") else key, make)


def describe(path: Path, written: dict[str, Any], run: int) -> bytes:
    draft, inputs = Draft.of(path, written, run), _SameMesh(path, _meshes)
    nothing: Item = {"key": None, "items": []}
    if not isinstance(study := draft.study, SolidStudy):
        return pack({**nothing, "faults": []})
    draft.faults.clear()  # the page has these already
    try:
        study.geometry.check(inputs, study.region)
        inputs.topic = shape_topic(draft.document, POSE) + file_stamps(inputs) + study.geometry.kept
        mesh, resolver = study.geometry.build(inputs, study.region)
    except FossilFEAError as error:
        draft.note(str(error))
        return pack({**nothing, "faults": draft.faults})
    with suppress(InputError):  # a material's own fault is found as it is placed
        cutting = partial(follow_regions, mesh, study.materials(resolver), by_node=False)
        mesh = inputs.shared("cut", _cut_topic(draft.document) + inputs.topic, cutting)
    placing, items = _Placing(mesh), []
    for place, subject, make in placing.parts(study, resolver):
        try:
            with about(subject):
                items.append({"place": draft.in_file(place), **make()})
        except InputError as error:
            # A region that is itself at fault has been left out, which is no fault of its users.
            if not any(
                f"no region or label '{name}'" in str(error) for _, name in draft.unfinished
            ):
                draft.note(str(error))
    for item in items if "scaling" in draft.document else ():
        if item["place"][0] == "load" and "text" in item:
            item["text"] += " That is before [scaling]."
    # A part that still lacks a value shows where it is to act.
    for place, table in draft.unfinished.items():
        with suppress(InputError, LookupError, TypeError):
            region = resolver.region(as_where(table["where"]))
            items.append({"place": place, **placing.surface(region)})
    return pack(
        {
            "key": hashlib.sha256(mesh.points_m.tobytes()).hexdigest(),
            "shape": placing.coats.whole(),
            "elements": mesh.element_count,
            "items": items,
            "faults": draft.faults,
        }
    )


def _cut_topic(document: dict[str, Any]) -> str:
    """What decides where the borders of materials cut the mesh."""
    placed = [table.get("where") for table in document.get("material", ())]
    named = [document.get(key) for key in ("region", "geometry", "body")] if any(placed) else []
    return repr([placed, named, document.get("body")])


class _Placing:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh, self.coats = mesh, Coats(mesh)
        self._owners = np.full(mesh.element_count, -1)

    def parts(
        self, study: SolidStudy, resolver: PlaceResolver
    ) -> Iterator[tuple[Place, str, Callable[[], Item]]]:
        """Each with its place in the study, and what messages call it."""
        materials = [table.build(n, resolver) for n, table in enumerate(study.material, start=1)]
        filling = {material.name for material in study.materials(resolver)}
        # Later materials override earlier ones, so they are placed first.
        for n, material in reversed([*enumerate(materials)]):
            if material.name in filling:
                make = partial(self.material, material, n)
                yield ("material", n), f"material {n + 1}", make
        for name, region in resolver.named_regions().items():
            yield ("region", name), f"region '{name}'", partial(self.region, name, region)
        try:
            properties = assign(study.materials(resolver), self.mesh)
        except InputError:
            properties = None
        (supports, loads), (joints, ligaments) = (
            study.conditions(resolver),
            study.connections(resolver),
        )
        tables: list[tuple[str, list[Any], Callable[[Any], Item]]] = [
            ("support", supports, self.support),
            ("load", loads, partial(self.load, properties)),
            ("joint", joints, self.joint),
            ("ligament", ligaments, self.ligament),
        ]
        for table, listed, place in tables:
            for n, each in enumerate(listed):
                yield (table, n), f"{table} {n + 1}", partial(place, each)

    def material(self, material: Material, number: int) -> Item:
        where = material.where
        own = (self._owners < 0) & (True if where is None else select_elements(where, self.mesh))
        self._owners[own] = number
        volume_mm3 = self.mesh.volumes_m3[own].sum() * 1e9
        share = show_number(100 * volume_mm3 / self.mesh.volume_mm3, 3)
        facts = [f"{share}% of the volume", f"{show_number(volume_mm3, 3)} mm³"]
        grain = self._grain(material, own) if material.needs_grain and own.any() else []
        return {"facts": facts, "coat": self.coats.of_elements(own), "grain": grain}

    def _grain(self, material: Material, own: Mask) -> list[Any]:
        """Strokes along it, on the surface."""
        mesh, along = self.mesh, np.zeros((self.mesh.element_count, 3))
        along[own] = material.grain_axes(mesh, own)[..., 2, :]
        if not len(faces := np.flatnonzero(own[mesh.topology.owners])):
            return []
        middles = mesh.points_mm[mesh.topology.polygons[faces]].mean(1)
        chosen = spread_out(middles, _MOST_STROKES)
        half = along[mesh.topology.owners[faces[chosen]]] * mesh.size_m.max() * 1e3 / 70
        return list(np.stack([middles[chosen] - half, middles[chosen] + half], 1).tolist())

    def region(self, name: str, region: Region) -> Item:
        (size,) = region_sizes(self.mesh, {name: region})
        facts = [_area(size["area_mm2"] / 1e6)] if size["area_mm2"] else []
        facts += [f"{show_number(size['volume_mm3'], 3)} mm³"] if size["volume_mm3"] else []
        patch = select_patch(region, self.mesh) if size["area_mm2"] else None
        return {"facts": facts, "coat": patch and self.coats.of_patch(patch)}

    def surface(self, region: Region) -> Item:
        patch = select_patch(region, self.mesh)
        return {"facts": [_area(patch.area_m2)], "coat": self.coats.of_patch(patch)}

    def support(self, support: Support) -> Item:
        held = support.restrain(self.mesh)
        facts = [_area(held.area_m2)] if held.area_m2 else []
        if held.pivots:
            points = np.array([pivot.point_m for pivot in held.pivots]) * 1e3
            coat = self.coats.of_patch(joined_patches([pivot.patch for pivot in held.pivots]))
        else:
            points, coat = (
                self.mesh.points_mm[held.touched_nodes],
                self.coats.of_nodes(held.touched_nodes),
            )
            points = points[spread_out(points, _MOST_BEADS)]
        lines = [points.tolist()] if len(held.pivots) == 2 else []
        shown = {"coat": coat, "points": points.tolist(), "lines": lines}
        return {"facts": facts, "text": str(support), **shown}

    def load(self, properties: Assignment | None, load: Load) -> Item:
        steady = load.load if isinstance(load, Varying) else load
        if isinstance(steady, LoadOverTime):
            return {"facts": []} if steady.where is None else self.surface(steady.where)
        applied = steady.apply(self.mesh, properties or assign([COMPACT], self.mesh))
        patch, total_N = applied.patch, float(np.linalg.norm(applied.total_N))
        starts, arrows = load_arrows(self.mesh, applied, 0.0)
        item = {"text": str(load), "arrows": np.stack([starts, starts + arrows], 1).tolist()}
        if patch is None and properties is None:
            return {**item, "facts": []}  # a weight, with no density to go by
        size_N = steady.size_N if isinstance(steady, Muscle) else total_N
        facts = [f"{show_number(size_N, 4)} N", *([_area(patch.area_m2)] if patch else [])]
        total = show_vector(applied.total_N.tolist(), applied.size_N)
        item["text"] = f"{load}. Its total along x, y and z is {total} N."
        if isinstance(steady, MuscleBetween) and applied.on_insertion:
            pull = show_vector(applied.on_insertion[1].tolist(), size_N)
            item["text"] = f"{load}. Its pull on the insertion, along x, y and z, is {pull} N."
            item["lines"] = [[(end.centre_m * 1e3).tolist() for end in steady.ends(self.mesh)]]
        elif isinstance(steady, Muscle) and patch is not None:
            item["lines"] = [(np.array([patch.centre_m, steady.towards_m]) * 1e3).tolist()]
        return {**item, "facts": facts, "coat": patch and self.coats.of_patch(patch)}

    def joint(self, joint: Joint) -> Item:
        """Its surface is hidden between its bodies, so it comes with the first of them alone."""
        mesh = parted(self.mesh, [joint.between])
        if joint.type in ("hinge", "ball"):
            pivots = [first for first, _ in PivotJoint.of(joint, mesh).pairs]
            patch = joined_patches([pivot.patch for pivot in pivots])
            points = [(pivot.point_m * 1e3).tolist() for pivot in pivots]
        else:
            if joint.type == "contact":  # which reaches across a gap
                sides = Contact.of(joint, System.of(mesh, [COMPACT], {}, {})).sides
            else:
                sides = facing_sides(joint, mesh)
            on_first = mesh.labels[joint.between[0]][mesh.topology.owners[sides.first.faces[0]]]
            patch = sides.first if on_first else sides.second
            points = [(patch.centre_m * 1e3).tolist()]
        coats = Coats(mesh)
        return {
            "facts": [_area(patch.area_m2)],
            "text": f"{joint}, drawn on '{joint.between[0]}' alone",
            "coat": coats.of_patch(patch, cut=False),
            "points": points,
            "lines": [points] if len(points) == 2 else [],
            "alone": coats.of_elements(mesh.labels[joint.between[0]]),
        }

    def ligament(self, ligament: Ligament) -> Item:
        ends = []
        for end, region in (("origin", ligament.origin), ("insertion", ligament.insertion)):
            with about(end):
                ends.append(select_patch(region, self.mesh))
        line_mm = np.array([end.centre_m for end in ends]) * 1e3
        length = show_number(float(np.linalg.norm(line_mm[1] - line_mm[0])), 3)
        return {
            "facts": [f"{length} mm long", *(_area(end.area_m2) for end in ends)],
            "text": str(ligament),
            "coat": self.coats.of_patch(joined_patches(ends)),
            "lines": [line_mm.tolist()],
        }


def _area(area_m2: float) -> str:
    return f"{show_number(area_m2 * 1e6, 3)} mm²"
