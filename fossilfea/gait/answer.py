"""Whether the animal runs, over the range of what is not known about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import mean
from typing import Any

from fossilfea.base.errors import ResultWarning, SolveError, warn
from fossilfea.base.runtime.progress import progress
from fossilfea.gait.animal.cases import SAFE_MPA
from fossilfea.gait.curve import accepted
from fossilfea.gait.planning.controls import Controls
from fossilfea.gait.tracking.body import body_of
from fossilfea.report.page.answer import answer
from fossilfea.report.page.phrases import listed

Row = Mapping[str, Any]

# A search is not exact enough to tell apart two effects that are closer than this.
_TIED = 0.85


def replay_range(controls: Controls) -> tuple[dict[str, Any] | None, list[ResultWarning]]:
    """The fastest gait of each case at a safety factor of two, and the inputs by their effect."""
    if not controls.cases:
        return None, []
    if not all(case.attempts for _, case in controls.cases):
        message = "The controls lack some [[uncertain]] cases, so no range is given. Search again."
        return None, [warn("limit-not-searched", message)]
    rows: list[Row] = []
    with progress("Replaying the range") as advance:
        for number, (names, case) in enumerate(controls.cases, 1):
            rows.append({"case": names, "gait": _fastest(case)})
            advance(number / len(controls.cases))
    effects = [{"name": name, "effect_m_s": _effect(rows, name)} for name in rows[0]["case"]]
    effects.sort(key=lambda each: -(each["effect_m_s"] or 0))
    return {"stress_limit_MPa": SAFE_MPA, "cases": rows, "ranking": effects}, []


def _fastest(case: Controls) -> dict[str, Any] | None:
    for attempt in case.within(SAFE_MPA):
        assert attempt.plan
        with suppress(SolveError):
            checked = accepted(body_of(case.animal), attempt.plan)
            if max(checked.highest_stress_MPa.values()) <= SAFE_MPA:
                return {**checked.gait.summary(), "calmed": attempt.calmed or attempt.is_walk}
    return None


def _effect(rows: Sequence[Row], name: str) -> float | None:
    """How far this input alone moves the speed, as a mean over the cases of the others."""
    groups = defaultdict(list)
    for row in (row for row in rows if row["gait"]):
        others = tuple(case for other, case in row["case"].items() if other != name)
        groups[others].append(row["gait"]["speed_m_s"])
    spreads = [max(speeds) - min(speeds) for speeds in groups.values() if len(speeds) > 1]
    return mean(spreads) if spreads else None


def runs(gait: Row | None) -> bool:
    return bool(gait and gait["duty_factor"] < 0.5)


def gait_answer(summary: Row, limits_MPa: Sequence[float]) -> dict[str, Any]:
    """The report's first sentence, at whichever limit is nearest a safety factor of two."""
    limit, name = min(limits_MPa, key=lambda one: abs(one - SAFE_MPA)), summary["animal"]["name"]
    gait = next((g for g in summary["gaits"] if g["stress_limit_MPa"] == limit), None)
    figures = {
        "stress_limit_MPa": limit,
        "runs": runs(gait),
        "speed_m_s": gait and gait["speed_m_s"],
    }
    if gait and not gait["plausible"]:
        head = f"These controls do not say whether {name} runs"
        detail = f"no animal could move as their gait of {gait['speed_m_s']:.2g} m/s does"
        return answer(head, f"{detail}, so search again", None) | figures | {"runs": None}
    head = f"{name} runs" if runs(gait) else f"No run was found for {name}"
    parts = [
        f"its fastest gait found is {gait['speed_m_s']:.1f} m/s, at a duty factor of "
        f"{gait['duty_factor']:.2f} and a Froude number of {gait['froude']:.2g}"
        if gait
        else "no gait at all was found"
    ]
    if spread := summary["range"]:
        gaits = [row["gait"] for row in spread["cases"]]
        parts.append(
            f"it runs in {sum(map(runs, gaits))} of the {len(gaits)} cases that span "
            f"{listed(list(spread['cases'][0]['case']))}"
            + _speeds([each["speed_m_s"] for each in gaits if each], len(gaits))
            + _what_matters(spread["ranking"])
        )
    if any(each["stress_limit_MPa"] == limit == SAFE_MPA for each in summary["published"]):
        stance = "unlike" if runs(gait) else "like"
        parts.append(
            f"this is {stance} Sellers et al. (2017), who found a walk at a Froude number of 1"
        )
    return answer(f"{head} {_within(limit)}", "; ".join(parts), None) | figures


def answer_across(answers: Mapping[str, Row]) -> dict[str, Any] | None:
    """One sentence for the runs of an expanded study, if they were judged at one limit."""
    limits = {each["stress_limit_MPa"] for each in answers.values()}
    if len(limits) != 1:
        return None
    found = [each["speed_m_s"] for each in answers.values() if each["runs"] is not None]
    count = sum(bool(each["runs"]) for each in answers.values())
    head = f"Of the {len(answers)} models, {count} can run {_within(limits.pop())}"
    detail = f"each was taken at its fastest gait{_speeds([*filter(None, found)], len(answers))}"
    return answer(head, detail, None)


def _what_matters(ranking: Sequence[Row]) -> str:
    # An input has no measured effect if it decides whether there is any gait at all.
    if not (most := ranking[0]["effect_m_s"]) or any(e["effect_m_s"] is None for e in ranking):
        return ""
    names = [each["name"] for each in ranking if each["effect_m_s"] > _TIED * most]
    return f", and {listed(names)} {'matter' if len(names) > 1 else 'matters'} most"


def _within(limit_MPa: float) -> str:
    if limit_MPa == SAFE_MPA:
        return f"at a safety factor of two ({SAFE_MPA:g} MPa)"
    return f"within {limit_MPa:g} MPa"


def _speeds(found_m_s: Sequence[float], count: int) -> str:
    span = (
        f", with top speeds of {min(found_m_s):.1f} to {max(found_m_s):.1f} m/s"
        if found_m_s
        else ""
    )
    return span + f" ({count - len(found_m_s)} with no gait)" * (len(found_m_s) < count)
