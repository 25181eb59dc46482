"""The public names of today's package, and the manual that shows them."""

import inspect
import pkgutil
import re
from pathlib import Path

import fossilfea as ff
from fossilfea.cli import commands

ROOT = Path(__file__).parents[2]
PROMISES = (ROOT / "tests/promises/names.txt").read_text("utf-8").splitlines()

# Where each kind of object is defined today. Users never name these classes, so they may change.
CLASSES = {
    "balance": "fossilfea.fem.results.equilibrium:Balance",
    "beam_stress": "fossilfea.beams.stress:BeamStress",
    "bone_strike": "fossilfea.club_strike.bone_target:BoneStrike",
    "buckling": "fossilfea.fem.results.buckling:Buckling",
    "case": "fossilfea.fem.results.case_result:CaseResult",
    "chain": "fossilfea.chains.model.chain:Chain",
    "club": "fossilfea.specimens.club:Club",
    "club_results": "fossilfea.tail_club.analysis:ClubResults",
    "collision": "fossilfea.fem.impact.result:Collision",
    "comparison": "fossilfea.decks.comparison.comparison:Comparison",
    "failure": "fossilfea.fem.strength.verdict:Failure",
    "fracture": "fossilfea.fem.results.fracture:Fracture",
    "frame": "fossilfea.geometry.frame:Frame",
    "free_body": "fossilfea.musculoskeletal.free_body:FreeBody",
    "gait": "fossilfea.gait.stride:Gait",
    "gait_curve": "fossilfea.gait.curve:GaitCurve",
    "imbalance": "fossilfea.fem.results.imbalance:Imbalance",
    "impact": "fossilfea.chains.impact.result:Impact",
    "joint": "fossilfea.fem.joints.connection:JointResult",
    "limb": "fossilfea.long_bones.analysis:Limb",
    "load_history": "fossilfea.base.histories.history:LoadHistory",
    "long_bone": "fossilfea.specimens.long_bone:LongBone",
    "material": "fossilfea.materials.material:Material",
    "mechanics": "fossilfea.musculoskeletal.mechanics:Mechanics",
    "mesh": "fossilfea.geometry.mesh:Mesh",
    "model": "fossilfea.fem.solid_model:Model",
    "modes": "fossilfea.fem.procedures.modes:Modes",
    "motion": "fossilfea.chains.motion:Motion",
    "nodes": "fossilfea.fem.tensors:Tensors",
    "peaks": "fossilfea.fem.results.peaks:Peaks",
    "reaction": "fossilfea.fem.results.equilibrium:Reaction",
    "response": "fossilfea.fem.results.dynamic.response:Response",
    "scan": "fossilfea.geometry.scan:Scan",
    "section": "fossilfea.beams.section:Section",
    "sections": "fossilfea.beams.series:Sections",
    "segment_loads": "fossilfea.gait.segment_loads:SegmentLoads",
    "shaft_stress": "fossilfea.over_time.shaft:ShaftStress",
    "skfem_part": "fossilfea.fem.system.skfem_reference:SkfemPart",
    "solution": "fossilfea.fem.results.solution:Solution",
    "strike_result": "fossilfea.club_strike.result:StrikeResult",
    "study_result": "fossilfea.studies.run:StudyResult",
    "surface": "fossilfea.geometry.surface:Surface",
    "swing": "fossilfea.tail_whip.swing:Swing",
    "transient": "fossilfea.fem.procedures.transient:Transient",
    "verdict": "fossilfea.fem.strength.verdict:Verdict",
    "warning": "fossilfea.base.errors:ResultWarning",
    "whip_result": "fossilfea.tail_whip.result:WhipResult",
}


def promised(kind):
    return [line.removeprefix(f"{kind} ") for line in PROMISES if line.startswith(f"{kind} ")]


def promised_members():
    """Each class, and the names of its members that are public."""
    members = {}
    for role, _, name in (line.partition(".") for line in promised("member") if " " not in line):
        members.setdefault(pkgutil.resolve_name(CLASSES[role]), []).append(name)
    return members


def command_functions():
    for module in pkgutil.iter_modules(commands.__path__):
        yield module.name, pkgutil.resolve_name(f"{commands.__name__}.{module.name}:{module.name}")


def public_names():
    for name in ff.__all__:
        value = getattr(ff, name)
        if inspect.ismodule(value):
            yield from ((f"{name}.{inner}", getattr(value, inner)) for inner in value.__all__)
        else:
            yield name, value


def manual_code():
    """Everything that the manual and the example scripts show as code."""
    pages = {ROOT / "README.md", *ROOT.glob("docs/**/*.md")} - {ROOT / "docs/architecture.md"}
    text = "\n".join(page.read_text("utf-8") for page in pages)
    scripts = [script.read_text("utf-8") for script in ROOT.glob("examples/*.py")]
    return "\n".join([*re.findall(r"```.*?```|`[^`]+`", text, re.S), *scripts])
