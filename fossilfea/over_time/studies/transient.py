"""kind = "transient": the stress in a solid that vibrates under a short blow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from fossilfea.base import units
from fossilfea.base.errors import InputError
from fossilfea.base.units import Time
from fossilfea.fem.procedures.quasi_static_check import DAMPING
from fossilfea.fem.procedures.transient import USUAL_MODES, checked_damping, checked_settings
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.system.loading import Loading
from fossilfea.over_time.report import history, transient
from fossilfea.over_time.studies.output import summarise_response, write_response
from fossilfea.over_time.studies.tables import OverTimeStudy
from fossilfea.studies.context import Context, Inputs, Outcome
from fossilfea.studies.places import PlaceResolver


@dataclass(frozen=True, eq=False)
class Solved:
    response: Transient
    resolver: PlaceResolver
    summary: dict[str, Any]


class Study(OverTimeStudy):
    """The stress in a solid under a blow that is short enough to make it vibrate."""

    damping_ratio: float = DAMPING
    """The share of critical damping in every mode, from 0 to below 1. The default is assumed."""
    modes: int | None = None
    """How many modes respond. The default is 6, doubled up to 48 until they are enough."""
    until: Time | None = None
    """The last time. The default is three periods of the first mode after the loads end."""

    def check(self, inputs: Inputs) -> None:
        if self.solver != "multigrid":
            raise InputError('A transient study has only solver = "multigrid". Remove solver.')
        checked_damping(self.damping_ratio)
        if self.modes is not None:
            units.whole(self.modes, "modes", 1)
        super().check(inputs)

    def preview(self, context: Context) -> Outcome:
        model, resolver = self.model(context.inputs)
        checked_settings(
            loading := Loading.of(model.moving_system()), self.damping_ratio, self.modes, self.until
        )
        return self._preview(loading, resolver, context, self.modes or USUAL_MODES)

    def solve(self, inputs: Inputs) -> Solved:
        model, resolver = self.model(inputs)
        response = model.solve_transient(
            damping_ratio=self.damping_ratio,
            modes=self.modes,
            until=self.until,
            **dict(self.verdict),
        )
        return Solved(response, resolver, summarise_response(response, resolver))

    def write(self, result: Solved, context: Context) -> Outcome:
        response, summary, page = result.response, result.summary, context.page
        history.add_headline(page, summary)
        transient.add_ratio(page, response)
        return write_response(response, summary, self.figure, result.resolver, context)
