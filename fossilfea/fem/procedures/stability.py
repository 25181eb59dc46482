"""What a linear answer leaves out: whether a case buckles, and whether it deflects too far."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.base.runtime.blas import one_blas_thread
from fossilfea.fem.procedures.buckling import driving_stress_Pa, lowest_buckling
from fossilfea.fem.procedures.large_deflection import LoadPath
from fossilfea.fem.procedures.nonlinearity import Nonlinearity
from fossilfea.fem.procedures.prestress import Prestress
from fossilfea.fem.results.buckling import Buckling
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.strength.along_path import NEARLY
from fossilfea.fem.system.backends import assembled_backend
from fossilfea.fem.system.system import LoadCase, System
from fossilfea.linalg.conjugate_gradients import Convergence

Deflection = Literal["auto", "small", "large"]
DEFLECTIONS: tuple[str, ...] = get_args(Deflection)

# Under the 5% that is promised, because it is held against an estimate.
NOTABLE = 0.04
# Such strains are a slip in the units, and no elastic path leads to them.
_ABSURD_STRAIN, _MUCH_OF_VOLUME = 0.5, 0.1


class CaseStability:
    """A case's buckling and its path under growing loads. Each is worked out once, if at all."""

    has_corners = False

    def __init__(
        self,
        system: System,
        case: LoadCase,
        linear_m: Floats,
        solver: str,
        deflection: Deflection,
        convergence: Convergence | None = None,
    ) -> None:
        self._system, self._case, self._solver = system, case, solver
        self.linear_m, self.asked, self._convergence = linear_m, deflection, convergence
        self._linear: tuple[Buckling | None, Nonlinearity | None] | None = None

    @property
    def at_rest(self) -> tuple[System, LoadCase]:
        """The equations to which `linear_m` is the answer."""
        return self._system, self._case

    @one_blas_thread()
    def examine(self, prestress: Prestress) -> None:
        """While the solver is at hand."""
        buckling, softening = lowest_buckling(prestress)
        nonlinearity = Nonlinearity.of(prestress, softening) if self.asked == "auto" else None
        self._linear = buckling, nonlinearity

    @property
    def buckling(self) -> Buckling | None:
        """By linear theory, unless the path has been found to lose its stability sooner."""
        linear = self._examined[0]
        if "_path" not in vars(self) or self._path.end is None or (ended := self._ending) is None:
            return linear
        return ended if linear is None or ended.load_factor < linear.load_factor else linear

    def is_proportional(self, load_factor: float) -> bool:
        """Whether the linear answer is to be taken at this multiple of the loads."""
        if self.asked != "auto":
            return self.asked == "small"
        nonlinearity = self._examined[1]
        assert nonlinearity is not None
        return nonlinearity.change(load_factor) <= NOTABLE

    def towards(self, load_factor: float) -> tuple[float, CaseResult] | None:
        """The state in large deflection there, or else the last one on the way, with its factor."""
        if (state := self._path.at(load_factor)) is None and (end := self._path.end) is not None:
            load_factor = end.load_factor
            state = self._path.at(load_factor) if load_factor else None
        return None if state is None else (load_factor, state)

    def answer(self, linear: CaseResult) -> CaseResult:
        """Past buckling, only a stated wish for large deflection is followed."""
        large = None
        if self.asked != "small":
            buckling = self._examined[0]
            buckles = self.asked == "auto" and buckling is not None and buckling.load_factor <= 1
            factor = NEARLY * buckling.load_factor if buckling and buckles else 1.0
            if not self.is_proportional(factor):
                state = None if _is_absurd(linear, factor) else self._path.at(factor, exactly=True)
                large = None if buckles else state
        return replace(large or linear, stability=self)

    @property
    def _examined(self) -> tuple[Buckling | None, Nonlinearity | None]:
        if self._linear is None:
            backend, case = assembled_backend(self._system, self._solver), self._case
            solver = backend.solver(case.constraints, case.terms.values())
            held = self._system, case, self.linear_m, backend, solver
            self.examine(Prestress(*held, convergence=self._convergence))
        assert self._linear is not None
        return self._linear

    @cached_property
    def _path(self) -> LoadPath:
        linear = self._examined[0]
        factor = np.inf if linear is None else linear.load_factor
        return LoadPath(self._system, self._case, self.linear_m, factor)

    @cached_property
    def _ending(self) -> Buckling | None:
        """None if the path ended for another reason, such as a soft part that was crushed."""
        end = self._path.end
        assert end is not None
        if not self._path.is_unstable:
            return None
        stress_Pa = driving_stress_Pa(self._path.system, end.displacement_m, end.softest)
        if stress_Pa is None:
            return None
        factor = float(end.load_factor)
        return Buckling.of(self._system, factor, end.softest, stress_Pa / factor)


def _is_absurd(linear: CaseResult, load_factor: float) -> bool:
    volumes = linear.mesh.volumes_m3
    strained = load_factor * np.abs(linear.elements.strain).max(1) > _ABSURD_STRAIN
    return bool(volumes[strained].sum() > _MUCH_OF_VOLUME * volumes.sum())
