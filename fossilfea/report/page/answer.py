"""The sentence that answers "would it break?", which opens a report and the terminal's output.

A kind of study puts what these functions return under "answer" in its summary.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from fossilfea.base.units import show_number, significant
from fossilfea.report.page.phrases import Summary, listed, show_point

# A load under this share of the largest does not count towards "the load".
_SLIGHT = 0.01
_ALIGNED = 0.95
_TOO_CLOSE, _AS_SCANNED = "It is too close to call", " as far as the scan shows"
_CLOSE_OF_LENGTH = 0.015
_BUCKLING_BASIS = "rests on a flawless shape and its modulus, not on a strength"


def solid_answer(
    summary: Summary, cases: Sequence[Summary] | None = None, *, load: str = "", when: str = ""
) -> dict[str, Any]:
    """The answer for a solid's summary, from the weakest of its cases, or of `cases`.

    `load` replaces the words for the load at failure (see `at_load`), and `when` names an instant.
    """
    cases = summary["cases"] if cases is None else cases
    if (case := weakest_case(cases)) is None:
        return _unjudged(summary, cases)
    failure, factors = case["failure"], [_factor(each) for each in cases]
    head = holds(factors, "load cases", failure["uncertainty_percent"], if_sharp(failure))
    place = f"{_position(failure, case, summary)}{when and f', {when}'}"
    load = load or at_load(failure["load_factor"], case)
    which = f"in '{case['name']}', " * (len(cases) > 1)
    if failure["mode"] == "buckling":
        detail = f"{which}it buckles {load}, moving most {place}; {_certainty(failure)}"
        detail += f", and {_BUCKLING_BASIS}"
        if min(factors) > 1 and not any(m["criterion"] for m in summary["materials"]):
            head = "There is no verdict on its strength"
    else:
        source = next(m for m in summary["materials"] if m["name"] == failure["material"])
        within = f"in the material '{source['name']}' " * (len(summary["materials"]) > 1)
        bodies = {n: b["safety_factor"] or math.inf for n, b in case.get("bodies", {}).items()}
        if (
            len(bodies) > 1
            and not failure.get("joint")
            and min(bodies.values()) < 1.01 * failure["load_factor"]
        ):
            within = f"in the body '{min(bodies, key=bodies.__getitem__)}', {within}"
        detail = (
            f"{which}it first fails {load}, in {failure['mode']}, {within}"
            f"{place}; {_certainty(failure)}, and {assuming(source['strength_source'])}"
            f"{_blurred(failure)}"
        )
    return answer(
        head, detail + _unsettled(summary) + _left_out(summary, case), failure["load_factor"]
    )


def answer(head: str, detail: str, safety_factor: float | None) -> dict[str, Any]:
    """`head` holds no colon, so that an answer for several runs can quote `detail`."""
    return {"sentence": f"{head}: {detail}.", "safety_factor": safety_factor}


def head_and_detail(found: Summary) -> tuple[str, str]:
    """What `answer` was given."""
    head, _, detail = found["sentence"].removesuffix(".").partition(": ")
    return head, detail


def across_runs(answers: Mapping[str, Summary]) -> dict[str, Any] | None:
    """One answer from each run's own, which are given by their labels."""
    factors = {label: each["safety_factor"] or math.inf for label, each in answers.items()}
    if len(answers) < 2 or not (known := [f for f in factors.values() if f < math.inf]):
        return next(map(dict, answers.values()), None) if len(answers) == 1 else None
    weakest = min(factors, key=factors.__getitem__)
    span = " to ".join(dict.fromkeys(show_number(f, 3) for f in (min(known), max(known))))
    head = holds(known, "runs" if len(known) == len(answers) else "runs that have a verdict")
    own, detail = head_and_detail(answers[weakest])
    head = own if own == _TOO_CLOSE else head + _AS_SCANNED * own.endswith(_AS_SCANNED)
    head += f", with safety factors of {span}"
    return answer(head, f"in the weakest, “{weakest}”, {detail}", factors[weakest]) | {
        "run": weakest
    }


def if_sharp(failure: Summary) -> float:
    """The share of its load factor that would be left, if a notch that the scan blurs is sharp."""
    return 1 - float(failure.get("blur_percent") or 0) / 100


def holds(
    factors: Sequence[float],
    plural: str,
    uncertainty_percent: float | None = None,
    least_share: float = 1.0,
) -> str:
    """The opening words, for the safety factors of one or of several cases, runs or bones.

    The lowest of them might truly be only `least_share` of itself.
    """
    failing, least = sum(factor < 1 for factor in factors), min(factors)
    if max(least, 1 / least) < 1 + (uncertainty_percent or 0) / 100:
        return _TOO_CLOSE
    doubt = _AS_SCANNED * (least_share * least < 1 <= least)
    if len(factors) == 1:
        return "It does not hold" if failing else f"It holds{doubt}"
    every = f"both {plural}" if len(factors) == 2 else f"all {len(factors):,} {plural}"
    if 0 < failing < len(factors):
        return f"It fails in {failing:,} of {len(factors):,} {plural}"
    return f"It {'fails' if failing else 'holds'} in {every}{doubt}"


def assuming(source: str | None) -> str:
    """Whose strength, from the first clause of its source."""
    whose = (source or "").partition(";")[0].strip().removesuffix(".")
    worded = whose.startswith(("published", "derived", "given", "changed", "conventional", "assum"))
    return f"rests on a strength {whose if worded else f'from “{whose}”' if whose else 'as given'}"


def weakest_case(cases: Iterable[Summary]) -> Summary | None:
    return min((case for case in cases if _factor(case) < math.inf), key=_factor, default=None)


def most_stressed(cases: Iterable[Summary]) -> Summary:
    return max(cases, key=lambda case: case["von_mises_MPa"]["max"])


def times(factor: float, what: str, size_N: float | None = None) -> str:
    """Like "at a load of 550 N (0.49 times the 1,127 N modelled)", or "at 0.49 times the load"."""
    multiple = f"{show_number(factor, 3)} times the"
    if not size_N:
        return f"at {multiple} {what}"
    return (
        f"at a {what} of {_newtons(factor * size_N)} ({multiple} {show_number(size_N)} N modelled)"
    )


def at_load(factor: float, case: Summary) -> str:
    """The load at which a case fails, as a force that its reader would quote, and as a factor."""
    if bite := case["bite"]:
        return times(factor, "bite force", bite["force_N"])
    largest = max((load["size_N"] for load in case["loads"]), default=0)
    loads = [load for load in case["loads"] if load["size_N"] > _SLIGHT * largest]
    if moved := [each for each in case["supports"] if each["type"] == "displacement"]:
        what = "loads and the displacement" if loads else "prescribed displacement"
        force_N = factor * math.hypot(*moved[0]["reaction_N"])
        return f"{times(factor, what)}, when '{moved[0]['name']}' bears {_newtons(force_N)}"
    sizes = [math.hypot(*load["force_N"]) for load in loads]
    total_N = math.hypot(*map(sum, zip(*(load["force_N"] for load in loads), strict=True)))
    if max(sizes, default=0) <= _SLIGHT * largest:  # a couple, or a pressure from all sides
        return times(factor, "load")
    if all(load["type"] == "gravity" for load in loads):
        return f"at {show_number(factor, 3)} times its own weight ({_newtons(factor * total_N)})"
    if total_N >= _ALIGNED * sum(sizes):
        return times(factor, "load" if len(loads) == 1 else "total load", total_N)
    name = loads[sizes.index(max(sizes))]["name"]
    return f"{times(factor, 'loads')}, when '{name}' is {_newtons(factor * max(sizes))}"


def _factor(case: Summary) -> float:
    return float((case["failure"] and case["failure"]["load_factor"]) or math.inf)


def _newtons(force_N: float) -> str:
    return f"{show_number(significant(force_N), 3)} N"


def _position(failure: Summary, case: Summary, summary: Summary) -> str:
    length_mm = max(summary["mesh"]["size_mm"])
    distances = [
        (math.dist(failure["at_mm"], point), math.sqrt((area_mm2 or 0) / math.pi), name)
        for name, point, area_mm2 in _named_places(case, summary)
    ]
    position = f"at {show_point(failure['at_mm'], length_mm)}"
    if joint := failure.get("joint"):
        return f"{position}, within the layer of the joint '{joint}' and not in a body"
    if not distances:
        return position
    within = [each for each in distances if each[0] < each[1]]  # a small contact, on a wide base
    distance, radius, name = min(within or [min(distances, key=lambda each: each[0] - each[1])])
    if distance < max(1.3 * radius, _CLOSE_OF_LENGTH * length_mm):
        return f"{position}, by {name}"
    return f"{position}, {show_number(distance, 2)} mm from {name}"


def _named_places(case: Summary, summary: Summary) -> Iterator[tuple[str, Any, float | None]]:
    for support in case["supports"]:
        points = [each["at_mm"] for each in support["points"]] or [support["moment_about_mm"]]
        area_mm2 = (support["area_mm2"] or 0) / len(points)
        if support["type"] != "symmetry":
            yield from ((f"the support '{support['name']}'", p, area_mm2) for p in points)
    for load in case["loads"]:
        if "insertion_mm" in load:
            yield f"the insertion of '{load['name']}'", load["insertion_mm"], load["area_mm2"] / 3
        elif load["centre_mm"] is not None:
            yield f"the load '{load['name']}'", load["centre_mm"], load["area_mm2"]
    for name, joint in case.get("joints", {}).items():
        points = [each["at_mm"] for each in joint.get("points", ())] or [joint["moment_about_mm"]]
        yield from ((f"the joint '{name}'", point, joint["area_mm2"]) for point in points)
    for landmark in summary.get("landmarks", ()):
        yield f"the landmark '{landmark['name']}'", landmark["at_mm"], None


def _certainty(failure: Summary) -> str:
    percent = failure["uncertainty_percent"]
    within = None if percent is None else f"{max(1, math.ceil(percent))}%"
    if failure["settled"]:
        return "the figure has settled" + (f" to within {within}" if within else "")
    why = failure.get("stopped_by")
    return (
        "the figure has not settled"
        + (f", as {why} stopped the refinement" if why else "")
        + (f", so it may be out by {within} or more" if within else "")
    )


def _blurred(failure: Summary) -> str:
    if not (percent := failure.get("blur_percent")):
        return ""
    return (
        "; the scan is too coarse to show how sharp that place is, so a finer one could lower "
        f"the figure by as much as {5 * math.ceil(percent / 5)}%"
    )


def _unsettled(summary: Summary) -> str:
    settling = summary["mesh"].get("settling")
    if not settling or settling["settled"]:
        return ""
    why = "memory" if settling["stopped_by"] == "memory" else "the budget of elements"
    return (
        f"; {why} stopped the mesh's refinement, so its stiffness may be out by "
        f"{math.ceil(settling['energy_error_percent'])}%"
    )


def _left_out(summary: Summary, case: Summary) -> str:
    bare = [m["name"] for m in summary["materials"] if m["criterion"] is None]
    margin_mm = case["verdict"].get("margin_mm")
    notes = [f"{listed(bare)}, with no strength given"] * bool(bare)
    notes += ["the ligaments"] * bool(case.get("ligaments"))
    if margin_mm:
        notes.append(f"all within {show_number(margin_mm, 3)} mm of a support or load")
    return f" (not judged: {'; '.join(notes)})" if notes else ""


def _unjudged(summary: Summary, cases: Sequence[Summary]) -> dict[str, Any]:
    case = most_stressed(cases)
    bare = [m["name"] for m in summary["materials"] if m["criterion"] is None]
    if not bare:
        return answer("It holds", "nothing in it is stressed in a way that has a strength", None)
    at = show_point(case["von_mises_peak_at_mm"], max(summary["mesh"]["size_mm"]))
    detail = (
        f"{listed(bare)} {'has' if len(bare) == 1 else 'have'} no strength to judge by (give one, "
        f'or use = "compact"); the greatest von Mises stress on this mesh is '
        f"{show_number(case['von_mises_MPa']['max'], 3)} MPa, at {at}"
    )
    which = f", in '{case['name']}'" * (len(cases) > 1)
    return answer("There is no verdict", detail + which + _unsettled(summary), None)
