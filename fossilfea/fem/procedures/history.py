"""The quasi-static answer to loads over time, with inertia relief where there is no support."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from typing import TypeVar
from weakref import ref

import numpy as np

from fossilfea.base.errors import ResultWarning, about, warn
from fossilfea.base.records import Floats, read_only
from fossilfea.base.runtime.memory import require_memory
from fossilfea.base.runtime.progress import progress
from fossilfea.base.units import Quantity
from fossilfea.fem.procedures.instant_stability import InstantStability
from fossilfea.fem.procedures.stability import Deflection as Asked
from fossilfea.fem.results import model_warnings
from fossilfea.fem.results.dynamic.response import Deflection, Response
from fossilfea.fem.results.imbalance import Imbalance
from fossilfea.fem.system.backends import Backend, Solver, assembled_backend
from fossilfea.fem.system.loading import Loading
from fossilfea.fem.system.system import System

Warned = TypeVar("Warned", bound=Response)

# Three vectors and a stress at each node, and the batch of stresses inside the elements.
_BYTES_FOR_EACH_NODE_AND_LOAD = 8 * (9 + 6) + 100
_NOTABLE_ERROR = 0.05


class Statics:
    """One solver set-up, for any number of loads on a body that is supported or free."""

    def __init__(self, system: System, solver: str = "multigrid") -> None:
        self._relief, self.solver = system.relief, solver
        self.backend = assembled_backend(system, solver)
        with progress("Preparing the solver"):
            constraints = (system.relief or system.case).constraints
            self.solve = self.backend.solver(constraints, system.case.terms.values())

    def deflections(self, loads: Iterable[tuple[Floats, Floats]]) -> Iterator[Deflection]:
        """For each pair of forces and prescribed displacement. Several are solved at once."""
        relief = self._relief
        inertias: deque[Floats] = deque()

        def balanced(forces_N: Floats, prescribed_m: Floats) -> tuple[Floats, Floats]:
            if relief:
                inertias.append(relief.balancing_N(forces_N))
                forces_N = forces_N + inertias[-1]
            return forces_N, prescribed_m

        for moved, convergence in self.solve(starmap(balanced, loads)):
            inertia = None
            if relief:
                moved, inertia = relief.without_rigid_motion(moved), inertias.popleft()
            yield Deflection(moved, self.backend.forces(moved), inertia, convergence)


def _stabiliser(statics: Statics, system: System, deflection: Asked) -> InstantStability:
    """A result keeps nothing that is assembled, so a solver that has gone is prepared again."""
    at_hand, solver = ref(statics), statics.solver

    def prepared() -> tuple[Backend, Solver]:
        found = at_hand() or Statics(system, solver)
        return found.backend, found.solve

    return InstantStability(prepared, solver, deflection if system.relief is None else "small")


def quasi_static(
    loading: Loading,
    statics: Statics,
    margin: Quantity | None = None,
    length: Quantity | None = None,
    deflection: Asked = "small",
) -> Response:
    """Its first deflections are those of `loading`'s unit loads. It carries no warnings yet."""
    system, count = loading.unloaded, len(loading.mixes)
    needed = _BYTES_FOR_EACH_NODE_AND_LOAD * count * system.mesh.node_count
    require_memory(needed, f"Keeping {count} unit loads", "Raise element_size.")
    deflections, coefficients = [], loading.factors
    still = np.zeros_like(system.case.constraints.displacement_m)
    answers = statics.deflections((loading.unit_load_N(number), still) for number in range(count))
    with progress(f"Solving {count} unit loads") as done:
        for number in range(count):
            with about(f"unit load {number + 1}"):
                deflections.append(next(answers))
            done((number + 1) / count)
    if (prescribed := system.case.constraints.displacement_m).any():
        deflections += statics.deflections([(still, prescribed)])
        coefficients = np.column_stack([coefficients, np.ones(len(coefficients))])
    return Response(
        loading,
        loading.time_s,
        deflections,
        read_only(coefficients),
        Imbalance.of(loading),
        margin,
        length,
        statics.solver,
        _stabiliser(statics, system, deflection),
    )


def with_model_warnings(response: Warned, more: Sequence[ResultWarning] = ()) -> Warned:
    """The same response, with `more` warnings and those about its model and its peak."""
    loading = response.loading
    found = [*response.warnings, *more, *model_warnings.before_solving(loading.system)]
    found += [warning for part in loading.unit_loads.values() for warning in part.warnings]
    if response.imbalance is not None:
        found += response.imbalance.warnings(loading.system.mass.rigid.mass_kg)
    peak = response.judged_at(int(response.von_mises_MPa.argmax()))
    found += model_warnings.after_solving(peak)
    error = response.stabiliser.linear_error(peak, 1.0) or 0.0
    if error > _NOTABLE_ERROR and all(each.code != "large-deformation" for each in found):
        message = (
            f"The response is linear, but at {peak.name} large deflection would change the "
            f"deflection or the stress by {'over ' * (error > 1)}{min(error, 1):.0%}. That is "
            "solved only for slow loads on a body with supports, so quote this error too."
        )
        found.append(warn("large-deformation", message))
    warned = replace(response, warnings=tuple(dict.fromkeys(found)))
    # What has been worked out is costly, and no less true.
    vars(warned).update({**vars(response), **vars(warned)})
    return warned
