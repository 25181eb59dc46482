"""The true response to a blow: the static answer, plus how each low mode departs from it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, SolveError, warn
from fossilfea.base.records import Floats, read_only
from fossilfea.base.runtime.memory import require_memory
from fossilfea.base.units import Quantity, show_number, show_percent
from fossilfea.fem.procedures.history import Statics, quasi_static, with_model_warnings
from fossilfea.fem.procedures.instant_stability import InstantStability
from fossilfea.fem.procedures.modal_motion import ModalMotion, interpolated
from fossilfea.fem.procedures.modes import free_vibration
from fossilfea.fem.procedures.quasi_static_check import DAMPING, too_quick
from fossilfea.fem.procedures.stability import Deflection as Asked
from fossilfea.fem.procedures.truncation_error import StaticPart
from fossilfea.fem.results.dynamic.modes import Modes
from fossilfea.fem.results.dynamic.response import Deflection, Response
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.system.backends import Backend
from fossilfea.fem.system.loading import Loading
from fossilfea.fem.system.system import System
from fossilfea.linalg.conjugate_gradients import Convergence
from fossilfea.linalg.eigenvalues import TOLERANCE, lowest_modes

ENOUGH_PERCENT = 5.0
"""Modes are added until those left out could change the response by no more than this."""
USUAL_MODES = 12
"""What an estimate of the cost allows for, where no count is given."""

_COUNTS = (6, 12, 24, 48)
_SHAPE_ERROR, _FINEST_TOLERANCE = 2e-3, 1e-8
_BYTES_FOR_EACH_NODE_AND_MODE = 8 * (9 + 6) + 100


def solve_over_time(
    system: System,
    solver: str,
    margin: Quantity | None,
    length: Quantity | None,
    deflection: Asked,
    transient: bool,
) -> Response:
    """`system` is a moving one. Loads that are too quick for statics get a `Transient`."""
    loading, statics = Loading.of(system), Statics(system, solver)
    static = quasi_static(loading, statics, margin, length, deflection)
    is_quick, warnings = too_quick(static, statics.backend)
    if is_quick and transient:
        return _with_vibration(static, statics, DAMPING, None, None)
    if is_quick:
        message = (
            "Vibration was left out, but the loads change fast enough for it to matter. "
            "The true stress may be higher or lower: solve them as a transient."
        )
        warnings = (warn("blow-too-short", message),)
    return with_model_warnings(static, warnings)


def solve_transient(
    system: System,
    *,
    damping_ratio: float = DAMPING,
    modes: int | None = None,
    until: Quantity | None = None,
    margin: Quantity | None = None,
    length: Quantity | None = None,
) -> Transient:
    """`system` is a moving one."""
    loading = Loading.of(system)
    damping_ratio, modes, end_s = checked_settings(loading, damping_ratio, modes, until)
    statics = Statics(system)
    static = quasi_static(loading, statics, margin, length)
    return _with_vibration(static, statics, damping_ratio, modes, end_s)


def _with_vibration(
    static: Response, statics: Statics, damping_ratio: float, modes: int | None, end_s: float | None
) -> Transient:
    loading, system = static.loading, static.loading.unloaded
    whole, problem = StaticPart.of(static), free_vibration(system, statics.backend)
    counts = [modes] if modes else sorted({min(count, problem.freedoms) for count in _COUNTS})
    known, tolerance = None, TOLERANCE
    for count in counts:
        needed = _BYTES_FOR_EACH_NODE_AND_MODE * count * system.mesh.node_count
        require_memory(needed, f"Keeping {count} modes", "Set fewer modes, or raise element_size.")
        pairs = lowest_modes(problem, count, known, tolerance)
        motion = ModalMotion(static, whole, Modes.of(system, pairs), damping_ratio, end_s)
        if motion.leverage @ pairs.residuals > _SHAPE_ERROR:
            finer = max(_SHAPE_ERROR / float(motion.leverage.sum()), _FINEST_TOLERANCE)
            with suppress(SolveError):  # what is then left over gets a warning
                pairs, tolerance = lowest_modes(problem, count, pairs.shapes, finer), finer
            motion = ModalMotion(static, whole, Modes.of(system, pairs), damping_ratio, end_s)
        found, known = motion.modes, pairs.shapes
        if (truncation := motion.truncation_percent * (count < problem.freedoms)) <= ENOUGH_PERCENT:
            break
    time_s = motion.time_s[motion.time_s <= motion.end_s]
    slow = interpolated(time_s, static.time_s, static.coefficients)
    assert isinstance(static.stabiliser, InstantStability)
    response = Transient(
        loading,
        read_only(time_s),
        [*static.deflections, *_deflections(found, statics.backend)],
        read_only(np.hstack([slow, motion.modal_response.at(time_s)])),
        static.imbalance,
        static.margin,
        static.length,
        static.solver,
        replace(static.stabiliser, deflection="small"),
        static.warnings,
        modes=found,
        damping_ratio=damping_ratio,
        truncation_percent=truncation,
        quasi_static=static,
    )
    warnings = _warnings(response, motion, float(motion.leverage @ pairs.residuals))
    return with_model_warnings(response, [warn(code, message) for code, message in warnings])


def checked_damping(damping_ratio: float) -> float:
    if not 0 <= (damping_ratio := units.number(damping_ratio, "damping_ratio")) < 1:
        raise InputError(
            f"damping_ratio is a share of critical damping, from 0 to below 1, "
            f"not {damping_ratio:g}. "
            "Write 0.02 for 2%."
        )
    return damping_ratio


def checked_settings(
    loading: Loading, damping_ratio: float, modes: int | None, until: Quantity | None
) -> tuple[float, int | None, float | None]:
    loading.unloaded.properties.require_density()
    damping_ratio = checked_damping(damping_ratio)
    end_s = None if until is None else units.scalar(until, units.TIME, "until")
    if end_s is not None:
        start_s, last_s = map(float, loading.time_s[[0, -1]])
        if end_s < last_s - 1e-9 * (last_s - start_s):
            raise InputError(
                f"until is {end_s:g} s, but the loads run to {last_s:g} s. Give a later time, "
                "or leave it out."
            )
        end_s = max(end_s, last_s)
    return damping_ratio, None if modes is None else units.whole(modes, "modes", 1), end_s


def _deflections(modes: Modes, backend: Backend) -> Iterator[Deflection]:
    for shape, frequency_Hz in zip(modes.vectors, modes.frequency_Hz, strict=True):
        yield vibrating(modes.system, backend, shape, (2 * np.pi * frequency_Hz) ** 2 * shape)


def vibrating(system: System, backend: Backend, shape: Floats, slowing: Floats) -> Deflection:
    """A shape that its own inertia holds, as it is `slowing` by ω² times itself."""
    # Where the body is loose, K u stands for ω² M u, so that forces balance to rounding.
    internal, exact = backend.forces(shape), system.mass_times(slowing)
    error = system.linkage.gathered(system.case.with_supports_N(internal - exact, shape))
    error = system.case.constraints.freed(error)
    return Deflection(shape, internal, exact + error, Convergence(0, 0.0, 0.0))


def _warnings(
    response: Transient, motion: ModalMotion, shape_error: float
) -> Iterator[tuple[str, str]]:
    frequencies = response.modes.frequency_Hz
    if response.truncation_percent > ENOUGH_PERCENT:
        yield (
            "too-few-modes",
            f"The {len(frequencies)} modes reach {show_number(frequencies[-1])} Hz, which is not "
            f"enough for loads this sudden: those left out could change the response by "
            f"{show_percent(response.truncation_percent)}. Set modes to {2 * len(frequencies)} "
            "and compare, "
            "or give the load the time that it really takes to rise.",
        )
    if shape_error > 5 * _SHAPE_ERROR:
        yield (
            "supports-too-soft",
            "The blow is over long before the specimen could follow it, so the response is a small "
            f"difference of large terms, and may be {shape_error:.0%} out. If its supports are "
            "that soft, remove them and let it be free.",
        )
    if motion.thinning > 2:
        yield (
            "too-few-instants",
            f"The specimen vibrates for more cycles than {len(response.time_s):,} instants can "
            "follow, so a peak may fall between them. Shorten the loads or until, or add damping.",
        )
    if motion.later_peak_s is not None:
        yield (
            "ends-before-peak",
            f"The response ends at {motion.end_s:.4g} s, but the specimen is more strained later, "
            f"at {motion.later_peak_s:.4g} s. Raise until, or leave it out.",
        )
