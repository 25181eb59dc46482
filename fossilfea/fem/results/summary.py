"""A solution's figures, as JSON values and as a small table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from fossilfea.base.errors import ResultWarning
from fossilfea.base.records import Floats
from fossilfea.base.runtime.blas import one_blas_thread
from fossilfea.base.units import Quantity, show_number
from fossilfea.fem.model.constraints import Restraint
from fossilfea.fem.model.loads import AppliedLoad
from fossilfea.fem.model.muscles import Muscle
from fossilfea.fem.model.muscles_between import MuscleBetween
from fossilfea.fem.results.bite import bite_summary
from fossilfea.fem.results.by_body import body_summaries, connection_summaries, layer_volumes_m3
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.strength.verdict import Verdict
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region
from fossilfea.materials.material import Material

_SUMMARISED = ("principal_stress_1", "principal_stress_3", "max_shear")


@one_blas_thread()
def summarise(
    system: System,
    cases: Mapping[str, CaseResult],
    solver: str,
    regions: Mapping[str, Region] | None = None,
    margin: Quantity | None = None,
    length: Quantity | None = None,
) -> dict[str, Any]:
    return {
        "solver": solver,
        "mesh": {**mesh_summary(system.mesh), "dofs": system.dofs},
        "materials": [
            *(_material(system, *numbered) for numbered in system.materials_in_use()),
            *(_layer(*each) for each in layer_volumes_m3(system)),
        ],
        "cases": [
            case_summary(case, case.verdict(regions, margin, length)) for case in cases.values()
        ],
    }


def mesh_summary(mesh: Mesh) -> dict[str, Any]:
    return {
        "elements": mesh.element_count,
        "element_types": list(dict.fromkeys(block.kind.name for block in mesh.blocks)),
        "elements_with_incompatible_modes": int(mesh.incompatible_modes.sum()),
        "nodes": mesh.node_count,
        "volume_mm3": mesh.volume_mm3,
        "bodies": list(mesh.bodies),
        "size_mm": (mesh.size_m * 1e3).tolist(),
        "frame": None if mesh.frame is None else mesh.frame.summary(),
        "meshing": dict(mesh.record),
    }


def case_summary(case: CaseResult, verdict: Verdict | None = None) -> dict[str, Any]:
    verdict = verdict or case.verdict()
    system, peak = case.system, int(case.nodes.von_mises_MPa.argmax())
    conditions = condition_summaries(system, case.conditions)
    supports = [{**each, **_reaction(case, each["name"])} for each in conditions["supports"]]
    placed = connection_summaries(system)
    joints = {name: placed["joints"][name] | each.summary() for name, each in case.joints.items()}
    return {
        "name": case.name,
        "max_displacement_mm": case.max_displacement_mm,
        "deflection": case.deflection,
        "linear_max_displacement_mm": case.linear_max_displacement_mm,
        "buckling": case.buckling and case.buckling.summary(),
        "strain_energy_J": case.strain_energy_J,
        "reaction_N": case.reaction_N.tolist(),
        "von_mises_MPa": case.statistics("von_mises"),
        "von_mises_peak_at_mm": (case.nodes.points_m[peak] * 1e3).tolist(),
        **{f"{field}_MPa": case.statistics(field) for field in _SUMMARISED},
        "von_mises_by_material_MPa": {
            material.name: case.statistics("von_mises", material.name)
            for _, material in system.materials_in_use()
        },
        "safety_factor": verdict.safety_factor,
        "safety_factor_with_artefacts": verdict.safety_factor_with_artefacts,
        "failure": verdict.failure and asdict(verdict.failure),
        "verdict": verdict.summary(),
        "bite": bite_summary(supports, conditions["loads"], joints),
        "supports": supports,
        "loads": conditions["loads"],
        "bodies": body_summaries(case, verdict),
        "joints": joints,
        "ligaments": {n: placed["ligaments"][n] | e.summary() for n, e in case.ligaments.items()},
        "imbalance": {"force": case.balance.force, "moment": case.balance.moment},
        "convergence": {
            "iterations": case.convergence.iterations,
            "relative_residual": case.convergence.residual,
        },
    }


def condition_summaries(system: System, case: LoadCase) -> dict[str, list[dict[str, Any]]]:
    """What is known of a case's loads and supports before it is solved."""
    return {
        "loads": [_load(system, name, load) for name, load in case.loads.items()],
        "supports": [_support(system, name, held) for name, held in case.restraints.items()],
    }


def model_text(summary: Mapping[str, Any]) -> str:
    mesh = summary["mesh"]
    lines = [
        f"{mesh['elements']:,} elements ({', '.join(mesh['element_types'])}), "
        f"{mesh['dofs']:,} unknowns, {show_number(mesh['volume_mm3'])} mm3, "
        f"{' x '.join(map(show_number, mesh['size_mm']))} mm"
    ]
    for material in summary["materials"]:
        lines.append(f"material '{material['name']}': {show_number(material['volume_mm3'])} mm3")
    return "\n".join(lines)


def as_text(summary: Mapping[str, Any]) -> str:
    lines = [model_text(summary)]
    for case in summary["cases"]:
        stress, scale = case["von_mises_MPa"], largest_force_N(case)
        rows = {
            "von Mises": ", ".join(
                f"{key} {show_number(stress[key])}" for key in ("mean", "p50", "p95", "p99", "max")
            )
            + " MPa",
            "displacement": show_displacement(case),
            "strain energy": f"{show_number(case['strain_energy_J'])} J",
            **{
                f"support '{s['name']}'": f"{_area(s)}reaction {show_reaction(s, scale)} N"
                for s in case["supports"]
            },
            **{
                f"load '{load['name']}'": f"{_area(load)}{show_load(load, scale)}"
                for load in case["loads"]
            },
            **{
                f"joint '{name}'": f"{_area(joint)}{show_vector(joint['force_N'], scale)} N on "
                f"'{joint['between'][0]}'"
                for name, joint in case["joints"].items()
            },
            **{
                f"ligament '{name}'": f"tension {show_number(each['tension_N'])} N"
                for name, each in case["ligaments"].items()
            },
            "safety factor": show_safety(case),
            **{
                f"body '{name}'": f"safety factor {show_number(body['safety_factor'], 3)}"
                for name, body in case["bodies"].items()
                if body["safety_factor"]
            },
        }
        if case["buckling"]:
            rows["buckling"] = (
                f"at {show_number(case['buckling']['load_factor'], 3)} times the loads"
            )
        width = max(map(len, rows))
        lines.append(f"case '{case['name']}'")
        lines += [f"  {label:<{width}}  {text}" for label, text in rows.items()]
    return "\n".join(lines)


def show_displacement(case: Mapping[str, Any]) -> str:
    text = f"max {show_number(case['max_displacement_mm'])} mm"
    if case["deflection"] == "small":
        return text
    linear = show_number(case["linear_max_displacement_mm"])
    return f"{text} in large deflection ({linear} mm if linear)"


def show_safety(case: Mapping[str, Any]) -> str:
    return "; ".join(
        f"{name}: {'no strength' if factor is None else show_number(factor, 3)}"
        for name, factor in case["safety_factor"].items()
    )


def verdict_warnings(summary: Mapping[str, Any]) -> tuple[ResultWarning, ...]:
    return tuple(
        ResultWarning(**n) for case in summary["cases"] for n in case["verdict"]["warnings"]
    )


def largest_force_N(case: Mapping[str, Any]) -> float:
    """Beside this, a load or a reaction that is only rounding shows as zero."""
    reactions = [abs(part) for each in case["supports"] for part in each.get("reaction_N", ())]
    return float(max([*reactions, *(load["size_N"] for load in case["loads"])], default=0))


def show_load(load: Mapping[str, Any], beside: float = 0) -> str:
    if "on_insertion_N" in load:
        return f"{show_vector(load['on_insertion_N'], beside)} N on its insertion"
    return f"total {show_vector(load['force_N'], beside)} N"


def show_reaction(support: Mapping[str, Any], beside: float = 0) -> str:
    """A hinge's is given at each of its two points."""
    forces = (each["reaction_N"] for each in support["points"] or [support])
    return " and ".join(show_vector(force, beside) for force in forces)


def show_vector(vector: Sequence[float], beside: float = 0) -> str:
    largest = max(0.01 * beside, *map(abs, vector))
    return f"({'; '.join(show_number(component, beside=largest) for component in vector)})"


def _area(condition: Mapping[str, Any]) -> str:
    return (
        "" if condition["area_mm2"] is None else f"area {show_number(condition['area_mm2'])} mm2, "
    )


def _material(system: System, number: int, material: Material) -> dict[str, Any]:
    properties = system.properties
    here = properties.index == number
    volumes, moduli = system.mesh.volumes_m3[here], properties.youngs_modulus_Pa[here] / 1e6
    mass = float(volumes @ properties.density_kg_m3[here])
    return _described(material, moduli, volumes, mass)


def _layer(material: Material, volume_m3: float) -> dict[str, Any]:
    moduli = np.array([material.youngs_modulus_Pa]) / 1e6
    return _described(material, moduli, np.array([volume_m3]), np.nan)


def _described(material: Material, moduli: Floats, volumes: Floats, mass: float) -> dict[str, Any]:
    criterion = material.criterion
    return {
        "name": material.name,
        "youngs_modulus_MPa": {"min": float(moduli.min()), "max": float(moduli.max())},
        "poisson_ratio": material.poisson_ratio,
        **_grain(material, float(moduli.max())),
        "volume_mm3": float(volumes.sum() * 1e9),
        "mass_kg": None if np.isnan(mass) else mass,
        "strength_MPa": criterion.limits_MPa,
        "strength_source": criterion.source,
        "criterion": criterion.name if criterion.judges else None,
        "criterion_description": str(criterion) if criterion.judges else None,
        "source": material.source,
    }


def _grain(material: Material, modulus_MPa: float) -> dict[str, Any]:
    """Where the modulus varies, the constants are those of the stiffest element."""
    found: dict[str, Any] = {"grain": material.grain and str(material.grain), "orthotropic": None}
    if material.anisotropy is not None:
        keys = "youngs_modulus_MPa", "shear_modulus_MPa", "poisson_ratio"
        constants = (each.tolist() for each in material.anisotropy.constants(modulus_MPa))
        found["orthotropic"] = dict(zip(keys, constants, strict=True))
    return found


def _support(system: System, name: str, restraint: Restraint) -> dict[str, Any]:
    support = system.supports[name]
    radii = " and ".join(dict.fromkeys(f"{p.radius_m * 1e3:.3g} mm" for p in restraint.pivots))
    return {
        "name": name,
        "type": type(support).__name__.lower(),
        "description": str(support) + (f", spread over a radius of {radii}" if radii else ""),
        "where": None if support.where is None else str(support.where),
        "area_mm2": None if restraint.area_m2 is None else restraint.area_m2 * 1e6,
        "nodes": len(restraint.touched_nodes),
        "radii_mm": [pivot.radius_m * 1e3 for pivot in restraint.pivots],
    }


def _reaction(case: CaseResult, name: str) -> dict[str, Any]:
    reaction = case.reactions[name]
    return {
        "reaction_N": reaction.force_N.tolist(),
        "moment_N_m": reaction.moment_N_m.tolist(),
        "moment_about_mm": (reaction.point_m * 1e3).tolist(),
        "points": [
            {"at_mm": point.tolist(), "reaction_N": force.tolist()}
            for point, force in zip(*case.point_reactions(name), strict=True)
        ],
    }


def _load(system: System, name: str, applied: AppliedLoad) -> dict[str, Any]:
    load, insertion = system.loads[name], {}
    if applied.on_insertion is not None:
        at_m, force_N = applied.on_insertion
        insertion = {"insertion_mm": (at_m * 1e3).tolist(), "on_insertion_N": force_N.tolist()}
    where = None if load.where is None else str(load.where)
    if isinstance(load, MuscleBetween):
        where = f"from {load.origin} to {load.insertion}"
    return {
        "name": name,
        "type": "muscle" if isinstance(load, Muscle) else type(load).__name__.lower(),
        "size_N": load.size_N if isinstance(load, Muscle) else applied.size_N,
        "description": str(load),
        "where": where,
        "area_mm2": None if applied.patch is None else applied.patch.area_m2 * 1e6,
        "centre_mm": None if applied.patch is None else (applied.patch.centre_m * 1e3).tolist(),
        "force_N": applied.total_N.tolist(),
        **insertion,
    }
