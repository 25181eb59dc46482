"""The answer where the loads stand for a blow of a given energy.

A softer bone meets a smaller force in the same blow, so runs are compared by the energy they store.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from fossilfea.base.units import show_number, significant
from fossilfea.report.page.answer import head_and_detail, holds, if_sharp, solid_answer
from fossilfea.report.page.phrases import Summary


def with_blow(answer: dict[str, Any], summary: Summary) -> dict[str, Any]:
    """A solid's answer, for the case that stores least."""
    cases = [case for case in summary["cases"] if case.get("blow", {}).get("stored_at_failure_J")]
    if not cases:
        return answer
    case = min(cases, key=lambda each: _share(each["blow"]))
    # Energy goes as the square of the load, and so has twice its uncertainty.
    uncertainty = 2 * case["failure"]["uncertainty_percent"]
    shares = [_share(each["blow"]) for each in cases]
    head = holds(shares, "load cases", uncertainty, if_sharp(case["failure"]) ** 2)
    which = f"in '{case['name']}', " * (len(summary["cases"]) > 1)
    blow, detail = case["blow"], head_and_detail(solid_answer(summary, [case]))[1]
    sentence = (
        f"{head} under a blow of {_joules(blow['energy_J'])}: {which}it can store "
        f"{_joules(blow['stored_at_failure_J'])}, since {detail}."
    )
    return answer | {"sentence": sentence, "blow": blow}


def blow_across_runs(answers: Mapping[str, Summary]) -> dict[str, Any] | None:
    """None unless there are several runs, and all have a blow."""
    if len(answers) < 2 or not all("blow" in each for each in answers.values()):
        return None
    shares = {label: _share(each["blow"]) for label, each in answers.items()}
    stored = {label: each["blow"]["stored_at_failure_J"] for label, each in answers.items()}
    energies = {_joules(each["blow"]["energy_J"]) for each in answers.values()}
    blow = f"a blow of {energies.pop()}" if len(energies) == 1 else "its blow"
    (first, *_, last), shown = answers, min(shares, key=shares.__getitem__)
    if len(answers) == 2 and shares[first] < 1:
        shown, saves = last, "saves" if shares[last] >= 1 else "does not save"
        head = f"The change from “{first}” to “{last}” {saves} it from {blow}"
        detail = f"“{first}” can store {_joules(stored[first])}, and “{last}”"
    else:
        head = f"{holds([*shares.values()], 'runs')} under {blow}"
        best = _joules(max(stored.values()))
        detail = f"the best run can store {best}, and the worst, “{shown}”,"
    own = head_and_detail(answers[shown])[1].removeprefix("it ")
    sentence = f"{head}: {detail} {own}."
    return {**answers[shown], "sentence": sentence, "run": shown}


def _share(blow: Summary) -> float:
    return float(blow["stored_at_failure_J"] / blow["energy_J"])


def _joules(energy_J: float) -> str:
    return f"{show_number(significant(energy_J), 3)} J"
