"""Warnings about models that can be solved, but whose answer may mislead."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from fossilfea.base.errors import ResultWarning, warn
from fossilfea.base.units import show_direction, show_mm, show_number, show_percent
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.system.system import System
from fossilfea.geometry.cells import TETRA
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region, Side
from fossilfea.geometry.regions.near import Near
from fossilfea.geometry.regions.painted import OnPatch
from fossilfea.geometry.regions.selection import Patch
from fossilfea.geometry.regions.shapes import End
from fossilfea.geometry.segmentation import FILLED

# The most by which an end's area may differ from that on the surface that was meshed.
_AREA_RATIO = 2
_ASKEW_DEGREES = (8, 40)
_LONG_ASPECT = 2
_MOSTLY_ON_SUPPORT = 0.1
_SOME_IN_CAVITY = 0.02
_LARGE_MOTION = 0.1
_LARGE_STRAIN, _LARGE_LAYER_STRAIN = 0.05, 0.5
# The built-in ligament's strength over its modulus.
_TORN_PERCENT = 12
_OUT_OF_BALANCE = 1e-4
_PLAUSIBLE_SIZE_M = (1e-4, 40.0)


def before_solving(system: System) -> tuple[ResultWarning, ...]:
    """Every warning that the model's parts carry, and those about how they fit together."""
    mesh = system.mesh
    carried = [*mesh.warnings, *(mesh.frame.warnings if mesh.frame else ())]
    carried += system.properties.warnings
    carried += [n for c in system.cases.values() for a in c.loads.values() for n in a.warnings]
    found = dict.fromkeys([*_about_mesh(system), *_about_ends(system), *_about_loads(system)])
    return (*dict.fromkeys(carried), *(warn(code, message) for code, message in found))


def after_solving(case: CaseResult) -> tuple[ResultWarning, ...]:
    return tuple(warn(code, f"In case '{case.name}', {text}") for code, text in _about_answer(case))


def _about_mesh(system: System) -> Iterator[tuple[str, str]]:
    size = system.mesh.size_m
    if not _PLAUSIBLE_SIZE_M[0] < size.max() < _PLAUSIBLE_SIZE_M[1]:
        yield "implausible-size", f"The specimen measures {show_mm(size)}. Check its units."
    if any(block.kind is TETRA for block in system.mesh.blocks):
        yield (
            "linear-elements",
            "Linear tetrahedra are too stiff in bending, and understate displacement and stress "
            "unless the mesh is very fine. Compare with quadratic ones.",
        )


def _about_ends(system: System) -> Iterator[tuple[str, str]]:
    conditions = [*system.supports.values(), *system.loads.values()]
    parts = [part for c in conditions if c.where is not None for part in c.where.simple_parts()]
    ends = [part for part in parts if isinstance(part, End)]
    if not ends or system.mesh.frame is not None:
        return
    mesh = system.mesh
    variances, axes = np.linalg.eigh(np.cov(mesh.centroids_m.T, aweights=mesh.volumes_m3, ddof=0))
    if mesh.element_count < 100 or variances[2] < _LONG_ASPECT**2 * variances[1]:
        return
    for end in ends:
        angle = np.degrees(np.arccos(min(abs(end.direction @ axes[:, 2]), 1)))
        if _ASKEW_DEGREES[0] < angle < _ASKEW_DEGREES[1]:
            yield (
                "askew",
                f"The specimen's long axis lies {angle:.0f} degrees off "
                f"{show_direction(end.direction)}, so that end may be a corner and not the face "
                "that you meant. Check its area, or give an anatomical frame.",
            )


def _about_loads(system: System) -> Iterator[tuple[str, str]]:
    for case in system.cases.values():
        nodes, held = case.constraints.nodes, system.linkage.supported(case.constraints)
        for name, load in case.loads.items():
            if load.patch is None:
                continue
            yield from _about_depth(name, system.loads[name].where, load.patch)
            yield from _about_cavities(name, system.loads[name].where, load.patch, system.mesh)
            forces = system.dof_map.padded(load.forces_N)[nodes]
            taken = np.linalg.norm(np.einsum("nij,nj->ni", held, forces), axis=1).sum()
            whole = np.linalg.norm(load.forces_N, axis=1).sum()
            if taken > _MOSTLY_ON_SUPPORT * whole:
                yield (
                    "load-on-support",
                    f"{taken / whole:.0%} of the load '{name}' acts on held nodes, and passes "
                    "straight into the support. Check that the two regions are meant to overlap.",
                )


def _about_depth(name: str, where: Region | None, patch: Patch) -> Iterator[tuple[str, str]]:
    is_end = where is not None and any(isinstance(part, End) for part in where.simple_parts())
    if not is_end or patch.true_area_m2 is None:
        return
    if not 1 / _AREA_RATIO < patch.true_area_m2 / patch.area_m2 < _AREA_RATIO:
        yield (
            "shallow-end",
            f"The load '{name}' is on an end that is no deeper than the mesh's own bumps, so they "
            f"set its place and its area of {show_number(patch.area_m2 * 1e6, 2)} mm². Give it a "
            "greater depth.",
        )


def _about_cavities(
    name: str, where: Region | None, patch: Patch, mesh: Mesh
) -> Iterator[tuple[str, str]]:
    """A box, a half-space or a label takes both sides, and a point may have strayed inside."""
    parts = [] if where is None else list(where.simple_parts())
    if any(isinstance(part, Side | OnPatch) for part in parts):
        return
    share = patch.areas_m2[mesh.cavities.among(patch.faces)].sum() / patch.area_m2
    at_a_point = any(isinstance(part, Near) for part in parts)
    if share > _SOME_IN_CAVITY and (share < 1 - _SOME_IN_CAVITY or at_a_point):
        yield (
            "load-in-cavity",
            f"{share:.0%} of the area of the load '{name}' is on the wall of a cavity. "
            'Say which surface is meant: add side = "outer", "inner" or "both" to its region.',
        )


def _about_answer(case: CaseResult) -> Iterator[tuple[str, str]]:
    moved = case.displacement_m[case.mesh.solid_nodes]
    motion = float(np.linalg.norm(np.ptp(moved, axis=0)) / case.mesh.size_m.max())
    strain = np.abs(case.elements.strain).max(1)
    strained = case.mesh.volumes_m3[strain > _LARGE_STRAIN].sum() / case.mesh.volumes_m3.sum()
    stability, is_linear = case.stability, case.deflection == "small"
    followed = stability is not None and stability.asked != "small"
    if followed and case.buckling and (factor := case.buckling.load_factor) < 1:
        shown = "one that is kept from buckling" if is_linear else "one that has buckled"
        yield (
            "past-buckling",
            f"the specimen buckles at {factor:.3g} of its loads. The displacement and the stress "
            f"are those of {shown}.",
        )
    elif followed and stability and stability.has_corners and not stability.is_proportional(1.0):
        yield (
            "large-deformation",
            "the change of shape would alter the deflection or the stress by over 5%, but with "
            "contact or ligaments only a small deflection is solved. Pose the bodies as they lie "
            "under the load, or use a smaller load.",
        )
    elif followed and is_linear and stability and not stability.is_proportional(1.0):
        yield (
            "large-deformation",
            f"the answer is linear, with strains up to {strain.max():.1%}, because its large "
            "deflection could not be followed. Check the load, the moduli and their units.",
        )
    elif strained > 0.01:
        yield (
            "large-deformation",
            f"strains reach {strain.max():.1%}. Hooke's law does not hold that far: check the "
            "load, the moduli and their units.",
        )
    elif not followed and motion > _LARGE_MOTION:
        yield (
            "large-deformation",
            f"the specimen deflects by {motion:.0%} of its length, which is too far for a linear "
            'answer. Check the load and the moduli, or solve statics with deflection = "auto".',
        )
    layers = {n: np.abs(j.layer.strain).max() for n, j in case.joints.items() if j.layer}
    if max(layers.values(), default=0) > _LARGE_LAYER_STRAIN:
        yield (
            "layer-overstrained",
            f"the layer '{max(layers, key=layers.__getitem__)}' strains by "
            f"{max(layers.values()):.0%}. Real tissue would stiffen or tear, so the bodies move "
            "too freely. Check its thickness, its modulus and the load.",
        )
    bands = {n: each.figures["strain_percent"] for n, each in case.ligaments.items()}
    if (most := max(bands.values(), default=0)) > _TORN_PERCENT:
        yield (
            "ligament-overstrained",
            f"the ligament '{max(bands, key=bands.__getitem__)}' stretches by {most:.0f}%, at "
            "which a real one may tear. Check its stiffness, its slack length and the load.",
        )
    if followed and (at_mm := getattr(stability, "rolls_at_mm", None)):
        yield (
            "would-roll",
            f"the body at {show_mm(np.divide(at_mm, 1e3))} is in balance on its contact, but would "
            "roll off at a touch. Add the support or the ligament that steadies it.",
        )
    if FILLED in case.mesh.labels:
        spots = [s for s in case.verdict().hot_spots if s.in_filled and s.artefact_of is None]
        if spots:
            yield (
                "hot-spot-in-fill",
                f"the hot spot of {show_number(spots[0].von_mises_MPa, 3)} MPa at "
                f"{show_mm(np.divide(spots[0].at_mm, 1e3))} lies in what clean-up filled in, so "
                "it depends on the repair and not on the fossil.",
            )
    if (imbalance := max(case.balance.force, case.balance.moment)) > _OUT_OF_BALANCE:
        yield (
            "out-of-balance",
            f"loads and reactions differ by {show_percent(100 * imbalance)} of their size, "
            "because rounding "
            "limits this solve. Look for a very thin link, or moduli that differ hugely.",
        )
