"""The load at which a case first fails, where stress is not proportional to load or it buckles."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from fossilfea.fem.strength.along_corners import bracketed, failing_at
from fossilfea.fem.strength.check import utilisation_near
from fossilfea.fem.strength.spot import TOLERANCE
from fossilfea.fem.strength.state import Stressed
from fossilfea.fem.strength.verdict import Failure, Verdict

State = TypeVar("State", covariant=True)
Judged = TypeVar("Judged", bound=Stressed)

# A state any nearer to buckling takes many steps to reach, and says no more.
NEARLY = 0.98
_CLOSE, _CLOSE_BY_SLOPE, _CLOSE_BY_SECANT, _MOST_STATES = 0.01, 0.02, 0.05, 10


class Mode(Protocol):
    @property
    def load_factor(self) -> float: ...
    @property
    def at_mm(self) -> tuple[float, ...]: ...
    @property
    def material(self) -> str: ...
    @property
    def stress_MPa(self) -> float: ...
    @property
    def uncertainty_percent(self) -> float: ...


class Path(Protocol[State]):
    @property
    def has_corners(self) -> bool: ...
    @property
    def buckling(self) -> Mode | None: ...
    def is_proportional(self, load_factor: float) -> bool: ...
    def towards(self, load_factor: float) -> tuple[float, State] | None: ...


def along_path(
    verdict: Verdict, case: Judged, path: Path[Judged], judge: Callable[[Judged], Verdict]
) -> Verdict:
    """`verdict` is that of the `case` itself, and `judge` gives that of any other state."""
    is_linear = getattr(case, "deflection", "small") == "small"
    if (failure := verdict.failure) is not None:
        guess = min(failure.load_factor, _top(path))
        if path.has_corners and not path.is_proportional(guess):
            verdict = bracketed(verdict, _top(path), path.towards, judge)
        elif not (is_linear and path.is_proportional(guess)):
            verdict = _searched(verdict, *_foreseen(case, is_linear, failure, path), path, judge)
    elif not path.has_corners and _top(path) < np.inf and not path.is_proportional(_top(path)):
        path.towards(_top(path))  # it may snap through sooner
    if (buckling := path.buckling) is None:
        return verdict
    failure = verdict.failure
    if failure is None or buckling.load_factor < failure.load_factor:
        failure = Failure(
            buckling.load_factor,
            "buckling",
            buckling.material,
            buckling.at_mm,
            buckling.stress_MPa,
            failure.length_mm if failure else 0.0,
            buckling.uncertainty_percent < 100 * TOLERANCE,
            buckling.uncertainty_percent,
        )
    return replace(verdict, failure=failure, buckling_factor=buckling.load_factor)


def _top(path: Path[State]) -> float:
    return np.inf if path.buckling is None else NEARLY * path.buckling.load_factor


class _Secant:
    """The secant method in logarithms, with loads measured as in Southwell's plot.

    That measure grows without limit at buckling, just as the bending of a leaning column does.
    """

    def __init__(self, top: float, slope: float | None = None) -> None:
        self._softening, self.slope = NEARLY / top, slope
        self._tried: list[tuple[float, float]] = []

    def root(self, factor: float, spare: float) -> float:
        """After one more try: where the logarithm of the spare strength is zero."""
        at = np.log(factor / (1 - self._softening * factor))
        if others := [each for each in self._tried if each[1] * spare < 0] or self._tried:
            other_at, other_spare = min(others, key=lambda each: abs(each[0] - at))
            self.slope = max((other_spare - spare) / (at - other_at), 0.3) if at != other_at else 1
        self._tried.append((at, spare))
        measure = np.exp(at + spare / (self.slope or 1))
        return float(measure / (1 + self._softening * measure))


def _foreseen(
    case: Judged, is_linear: bool, failure: Failure, path: Path[Judged]
) -> tuple[float, float | None]:
    """The load factor, and the secant's slope, if the same place fails and grows as the mesh says.

    A state costs far less to reach than to judge, so this leaves one to judge as a rule.
    """
    secant, guess = _Secant(_top(path)), min(failure.load_factor, _top(path))
    if not (limit := failure.load_factor * utilisation_near(case, failure)):
        return guess, None
    if not is_linear and _top(path) > 1:
        guess = min(secant.root(1.0, np.log(failure.load_factor)), _top(path))
    for _ in range(_MOST_STATES):
        if (found := path.towards(guess)) is None or not (
            used := utilisation_near(found[1], failure)
        ):
            break
        spare, is_last = np.log(limit / used), found[0] < guess
        if is_linear and found[0] == failure.load_factor and abs(spare) < _CLOSE_BY_SLOPE:
            # Stress has kept in proportion so far, which gives its slope without a second state.
            return guess, 1 - NEARLY * guess / _top(path)
        root = secant.root(found[0], spare)
        if abs(root / found[0] - 1) < (0.75 * _CLOSE_BY_SLOPE if secant.slope else _CLOSE / 2):
            return guess, secant.slope
        if used < limit and (is_last or guess >= _top(path)):
            break
        guess = min(root, _top(path))
    return guess, None


def _searched(
    own: Verdict,
    guess: float,
    slope: float | None,
    path: Path[Judged],
    judge: Callable[[Judged], Verdict],
) -> Verdict:
    secant, close = _Secant(_top(path), slope), _CLOSE_BY_SLOPE if slope else _CLOSE
    for _ in range(_MOST_STATES):
        if (found := path.towards(guess)) is None:
            assert own.failure is not None
            return replace(
                own, failure=replace(own.failure, settled=False, uncertainty_percent=100.0)
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the case's own verdict has given them
            factor, verdict = found[0], judge(found[1])
        assert verdict.failure is not None
        root = secant.root(factor, spare := np.log(verdict.failure.load_factor))
        is_last = spare > 0 and (factor < guess or factor >= _top(path))
        if is_last:  # it is unbroken where the path ends
            root = factor * verdict.failure.load_factor
        if is_last or (abs(root / factor - 1) < close and abs(spare) < 10 * _CLOSE):
            break
        guess, close = min(root, _top(path)), _CLOSE_BY_SECANT
    return failing_at(own, verdict, root, 100.0 if is_last and factor < guess else None)
