"""How results show themselves in a notebook: their summary, and the viewer."""

from __future__ import annotations

from fossilfea.fem.results.dynamic.modes import Modes
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.solution import Solution
from fossilfea.report.viewer.content import case_states, mode_states, time_states, viewer_content
from fossilfea.report.viewer.embedding import notebook_html


def result_html(result: Solution | Response | Modes) -> str:
    if isinstance(result, Modes):
        states = mode_states(result)
    else:
        moving = isinstance(result, Response) and len(result.time_s) > 1
        states = time_states(result) if isinstance(result, Response) and moving else []
        listed = {case["name"]: case for case in result.summary()["cases"]}
        for name, case in result.cases.items():
            states += case_states(case, listed.get(name, {"failure": None}))
    return notebook_html(repr(result), viewer_content(result.system, states))
