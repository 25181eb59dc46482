"""The page of a musculoskeletal study, written from its summary."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from fossilfea import __version__
from fossilfea.base.units import show_number, significant
from fossilfea.beams.warping import ASSUMPTIONS
from fossilfea.long_bones.report import add_criteria
from fossilfea.musculoskeletal.bone_table import SolvedBone, at_loads
from fossilfea.musculoskeletal.mechanics import Mechanics
from fossilfea.report.page.answer import answer, assuming, head_and_detail, holds
from fossilfea.report.page.document import Page
from fossilfea.report.page.phrases import Summary, listed

_MOST_RESERVES = 8


def weakest(bones: Sequence[Summary]) -> int:
    ranks = [(least_factor(bone) or np.inf, -bone["peak_stress_MPa"]) for bone in bones]
    return ranks.index(min(ranks))


def solid_factor(bone: Summary) -> float | None:
    failure = bone["solid"] and bone["solid"]["failure"]
    return float(failure["load_factor"]) if failure else None


def least_factor(bone: Summary) -> float | None:
    """The beam judges the shaft, and a solid the ends and the scars too."""
    return min(filter(None, (bone["safety_factor"], solid_factor(bone))), default=None)


def the_answer(mechanics: Mechanics, solved: Sequence[SolvedBone], bones: Sequence[Summary]) -> Any:
    number = weakest(bones)
    bone, factor = bones[number], least_factor(bones[number])
    place = f"at {bone['position_percent']:g}% of its length from the lower end"
    if factor is None:
        stress = f"{show_number(bone['peak_stress_MPa'], 3)} MPa, in {bone['name']} {place}"
        detail = f"no stressed bone has a strength to judge by; the greatest stress is {stress}"
        return answer("There is no verdict", detail, None)
    head = holds([each for each in map(least_factor, bones) if each], "bones")
    if factor != bone["safety_factor"]:
        opening, detail = head_and_detail(bone["solid"]["answer"])
        head = opening if len(bones) == 1 else head
        return answer(head, f"in the solid of {bone['name']}, {detail}", factor)
    failure, criterion = bone["failure"], solved[number].beam.stresses[0].material.criterion
    when = "" if failure["time_s"] is None else f", at {failure['time_s']:.3g} s"
    detail = (
        f"{bone['name']} first fails {at_loads(mechanics, factor)}, in {failure['mode']}, "
        f"{place}{when}; that is by beam theory on the shaft, and {assuming(criterion.source)}"
    )
    if bare := [each["name"] for each in bones if least_factor(each) is None]:
        detail += f" (not judged: {listed(bare)}, with no strength or no stress)"
    return answer(head, detail, factor)


def add_bones(page: Page, bones: Sequence[Summary]) -> None:
    columns = {
        "safety_factor": "Safety factor",
        "limited_by": "Fails first by",
        "position_percent": "At (%)",
        "tension_MPa": "Tension (MPa)",
        "compression_MPa": "Compression (MPa)",
        "shear_MPa": "Shear (MPa)",
    }
    solids = any(bone["solid"] for bone in bones)
    page.table(
        ["Bone", *columns.values(), *["Safety factor of the solid"] * solids],
        [
            [bone["name"], *map(_short, [*map(bone.get, columns), *[solid_factor(bone)] * solids])]
            for bone in bones
        ],
        "The weakest section of each shaft, as a beam, measured from the lower end. The safety "
        "factor is the multiple of all the loads, muscles included, at which it first fails.",
    )


def add_loads(page: Page, bones: Sequence[Summary]) -> None:
    columns = {
        "axial_force_N": "Axial force (N)",
        "fore_and_aft_moment_N_m": "Fore-and-aft bending (N m)",
        "sideways_moment_N_m": "Sideways bending (N m)",
        "torque_N_m": "Torsion (N m)",
    }
    rows = []
    for bone in bones:
        peaks = [max(abs(section[key]) for section in bone["sections"]) for key in columns]
        left = bone["imbalance_percent"]
        rows.append([bone["name"], *map(_short, peaks), "under 0.001" if left < 1e-3 else left])
    page.table(
        ["Bone", *columns.values(), "Out of balance (%)"],
        rows,
        "The greatest size of each load in any section. A bone's loads are traced one by one, and "
        "their balance checks that none is missing.",
    )


def add_muscles(page: Page, bones: Sequence[Summary], moving: bool) -> None:
    if any(bone["muscles"] for bone in bones):
        page.heading("The muscles that load each bone most")
    for bone in (bone for bone in bones if bone["muscles"]):
        when = f" and {bone['peak_time_s']:.3g} s" if moving else ""
        keys = ("name", "peak_force_N", "peak_pull_N", "stress_MPa")
        page.table(
            [f"On {bone['name']}", "Tension (N)", "Pull on the bone (N)", "Adds to the peak (MPa)"],
            [[_short(muscle[key]) for key in keys] for muscle in bone["muscles"]],
            "Forces are the greatest of any instant. "
            * moving
            + f"The peak is {show_number(bone['peak_stress_MPa'], 3)} MPa, at "
            f"{bone['position_percent']:g}%{when}. Only a muscle that crosses that section adds to "
            "it directly, or relieves it; one that spans the bone does so through the joints.",
        )


def add_joints(page: Page, mechanics: Mechanics, summary: Summary, names: Sequence[str]) -> None:
    moving = bool(mechanics.task.motion)
    columns = {"peak_force_N": "Force (N)"}
    if mass_kg := summary["body_mass_kg"]:
        columns["peak_force_body_weights"] = "Body weights"
    columns["peak_moment_N_m"] = "Moment (N m)"
    if moving:
        columns["peak_time_s"] = "At (s)"
    joints = [{**summary["joints"][name], "name": name} for name in names]
    for joint in joints:
        joint["peak_moment_N_m"] = round(joint["peak_moment_N_m"], 4)
    page.table(
        ["Joint", *columns.values()],
        [[joint["name"], *(_short(joint[key]) for key in columns)] for joint in joints],
        f"The {'greatest ' * moving}force between the bones, with the muscles' pull. The moment is "
        "what the joint itself bears, as a hinge does sideways. "
        + (f"The animal's mass is {show_number(mass_kg)} kg." if mass_kg else "")
        + " That is the model's own, so give body_mass if it is only part of the animal."
        * bool(mass_kg and not mechanics.task.body_mass_kg)
        + "Give body_mass to have these in body weights." * (not mass_kg),
    )


def add_reserves(page: Page, mechanics: Mechanics, summary: Summary) -> None:
    page.heading("Did the muscles do the work?")
    activations = {name: m["peak_activation"] or 0 for name, m in summary["muscles"].items()}
    if full := [name for name, share in activations.items() if share > 0.999]:
        page.text(f"These reach their full strength: {', '.join(full)}.")
    elif activations:
        name = max(activations, key=activations.__getitem__)
        page.text(f"The hardest worked is {name}, at {activations[name]:.0%} of its strength.")
    rows = sorted(summary["reserves"], key=lambda row: -row["peak_reserve"])[:_MOST_RESERVES]
    largest = max((row["peak_net"] for row in rows), default=0)
    page.table(
        ["Coordinate", "Muscles", "Needed", "From a reserve", "Unit"],
        [
            [
                row["coordinate"],
                row["muscles"],
                *(show_number(row[key], 3, beside=largest) for key in ("peak_net", "peak_reserve")),
                row["unit"],
            ]
            for row in rows
        ],
        "The largest reserves. A reserve is a load at a joint that no muscle supplies. One over "
        f"{mechanics.reserves.limit_percent:g}% of the load there is refused, where it bears on a "
        "chosen bone.",
    )
    if left := summary["residuals"]:
        loads = (
            f"{show_number(left['peak_force_N'], 3)} N and "
            f"{show_number(left['peak_moment_N_m'], 3)} N m"
        )
        page.text(
            f"Residuals of up to {loads} act on the model's base, because its motion and the "
            f"external loads do not quite agree. On average they are {left['percent']:.0f}% of "
            "its load."
            if mechanics.task.motion
            else f"The model's base is held by {loads}, which stand for the rest of the stride."
        )


def add_methods(page: Page, mechanics: Mechanics, solved: Sequence[SolvedBone]) -> None:
    task, time_s = mechanics.task, mechanics.time_s
    if task.motion:
        smoothing = "unfiltered"
        if cutoff_Hz := mechanics.recording.cutoff_Hz:
            chosen = "" if task.cutoff_Hz else ", chosen by residual analysis"
            smoothing = (
                f"filtered at {cutoff_Hz:.3g} Hz (third-order Butterworth, both ways{chosen})"
            )
        doing = (
            f"followed the motion {task.motion.name}, {smoothing}, at {len(time_s):,} instants "
            f"from {time_s[0]:.4g} to {time_s[-1]:.4g} s"
        )
        doing += f", under the loads of {task.external_loads.name}" if task.external_loads else ""
    else:
        angles = ", ".join(f"{name} {value}" for name, value in task.posture.items())
        doing = f"was held still ({angles or 'in its default pose'}) under its own weight"
    for load in task.loads:
        recording = mechanics.recording
        size_N = np.linalg.norm(load.vector_N(recording.body_mass_kg, recording.gravity_m_s2))
        doing += f", with {show_number(float(size_N))} N on {load.body}"
    muscles = (
        "Muscle forces had the least sum of squared activations, within each muscle's greatest "
        "isometric force, with no force–length or force–speed law"
    )
    if task.muscle_strength != 1:
        muscles += f" (strengths were multiplied by {task.muscle_strength})"
    if task.muscle_forces:
        muscles = f"Muscle forces were those of {task.muscle_forces.name}"
    page.methods.append(
        f"The model {task.model.name} {doing}. OpenSim {mechanics.recording.version} gave muscle "
        f"paths, inverse dynamics and joint reactions. {muscles}."
    )
    if solved:
        page.methods.append(
            f"With fossilfea {__version__}, the loads on one side of each section (joints, muscle "
            "attachments, via points, wrapping contacts, weight and inertia) were summed into "
            f"three forces and three moments, and the section was analysed as a beam. {ASSUMPTIONS}"
        )
    add_criteria(page, [bone.beam.stresses[0].material for bone in solved])


def _short(value: Any) -> Any:
    return significant(value) if isinstance(value, float) else value
