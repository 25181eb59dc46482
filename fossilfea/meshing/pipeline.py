"""From an outline to a checked mesh: remesh the surface, fill it, add layers, remove slivers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fossilfea.base.errors import MeshingError, ResultWarning
from fossilfea.base.records import Floats, Ints, Mask, evolve, read_only
from fossilfea.base.runtime.progress import progress
from fossilfea.base.runtime.threads import both
from fossilfea.base.units import show_mm, significant
from fossilfea.geometry.boundary.exterior import outer_triangles
from fossilfea.geometry.mesh import Mesh
from fossilfea.meshing.borders.tissues import finished, follow_tissues, tissue_warnings
from fossilfea.meshing.layers.check import NOTABLE_MISS, layer_probes, layer_warnings, missing_share
from fossilfea.meshing.layers.cutting import add_layer, trimmed
from fossilfea.meshing.layers.seeds import layer_seeds
from fossilfea.meshing.options import Layer, Refine
from fossilfea.meshing.sizing import WIDEST, Sizes, narrower
from fossilfea.meshing.stars import edge_lengths, edges_of, without_unused
from fossilfea.meshing.surface.creases import facet_size, find_creases
from fossilfea.meshing.surface.outline import Outline
from fossilfea.meshing.surface.remesh import Remesher
from fossilfea.meshing.surface.shell import Shell
from fossilfea.meshing.volume.fill import fill
from fossilfea.meshing.volume.improve import improve, refine
from fossilfea.meshing.volume.quality import (
    POOR_DEGREES,
    POOR_SHARE,
    WORST_DEGREES,
    least_dihedral_degrees,
)
from fossilfea.meshing.volume.solid import Solid

# A mean edge that is shorter by this factor shows that something else has set the elements' size.
_FAR_FROM_SIZE = 3.0
# A layer that came out too small gets smaller elements, until it lacks only this share.
_AIMED_MISS, _MOST_TRIES = 0.03, 4
_NO_EDGES = np.zeros((0, 2), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Recipe:
    """Lengths are those of the outline."""

    size: float
    refine: Sequence[Refine]
    layers: Sequence[Layer]
    most_triangles: float
    """Beyond this, detail is given up to save elements."""


def mesh_outline(outline: Outline, recipe: Recipe) -> Mesh:
    """Raises `MeshingError` rather than return a mesh of the wrong volume or with a sliver."""
    unit_m, bits = outline.scale.unit_m, _bits(recipe)
    widths = {layer: min(recipe.size, WIDEST * layer.thickness_m / unit_m) for layer in bits}
    finer: dict[Layer, float] = {}
    for _ in range(_MOST_TRIES):
        solid, missing = _solid(outline, recipe, widths)
        finer = {
            layer: width
            for layer, share in missing.items()
            if share > (_AIMED_MISS if layer in finer else NOTABLE_MISS)
            and (width := narrower(layer, widths[layer], outline))
        }
        if not finer:
            break
        widths |= finer
    mesh, warnings = _checked(solid, outline, recipe), [*_idle_refinements(recipe, unit_m)]
    warnings += () if outline.tissues is None else tissue_warnings(solid, outline.tissues)
    for layer, bit in bits.items():
        warnings += layer_warnings(solid, layer, bit, missing[layer])
    return evolve(mesh, warnings=(*mesh.warnings, *warnings))


def _bits(recipe: Recipe) -> dict[Layer, int]:
    return {layer: 2 << number for number, layer in enumerate(recipe.layers)}


def _solid(
    outline: Outline, recipe: Recipe, widths: Mapping[Layer, float]
) -> tuple[Solid, dict[Layer, float]]:
    """With elements of these widths on its layers. Also the share of each that is missing."""
    shell, unit_m, size = outline.shell, outline.scale.unit_m, recipe.size
    sizes = Sizes.of(outline, size, recipe.refine, widths)
    creases, rigid = (_NO_EDGES, False) if outline.contoured else find_creases(shell, size)
    with progress("Remeshing the surface") as advance:
        remesher = Remesher(outline, size, sizes.on_surface, creases)
        surface, _ = both(partial(remesher.run, 1.0, advance), partial(_prepare_checks, outline))
        for looser in (1.5, 2.2, 3.3):
            if remesher.unrefined_triangles > recipe.most_triangles:
                surface = remesher.run(looser, advance)
    with progress("Filling with tetrahedra"):
        margin = sum(layer.thickness_m for layer in recipe.layers) / unit_m
        solid = fill(surface, size, margin, layer_seeds(surface, outline, recipe.layers, size))
        if recipe.refine:
            solid = refine(solid, sizes.in_solid)
            sizes.require_found(solid)
    bits, probes = _bits(recipe), {}
    for layer, bit in bits.items():
        with progress(f"Adding the layer '{layer.name}'"):
            probes[layer] = layer_probes(solid, layer, outline)
            solid = add_layer(solid, layer, bit, outline, widths[layer], rigid=rigid)
    if (tissues := outline.tissues) is not None:
        with progress("Following the borders between labels") as advance:
            solid = follow_tissues(solid, tissues, advance)
    with progress("Improving the elements") as advance:
        solid = improve(solid, rigid=rigid, advance=advance)
        for bit in [*bits.values()] * 3:
            if (simpler := trimmed(solid, bit)) is not solid:
                solid = improve(simpler, rigid=rigid, advance=advance)
        if tissues is not None:
            solid = finished(solid, tissues)
    return solid, {layer: missing_share(solid, bit, probes[layer]) for layer, bit in bits.items()}


def size_warnings(mesh: Mesh, size_m: float) -> list[ResultWarning]:
    """For a mesh that was asked to have one size throughout."""
    edge_m = mesh.record["mean_edge_mm"] / 1e3
    if edge_m * _FAR_FROM_SIZE >= size_m:
        return []
    message = (
        f"The mean edge is {show_mm(significant(edge_m, 2))}, though element_size is "
        f"{show_mm(size_m)}: curves, thin walls and pores set the size here. Sizes this large give "
        "much the same mesh, so start a convergence series near the mean edge."
    )
    return [ResultWarning("element-size", message)]


def _idle_refinements(recipe: Recipe, unit_m: float) -> Iterator[ResultWarning]:
    for each in recipe.refine:
        if each.element_size_m / unit_m >= recipe.size:
            yield ResultWarning(
                "refine-did-nothing",
                f"Refining to {show_mm(each.element_size_m)} changed nothing, because elements "
                f"are {show_mm(recipe.size * unit_m)} everywhere. Refining never makes them "
                "larger: lower its element_size, or raise the overall one.",
            )


def _prepare_checks(outline: Outline) -> object:
    """What `_checked` will ask of the input, and its shells keep."""
    return outline.shell.patch_volumes, outline.original.closest(outline.original.points[:1])


def _checked(solid: Solid, outline: Outline, recipe: Recipe) -> Mesh:
    scale, matter, body = outline.scale, solid.regions > 0, solid.body
    points, tets = without_unused(solid.points, solid.tets[matter])
    (volumes, distance), (angles, edges) = both(
        lambda: (solid.volumes(), _greatest_distance(solid.between(body, ~body), outline)),
        lambda: (least_dihedral_degrees(points, tets), edges_of(tets)),
    )
    change = volumes[body].sum() / outline.volume - 1
    if abs(change) > outline.volume_tolerance:
        raise MeshingError(
            f"The mesh would differ from the input's volume by {change:+.1%}. "
            "Use a smaller element_size, or voxels for a scan."
        )
    if angles.min() < WORST_DEGREES:
        where = show_mm(scale.metres(points[tets[angles.argmin()]].mean(0)))
        raise MeshingError(
            f"An element at {where} has an angle of only {angles.min():.2g} degrees, where the "
            "specimen is nearly as thin as a blade. Use a smaller element_size, or refine there."
        )
    poor = float((angles < POOR_DEGREES).mean())
    warnings: list[ResultWarning] = []
    if poor > POOR_SHARE:
        message = (
            f"{poor:.1%} of the elements have an angle below {POOR_DEGREES:g} degrees, so stresses "
            "in thin parts are less sure. A smaller element_size helps."
        )
        warnings.append(ResultWarning("poor-elements", message))
    record: dict[str, Any] = {
        **outline.record,
        "element_size_mm": scale.mm(recipe.size),
        "mean_edge_mm": scale.mm(edge_lengths(points, edges).mean()),
        "input_volume_mm3": scale.mm(outline.volume, 3),
        "volume_change_percent": float(100 * change),
        "greatest_distance_mm": scale.mm(distance),
        "least_dihedral_deg": float(angles.min()),
        "below_10_deg_percent": 100 * poor,
    }
    labels = {
        layer.name: read_only(solid.layer(bit)[matter]) for layer, bit in _bits(recipe).items()
    }
    if outline.tissues is not None:
        own = np.maximum(solid.tissues, body)[matter]
        labels = {name: has[own] for name, has in outline.tissues.labels.items()} | labels
    mesh = Mesh((scale.metres(points), "m"), {"tetra": tets}, labels=labels)
    if mesh.topology.pieces.max() >= np.count_nonzero(outline.shell.patch_volumes > 0):
        raise MeshingError(
            "The mesh fell into pieces at a narrow neck. Use a smaller element_size."
        )
    return evolve(
        mesh,
        true_surface=_true_surface(mesh, outline, ~body[matter]),
        resolution_m=scale.unit_m * facet_size(outline.original),
        dropped=outline.dropped,
        record=record,
        warnings=(*outline.warnings, *warnings),
    )


def _true_surface(mesh: Mesh, outline: Outline, grown: Mask) -> tuple[Floats, Ints]:
    """The input's, and the outside of layers `grown` outward, which have none but their own."""
    shell = outline.shell if outline.exact is None else outline.exact
    points_m, triangles = outline.scale.metres(shell.points), shell.triangles
    if grown.any():
        outer, faces = outer_triangles(mesh)
        own_m, own = without_unused(mesh.points_m, outer[grown[mesh.topology.owners[faces]]])
        triangles = np.vstack([triangles, own + len(points_m)])
        points_m = np.vstack([points_m, own_m])
    return points_m, triangles.astype(np.int32)


def _greatest_distance(surface: Shell, outline: Outline) -> float:
    """Both ways: from our vertices and face centres to the input, and from its marks to us."""
    ours = np.vstack([surface.points[np.unique(surface.triangles)], surface.centres])
    there, back = outline.original.closest(ours)[0], surface.closest(outline.marks)[0]
    return float(max(there.max(), back.max(initial=0)))
