"""The whole study of a tail whip."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial

from fossilfea.base import units
from fossilfea.base.errors import InputError, ResultWarning, warn_all
from fossilfea.base.runtime.progress import progress
from fossilfea.base.units import Quantity
from fossilfea.materials.soft_tissue import SOFT_TISSUES, SoftTissue, as_tissue
from fossilfea.tail_whip import published
from fossilfea.tail_whip.model import TailWhip
from fossilfea.tail_whip.result import WhipResult
from fossilfea.tail_whip.supersonic import blow, supersonic
from fossilfea.tail_whip.survival import Survival, search_alternatives, search_survival
from fossilfea.tail_whip.swing import (
    Swing,
    measure,
    on_threads,
    past_its_peak,
    run_motion,
    surely_tears,
)
from fossilfea.tail_whip.variations import Variation, compare_effects, vary_assumptions

_PAST = "joints-past-limit"
_SKIPPED = ResultWarning(
    "comparisons-skipped",
    "The effects, the sensitivity and the fastest swing were not run. This swing did not settle, "
    "so there is nothing to compare them with, and each would take as long. Make it settle first.",
)


def analyse_whip(
    whip: TailWhip | None = None,
    *,
    tissues: Iterable[SoftTissue | str] = tuple(SOFT_TISSUES),
    supersonic_speed: Quantity = published.SPEED_OF_SOUND,
    effects: bool = True,
    sensitivity: bool = True,
    survival: bool = True,
) -> WhipResult:
    """Swing the tail with the paper's joints for its speed, and with each tissue's to judge it.

    Parameters
    ----------
    whip : TailWhip, optional
        The default is `TailWhip()`.
    tissues : iterable of SoftTissue or str
        The tissues to check, or the names of shipped ones.
    supersonic_speed : speed
        The speed at which the paper's check is made.
    effects : bool
        Switch parts of the model on and off, in about 4 more swings.
    sensitivity : bool
        Vary the assumed values: in 10 more swings for the speed, and with `survival`, in about 80
        quick ones for each tissue.
    survival : bool
        Find the fastest swing that each tissue survives, in about 7 more swings each.

    Returns
    -------
    WhipResult
        The further swings are left out if the first does not settle.

    Notes
    -----
    The stress that is judged is that at the outside of the ring when it bears the joint's whole
    moment, plus the tension over its area. Driven joints are judged by the moment that they pass
    on. Stress is not proportional to the drive, so a safety factor is no multiple of it. The
    fastest swing is found by raising the amplitude in twelve steps, and then narrowing the first
    failure to 2%.
    """
    if not isinstance(whip, TailWhip | None):
        raise InputError("analyse_whip takes a TailWhip, like TailWhip(tail).")
    whip = TailWhip() if whip is None else whip
    if isinstance(tissues, str) or not isinstance(tissues, Iterable):
        tissues = [tissues]
    chosen = distinct_tissues(tissues)
    speed_m_s = units.positive(supersonic_speed, units.SPEED, "supersonic_speed")

    with progress("Swinging the tail") as advance:
        moved = lru_cache(2)(run_motion)
        swing = past_its_peak(whip, lambda each: measure(each, moved(each)))
        whip, motion = swing.whip, moved(swing.whip)
        warnings = [
            ResultWarning(w.code, "With the paper's stops: " * (w.code == _PAST) + w.message)
            for w in swing.warnings
        ]
        if not swing.settled and (effects or sensitivity or survival):
            effects = sensitivity = survival = False
            warnings.append(_SKIPPED)
        on_threads(swing.jointed_by, chosen)
        advance(0.1)
        switched = compare_effects(whip) if effects else ()
        advance(0.2)
        varied = vary_assumptions(whip) if sensitivity else ()
        advance(0.35)
        searched = chosen if survival else ()
        found = on_threads(partial(search_survival, whip), searched)
        survivals, alternatives = {t.name: s for t, s in zip(searched, found, strict=True)}, {}
        for number, tissue in enumerate(searched if sensitivity else ()):
            advance(0.5 + 0.5 * number / len(searched))
            alternatives[tissue.name] = search_alternatives(whip, tissue, survivals[tissue.name])
    warnings += _about_tissues(swing, chosen)
    warnings += _doubtful((*switched, *varied), survivals)
    return WhipResult(
        swing=swing,
        motion=motion,
        tissues=chosen,
        supersonic=supersonic(whip.tail, chosen, speed_m_s),
        blows=(blow(whip.tail, published.BLOW_SPEED_M_S), blow(whip.tail, swing.peak_speed_m_s)),
        effects=switched,
        sensitivity=varied,
        survival=survivals,
        alternatives=alternatives,
        warnings=(*whip.tail.warnings, *warn_all(warnings)),
    )


def distinct_tissues(tissues: Iterable[SoftTissue | str]) -> tuple[SoftTissue, ...]:
    chosen = tuple(map(as_tissue, tissues))
    if not chosen or len({tissue.name for tissue in chosen}) < len(chosen):
        raise InputError("Give one tissue or more, each with a name of its own.")
    return chosen


def _about_tissues(swing: Swing, tissues: Iterable[SoftTissue]) -> Iterator[ResultWarning]:
    """One of each kind. What a tail does after it has surely torn needs none."""
    by_code: dict[str, dict[str, str]] = {}
    for tissue in tissues:
        own = swing.jointed_by(tissue)
        for warning in () if surely_tears(own) else own.warnings:
            if warning not in swing.warnings:
                by_code.setdefault(warning.code, {})[tissue.name] = warning.message
    for code, messages in by_code.items():
        (name, message), *others = messages.items()
        more = f" Likewise with {', '.join(other for other, _ in others)}." * bool(others)
        yield ResultWarning(code, f"With joints of {name}: {message}{more}")


def _doubtful(
    variations: Iterable[Variation], survivals: Mapping[str, Survival]
) -> list[ResultWarning]:
    names = [f"{v.changed} {v.to}" for v in variations if not (v.swing and v.swing.reliable)]
    names += [f"the fastest swing for {name}" for name, s in survivals.items() if not s.reliable]
    message = (
        "These comparisons diverged, did not settle as the step was halved, or missed their peak: "
        f"{'; '.join(names)}. Do not rely on them. Allow more halvings, a longer duration or a "
        "shorter interval."
    )
    return [ResultWarning("comparison-unreliable", message)] if names else []
