"""kind = "musculoskeletal": bone stress from an OpenSim model, in a motion or in one posture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from fossilfea.base.errors import InputError, about, require_distinct
from fossilfea.base.records import Floats
from fossilfea.base.schema.derived import Keys
from fossilfea.base.units import SHARE, Frequency, Mass, Quantity, Time
from fossilfea.base.units.annotations import of
from fossilfea.materials.library import COMPACT
from fossilfea.musculoskeletal.bone_table import BoneTable, SolvedBone
from fossilfea.musculoskeletal.loads import PointLoad
from fossilfea.musculoskeletal.mechanics import Mechanics
from fossilfea.musculoskeletal.report.output import write_preview, write_result
from fossilfea.musculoskeletal.solving import require_opensim, solve_motion, solve_posture
from fossilfea.studies.context import BaseStudy, Context, Inputs, Outcome
from fossilfea.studies.places import Where
from fossilfea.studies.solid.figures import FigureTable, upward
from fossilfea.studies.solid.materials import MaterialTable
from fossilfea.studies.solid.study import VerdictTable

_FILES = ("model", "motion", "external_loads", "muscle_forces")
_OF_MOTION = ("time", "cutoff", "angles", "residual_limit")
_OF_BOTH = ("body_mass", "muscle_strength", "reserve_limit")


@dataclass(frozen=True, eq=False)
class Solved:
    mechanics: Mechanics
    bones: list[SolvedBone]


class Study(BaseStudy):
    """Bone stress from an OpenSim model, in a motion or in one posture."""

    model: str
    """The .osim file."""
    motion: str | None = None
    """A .mot, .sto or CSV table with `time` and a column for each free coordinate."""
    external_loads: str | None = None
    """OpenSim's XML file, which names each load's body, its columns and their table."""
    time: Time | None = None
    """The start and the end, like "0.5 1.6 s". The default is all that every file covers."""
    cutoff: Frequency | None = None
    """Filters the motion before it is differentiated. By default one is chosen, if it is noisy."""
    angles: Literal["degrees", "radians"] | None = None
    """For a motion whose header is silent or wrong."""
    posture: dict[str, Quantity] | None = None
    """In place of a motion: coordinates by name. The others keep the model's defaults."""
    load: list[Keys[PointLoad]] = Field(default_factory=list)
    body_mass: Mass | None = None
    """The whole animal's. It defaults to the model's own only if the model is free to move in
    space."""
    muscle_forces: str | None = None
    """A table with `time` and each muscle's force in N. Without it, the muscles share each joint's
    load by least effort."""
    muscle_strength: float | dict[str, float] | None = None
    """A factor on every muscle's greatest force, or factors by muscle name."""
    reserve_limit: Annotated[Quantity, of(SHARE)] | None = None
    """The largest reserve that is accepted. The assumed default is 2% in a posture, 20% in a
    motion, and 40% in a motion with `muscle_forces`."""
    residual_limit: Annotated[Quantity, of(SHARE)] | None = None
    """The largest residual that is accepted in a motion. The assumed default is 25%."""
    material: list[MaterialTable] = Field(default_factory=list)
    region: dict[str, Where] = Field(default_factory=dict)
    """Places by name, on a solid."""
    figure: list[FigureTable] = Field(default_factory=list)
    verdict: VerdictTable = VerdictTable()
    bone: list[BoneTable] = Field(default_factory=list)

    @property
    def upward(self) -> Floats | None:
        return upward(None, self.figure)

    def check(self, inputs: Inputs) -> None:
        if self.motion is not None:
            self.refuse("beside a motion", "posture")
        elif self.posture is None and not self.load:
            raise InputError("Give a motion, or else a [posture] and its [[load]].")
        else:
            self.refuse("without a motion", "external_loads", *_OF_MOTION)
        for written in self.given(*_FILES).values():
            inputs.path(written)
        self._loads()
        require_distinct((bone.name for bone in self.bone), "bones are named")
        if not any(bone.solid for bone in self.bone):
            for key in self.model_fields_set & {"figure", "region", "verdict"}:
                raise InputError(f"{key} has no meaning without a [bone.solid]. Remove it.")
        for bone in self.bone:
            with about(f"bone '{bone.name}'"):
                bone.check(inputs, self.material, self.region)

    @classmethod
    def list_built_ins(cls, document: dict[str, Any], table: str, name: str) -> None:
        if table == "material":
            document[table] = document.get(table) or [{"use": COMPACT.name}]

    def preview(self, context: Context) -> Outcome:
        mechanics, bodies = self._mechanics(context.inputs), []
        for bone in self.bone:
            with about(f"bone '{bone.name}'"):
                bodies.append(bone.free_body(mechanics))
        return write_preview(mechanics, bodies, context)

    def solve(self, inputs: Inputs) -> Solved:
        mechanics, bones = self._mechanics(inputs), []
        for bone in self.bone:
            with about(f"bone '{bone.name}'"):
                bones.append(
                    bone.solve(mechanics, inputs, self.material, self.region, self.verdict)
                )
        if not bones:
            mechanics.reserves.require_held()
        return Solved(mechanics, bones)

    def write(self, result: Solved, context: Context) -> Outcome:
        return write_result(result.mechanics, result.bones, self.figure, context)

    def _loads(self) -> list[PointLoad]:
        named = (
            {} if "name" in table else {"name": f"load {number}"}
            for number, table in enumerate(self.load, start=1)
        )
        return [table.build(**name) for table, name in zip(self.load, named, strict=True)]

    def _mechanics(self, inputs: Inputs) -> Mechanics:
        require_opensim()
        options = {key: inputs.path(written) for key, written in self.given(*_FILES).items()}
        options |= self.given(*_OF_BOTH, *_OF_MOTION)

        def solved() -> Mechanics:
            given: dict[str, Any] = {**options, "loads": self._loads()}
            if self.motion is not None:
                return solve_motion(**given)
            return solve_posture(posture=self.posture or {}, **given)

        return inputs.shared("mechanics", repr((options, self.posture, self.load)), solved)
