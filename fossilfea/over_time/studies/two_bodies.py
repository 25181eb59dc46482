"""What studies of two bodies that collide share: a model of each, and a report on each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.errors import InputError, ResultWarning, about
from fossilfea.base.records import Mask, evolve
from fossilfea.fem.impact.interface import Interface
from fossilfea.fem.model.conditions import Condition
from fossilfea.fem.model.supports import Support
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.solid_model import Model
from fossilfea.fem.system.system import System
from fossilfea.geometry.bodies import nodes_in
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.regions.base import Region
from fossilfea.geometry.regions.selection import select_elements, select_nodes
from fossilfea.materials.assignment import Assignment, assign
from fossilfea.over_time.report import history, impact
from fossilfea.over_time.studies.output import summarise_response, write_response
from fossilfea.report.page.answer import times
from fossilfea.report.page.document import Page
from fossilfea.studies.context import Context, Inputs, Outcome
from fossilfea.studies.file_names import file_names
from fossilfea.studies.places import PlaceResolver
from fossilfea.studies.solid.preview import preview_system
from fossilfea.studies.solid.study import SolidStudy

_SHAPES = 30


@dataclass(frozen=True, eq=False)
class TwoBodies:
    """Each side is one or more [[body]] tables, with what the study gives them."""

    study: SolidStudy
    models: Mapping[str, Model]
    resolver: PlaceResolver
    regions: Mapping[str, Mapping[str, Region]]

    @classmethod
    def of(
        cls,
        study: SolidStudy,
        inputs: Inputs,
        sides: Mapping[str, Sequence[str]],
        held: str | None = None,
    ) -> TwoBodies:
        """Supports and loads are those of the side where they lie, or else of the `held` one."""
        whole, resolver = study.model(inputs)
        mesh, properties = whole.mesh, assign(whole.materials, whole.mesh)
        members = {side: np.any([mesh.labels[n] for n in sides[side]], 0) for side in sides}
        nodes = {side: nodes_in(mesh, inside) for side, inside in members.items()}
        owners = {}
        for name, each in (*whole.supports.items(), *whole.loads.items()):
            with about(f"'{name}'"):
                owners[each] = held or _owner(each, mesh, nodes)
        for name, joint in whole.joints.items():
            if not any({*joint.between} <= {*names} for names in sides.values()):
                raise InputError(
                    f"joint '{name}': A joint cannot tie what collides. It may only join bodies "
                    "that strike as one."
                )
        for name in whole.ligaments:
            raise InputError(f"'{name}' only pulls, so it is solved under steady loads alone.")
        models, regions = {}, {}
        for side, names in sides.items():
            tables = [table for table in study.body if table.name in names]
            own = study.geometry.model_copy(update={"tables": tables}).build(inputs, study.region)[
                0
            ]
            none = np.zeros(own.element_count, dtype=bool)
            own = evolve(own, labels={**dict.fromkeys(mesh.labels, none), **own.labels})
            counts = _counts(properties, inside := members[side])
            materials = [
                each
                for each in whole.materials
                if each.name in counts
                and (each.where is None or inside[select_elements(each.where, mesh)].any())
            ]
            if _counts(assign(materials, own), ~none) != counts:
                raise InputError(
                    f"A material's region means one thing on '{side}' alone, and another on both "
                    "bodies. Name its body in its 'where'."
                )
            supports = {n: s for n, s in whole.supports.items() if owners[s] == side}
            everywhere = (side, None) if supports else (side,)
            models[side] = evolve(
                whole,
                mesh=own,
                materials=tuple(materials),
                supports=supports,
                loads={n: load for n, load in whole.loads.items() if owners[load] in everywhere},
                joints={n: j for n, j in whole.joints.items() if j.between[0] in names},
            )
            regions[side] = _regions_on(resolver.named_regions(), mesh, nodes[side])
        for name, load in whole.loads.items():
            if all(name not in model.loads for model in models.values()):
                raise InputError(
                    f"Only a held body takes loads, so '{name}', {load}, acts on none."
                )
        return cls(study, models, resolver, regions)

    def preview(self, systems: Sequence[System], interface: Interface, context: Context) -> Outcome:
        meshes = {name: system.mesh for name, system in zip(self.models, systems, strict=True)}
        impact.add_pose(context.page, meshes, interface, context.folder / "pose.png")
        outcomes = {}
        for (name, inner), system in zip(self._folders(context), systems, strict=True):
            context.page.heading(f"Body: {name}")
            inner.folder.mkdir(exist_ok=True)
            with about(f"body '{name}'"):
                loaded = system.steady([system.case.name]) if system.loads else system
                outcomes[name] = preview_system(
                    loaded, self.regions[name], inner, unit_loads=_SHAPES
                )
        return Outcome(
            {"bodies": {name: each.summary for name, each in outcomes.items()}},
            "\n".join(f"{name}: {each.text}" for name, each in outcomes.items()),
            [{"elements": sum(mesh.element_count for mesh in meshes.values())}],
            _named(outcomes),
        )

    def summarise(self, responses: Mapping[str, Transient], peak_N: float) -> dict[str, Any]:
        load, bodies = partial(times, what="peak force", size_N=peak_N), {}
        for name, response in responses.items():
            with about(f"body '{name}'"):
                bodies[name] = summarise_response(response, self.resolver, load, self.regions[name])
        weakest = impact.weakest(bodies)
        failure = bodies[weakest]["failure"] and {"body": weakest, **bodies[weakest]["failure"]}
        return {"answer": impact.answer(bodies), "failure": failure, "bodies": bodies}

    def write(
        self, responses: Mapping[str, Transient], summary: dict[str, Any], context: Context
    ) -> Outcome:
        """Each body has a folder and a report. The weaker one's pictures also lead the study's."""
        outcomes, links, bodies = {}, {}, summary["bodies"]
        for name, inner in self._folders(context):
            inner = replace(inner, page=(page := Page(f"{context.page.title}: {name}")))
            own, response = bodies[name], responses[name]
            drawn = (None, *response.mesh.bodies)
            figures = [each for each in self.study.figure if dict(each).get("body") in drawn]
            if context.full_output:
                inner.folder.mkdir(exist_ok=True)
            history.add_headline(page, own)
            outcome = write_response(response, own, figures, self.resolver, inner, by_modes=False)
            outcomes[name] = outcome
            if context.full_output:
                links[name] = Path(inner.folder.name, "report.html")
                answer = own["answer"]["sentence"]
                page.write(context.folder / links[name], outcome.warnings, answer=answer)
            if name == impact.weakest(bodies):
                context.page.lead, context.page.viewer = page.lead, page.viewer
        impact.add_verdicts(context.page, bodies, links)
        row = {
            "safety_factor": summary["answer"]["safety_factor"],
            **{key: summary[key] for key in impact.BLOW_KEYS},
            **{
                f"{key}_{name}": each.rows[0][key]
                for key in ("safety_factor", "peak_von_mises_MPa")
                for name, each in outcomes.items()
            },
        }
        text = "\n".join(f"\n{name}: {each.text}" for name, each in outcomes.items())
        return Outcome(summary, text, [row], _named(outcomes))

    def _folders(self, context: Context) -> list[tuple[str, Context]]:
        stems = zip(self.models, file_names(self.models), strict=True)
        return [(name, replace(context, folder=context.folder / stem)) for name, stem in stems]


def _counts(properties: Assignment, elements: Mask) -> Counter[str]:
    return Counter(properties.materials[n].name for n in properties.index[elements].tolist())


def _owner(condition: Condition, mesh: Mesh, nodes: Mapping[str, Mask]) -> str | None:
    if condition.where is not None:
        chosen = select_nodes(condition.where, mesh)
    elif isinstance(condition, Support):
        chosen = np.concatenate([pivot.patch.nodes for pivot in condition.restrain(mesh).pivots])
    else:
        return None
    first, *others = (side for side, own in nodes.items() if own[chosen].any())
    if others:
        raise InputError("It lies on both bodies. Name one, with 'body' in its 'where'.")
    return first


def _regions_on(regions: Mapping[str, Region], mesh: Mesh, nodes: Mask) -> dict[str, Region]:
    found = {}
    for name, region in regions.items():
        with suppress(InputError):
            if nodes[select_nodes(region, mesh)].any():
                found[name] = region
    return found


def _named(outcomes: Mapping[str, Outcome]) -> tuple[ResultWarning, ...]:
    return tuple(
        warning.about(name) for name, outcome in outcomes.items() for warning in outcome.warnings
    )
