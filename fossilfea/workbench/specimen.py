"""A study's specimen before it is meshed: its surface, its size, and what clean-up did.

These run in a worker, which keeps the last specimen.
"""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.errors import FossilFEAError, InputError, about
from fossilfea.base.records import Floats, Ints
from fossilfea.base.schema.table import parse
from fossilfea.geometry.frame import Frame
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.scan import Scan
from fossilfea.geometry.segmentation import Segmentation
from fossilfea.geometry.surface import Surface
from fossilfea.report.scenes.drawing.scene import Shape
from fossilfea.report.scenes.grid_views import outside
from fossilfea.report.viewer.packing import pack
from fossilfea.scans.read import is_scan
from fossilfea.studies.context import Inputs, Shared
from fossilfea.studies.document.read import read_document
from fossilfea.studies.geometry.alone import GeometryAlone
from fossilfea.studies.geometry.table import GeometryTable
from fossilfea.studies.places import PlaceResolver
from fossilfea.workbench.editing import Place
from fossilfea.workbench.faults import SHAPE_TABLES, Draft, fault, locate, shape_topic
from fossilfea.workbench.slices import histogram, slices

_SIZING = ("element_size", "element_count", "max_elements", "element_order", "refine", "layer")
# A surface of few triangles is cut until a brush of this share of its length can paint it.
_LONGEST_SIDE, _FEW_TRIANGLES = 1 / 60, 50_000
_read: Shared = {}
_shown: dict[str, list[Body]] = {}


@dataclass(frozen=True, eq=False)
class Body:
    """The specimen, or one of several. `solid` is a bare scan if no specimen was found in it."""

    name: str | None
    solid: Scan | Segmentation | Surface | Mesh
    resolver: PlaceResolver
    pose: Frame | None = None
    error: str | None = None

    @property
    def scan(self) -> Scan | None:
        solid = self.solid.scan if isinstance(self.solid, Segmentation) else self.solid
        return solid if isinstance(solid, Scan) else None

    @property
    def frame(self) -> Frame | None:
        return self.solid.scan.frame if isinstance(self.solid, Segmentation) else self.solid.frame

    @cached_property
    def surface(self) -> tuple[Floats, Ints]:
        """Points in millimetres, as posed, and triangles."""
        if isinstance(self.solid, Scan):
            return np.empty((0, 3)), np.empty((0, 3), dtype=int)
        shape = outside(self.solid)
        points, triangles = _paintable(shape, isinstance(self.solid, Segmentation))
        return points if self.pose is None else self.pose.apply(points / 1e3) * 1e3, triangles

    def undone_m(self, points_m: Floats) -> tuple[Floats, Floats, Floats]:
        """Posed points as they were before the pose, before the frame, and before the warp."""
        stages = []
        for move in (self.pose, self.frame, self.resolver.warp):
            stages.append(points_m := points_m if move is None else move.undo(points_m))
        return stages[0], stages[1], stages[2]


def describe(path: Path, written: dict[str, Any], run: int, have: str | None) -> bytes:
    """The surface is left out if the page already has the one that is called `have`."""
    document = Draft.of(path, written, run).document
    tables = {key: document[key] for key in (*SHAPE_TABLES, "region", "joint") if key in document}
    faults = []
    while True:
        try:
            key, bodies = _bodies(path, tables)
            break
        except FossilFEAError as error:
            faults.append(fault(str(error), written))
            if not _leave_out(tables, locate(str(error), tables)[0]):
                return pack({"key": None, "bodies": [], "faults": faults})
    _shown.clear()
    _shown[key] = bodies
    listed = [_summary(body) | ({} if key == have else _shape(body)) for body in bodies]
    faults += [fault(body.error, written) for body in bodies if body.error]
    return pack({"key": key, "bodies": listed, "faults": faults})


def prepare(path: Path | None) -> None:
    """Read the specimen while the page is still loading."""
    if path is not None:
        describe(path, read_document(path), 0, None)


def shown_bodies(key: str) -> list[Body]:
    if key not in _shown:
        raise InputError("The specimen has changed since it was drawn. Reload the page.")
    return _shown[key]


def slices_of(key: str, number: int, through_mm: list[float]) -> bytes:
    body = shown_bodies(key)[number]
    assert isinstance(body.solid, Scan | Segmentation)
    return pack(slices(body.solid, np.array(through_mm) / 1e3))


def own_coordinates(key: str, at_mm: list[float]) -> dict[str, Any]:
    """The body that is nearest to a point, and the point in each of that body's systems."""
    bodies = shown_bodies(key)
    gaps = [np.linalg.norm(body.surface[0] - at_mm, axis=1).min(initial=np.inf) for body in bodies]
    stages = bodies[number := int(np.argmin(gaps))].undone_m(np.array([at_mm]) / 1e3)
    points = ((stage[0] * 1e3).tolist() for stage in stages)
    return {"body": number, **dict(zip(("framed", "unframed", "input"), points, strict=True))}


def file_stamps(inputs: Inputs) -> str:
    """Changes when any of the files does, at less cost than a hash."""
    files = [f for path in inputs.files.values() for f in (path, *sorted(path.glob("*")))]
    return repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _leave_out(tables: dict[str, Any], place: Place) -> bool:
    """A step that is still being typed, or a size, need not hide the specimen."""
    table: Any = tables
    for key, following in pairwise((*place, None)):
        if key == "step" and isinstance(following, int):
            del table[key][following:]
            return True
        if key in _SIZING and key in table:
            del table[key]
            return True
        table = table[key] if following is not None else None
    return False


def _bodies(path: Path, tables: dict[str, Any]) -> tuple[str, list[Body]]:
    study, bodies, keys = parse(GeometryAlone, tables), [], []
    for number, table in enumerate([each.unposed for each in study.body] or [study.geometry]):
        resolver = table.check(inputs := Inputs(path, _read), study.region)
        own = dict(tables["body"][number] if study.body else tables["geometry"])
        own = {key: own[key] for key in GeometryTable.model_fields if key in own}
        topic = shape_topic({**tables, "body": None, "geometry": own}, _SIZING)
        topic += file_stamps(inputs) + table.kept
        solid, error = inputs.shared(
            str(number),
            topic,
            lambda: _solid(table, inputs, resolver),  # noqa: B023 (called at once)
        )
        frame = Body(None, solid, resolver).frame
        name, pose, resolver = None, None, resolver.framed(frame)
        if study.body:
            with about(table.subject):
                name, pose = (
                    study.body[number].name,
                    study.body[number].pose(inputs, resolver.landmarks)[0],
                )
        bodies.append(Body(name, solid, resolver, pose, error))
        keys.append([topic, name, pose and pose.summary()])
    key = hashlib.sha256(json.dumps(keys).encode()).hexdigest()
    for body, before in zip(bodies, _shown.get(key, ()), strict=False):
        vars(body)["surface"] = before.surface
    return key, bodies


def _solid(table: GeometryTable, inputs: Inputs, resolver: PlaceResolver) -> tuple[Any, str | None]:
    """After a fault, as much as helps to mend it: the bare scan, or the shape with no unit."""
    try:
        with about(table.subject):
            return table.specimen(inputs, resolver), None
    except InputError as error:
        if table.source is None:
            raise
        try:
            if is_scan(table.source_path(inputs)):
                return table.read(inputs), str(error)
            if table.units is None:
                bare = GeometryTable(source=table.source, units="mm")
                return bare.read(inputs), str(error)
            return table.read(inputs), str(error)
        except InputError:
            raise error from None


def _shape(body: Body) -> dict[str, Any]:
    points, triangles = body.surface
    shape = {"shape": {"positions": points, "triangles": triangles}}
    if not isinstance(body.solid, Scan | Segmentation) or body.scan is None:
        return shape
    record = body.solid.record if isinstance(body.solid, Segmentation) else {}
    scan = {"voxels": body.scan.shape, "spacing": body.scan.spacing_mm, "record": dict(record)}
    return {**shape, "scan": scan | histogram(body.solid)}


def _summary(body: Body) -> dict[str, Any]:
    landmarks = body.resolver.landmarks
    points_m = landmarks.points_m if body.pose is None else body.pose.apply(landmarks.points_m)
    named = zip(landmarks.names, (points_m * 1e3).tolist(), strict=True)
    return {
        "name": body.name,
        "isMeshed": isinstance(body.solid, Mesh),
        "triangleCount": len(getattr(body.solid, "triangles", ())),
        "failed": body.error is not None,
        "labels": list(getattr(body.solid, "labels", ())),
        "landmarks": [{"name": name, "at": at} for name, at in named if np.isfinite(at).all()],
        "warnings": [each.message for each in body.solid.warnings],
    }


def _paintable(shape: Shape, is_stepped: bool) -> tuple[Floats, Ints]:
    if len(shape.triangles) > _FEW_TRIANGLES and not is_stepped:
        return shape.points_mm, shape.triangles
    import pyvista

    arrays = np.array(shape.points_mm), np.array(shape.triangles)
    surface = pyvista.PolyData.from_regular_faces(*arrays)
    if is_stepped:
        surface = surface.smooth_taubin(n_iter=15, pass_band=0.1, normalize_coordinates=True)
    if len(shape.triangles) <= _FEW_TRIANGLES:
        longest = _LONGEST_SIDE * np.ptp(shape.points_mm, axis=0).max()
        surface = surface.subdivide_adaptive(max_edge_len=longest, max_tri_area=longest**2)
    return np.asarray(surface.points), surface.regular_faces
