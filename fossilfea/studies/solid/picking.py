"""`fossilfea pick`: from clicks on a specimen to the lines of a study file."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, about
from fossilfea.base.records import Floats, Mask
from fossilfea.base.units import significant
from fossilfea.decks.meshes import read_mesh
from fossilfea.geometry.alignment import Warp
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.formats.surfaces import is_surface, read_surface
from fossilfea.geometry.frame import Frame
from fossilfea.report.scenes.drawing.scene import Shape, compact
from fossilfea.report.scenes.grid_views import outside
from fossilfea.report.scenes.picker import pick_in_window
from fossilfea.scans.read import is_scan
from fossilfea.studies.context import Inputs
from fossilfea.studies.places import write_patch
from fossilfea.studies.run import load_study
from fossilfea.studies.solid.study import SolidStudy

_RADIUS_OF_LENGTH = 0.02


def pick_places(
    source: Path,
    unit: str | None,
    radius: str | None,
    save: Path | None,
    say: Callable[[str], None],
) -> None:
    if save is not None and (save.suffix.lower() != ".stl" or save.exists()):
        raise InputError(
            f"{save}: the patch needs a new file that ends in .stl. Choose another name."
        )
    radius_mm = None if radius is None else units.positive(radius, units.LENGTH, "radius") * 1e3
    with about(source):
        shape, bodies = _specimen(source, unit, say)
    length_mm = np.ptp(shape.points_mm, axis=0).max()
    radius_mm = radius_mm or significant(_RADIUS_OF_LENGTH * length_mm, 1)

    def on_pick(point_mm: Floats) -> None:
        decimals = max(0, 4 - int(np.log10(length_mm)))
        point = " ".join(f"{x + 0.0:.{decimals}f}" for x in point_mm.round(decimals))
        say(f'where = {{ near = "{point} mm", radius = "{radius_mm:g} mm" }}')

    painted = pick_in_window(shape, radius_mm, save is not None, on_pick)
    if save is None:
        return
    if not painted.any():
        raise InputError(
            f"{save}: nothing was painted, so nothing was saved. Use the right button."
        )
    under = [name for name, (triangles, _) in bodies.items() if (painted & triangles).any()]
    if len(under) > 1:
        raise InputError(f"{save}: the paint is on {len(under)} bodies. Paint each on its own.")
    patch = compact(shape.points_mm, shape.triangles[painted])
    points_m = patch.points_mm / 1e3
    for move in filter(None, bodies[under[0]][1]):
        points_m = move.undo(points_m)
    write_patch(save, points_m * 1e3, patch.triangles)
    body = f", body = {json.dumps(under[0], ensure_ascii=False)}" if under[0] else ""
    say(f'where = {{ patch = "{save.as_posix()}", units = "mm"{body} }}')


def _specimen(
    source: Path, unit: str | None, say: Callable[[str], None]
) -> tuple[Shape, dict[str, tuple[Mask | bool, Sequence[Frame | Warp | None]]]]:
    """With each body's triangles and its moves, last first. A specimen that is one has no name."""
    if source.suffix.lower() == ".toml":
        run, study = load_study(source)[0]
        if not isinstance(study, SolidStudy):
            raise InputError(f"A study of the kind '{study.kind}' has no solid to pick on.")
        if run.choices:
            say(f"# This is the specimen of the first run, {run.id}.")
        mesh, resolver = study.geometry.build(Inputs(source), study.region)
        if resolver.bodies:
            owners = mesh.topology.owners[outer_triangles(mesh)[1]]
            return outside(mesh), {
                name: (mesh.labels[name][owners], (own.landmarks.frame, own.warp))
                for name, own in resolver.bodies.items()
            }
        return outside(mesh), {"": (True, (mesh.frame, resolver.warp))}
    if is_surface(source):
        return outside(read_surface(source, unit)), {"": (True, ())}
    if is_scan(source):
        raise InputError("A scan has no surface yet. Pick on its study file, or on its mesh.")
    mesh = read_mesh(source, unit)
    return outside(mesh), {"": (True, (mesh.frame,))}
