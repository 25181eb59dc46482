"""What the viewer shows of a result: a surface, and its fields in each state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fossilfea.base.records import Floats, Ints
from fossilfea.base.units import show_number
from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.dynamic.modes import Modes, posed
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.fields import FIELDS
from fossilfea.fem.system.system import System
from fossilfea.fem.tensors import von_mises
from fossilfea.report.scenes.animation import shown_instants
from fossilfea.report.scenes.envelope import ENVELOPES, envelope_style
from fossilfea.report.scenes.failure_view import share_style
from fossilfea.report.scenes.mode_shape import shape_style
from fossilfea.report.scenes.style import Style
from fossilfea.report.viewer.decimation import decimated
from fossilfea.report.viewer.packing import Halves, pack

_USUAL_FIELDS = (
    *("von_mises", "principal_stress_1", "principal_stress_3"),
    *("principal_strain_1", "principal_strain_3", "displacement"),
)
_MOST_BYTES, _SHAPE_BYTES_FOR_EACH_POINT, _FEWEST_POINTS = 2_000_000, 20, 4000


@dataclass(frozen=True, eq=False)
class State:
    """A load case, a mode or a span of time. Arrays follow the points of the system's skin."""

    name: str
    fields: Sequence[tuple[Style, Floats]]
    """Over time, values have a row for each of `times_s`."""
    displacement_mm: Floats | None = None
    is_shape: bool = False
    """Whether the displacement has no size of its own, as a mode's has not."""
    failure_mm: Sequence[float] | None = None
    file: str | None = None
    """The VTU file that has every other field, and the inside."""
    times_s: Sequence[float] | None = None


def case_states(
    case: CaseResult,
    summary: Mapping[str, Any],
    figures: Iterable[Style] = (),
    file: str | None = None,
) -> list[State]:
    """With the usual fields, and those of `figures`."""
    names = [*_USUAL_FIELDS, *(style.field.name for style in figures)]
    styles = [Style(name) for name in dict.fromkeys(names) if name in FIELDS]
    failure, rows = summary["failure"], _skin_rows(case.system)
    buckles = failure and failure["mode"] == "buckling"
    if failure and not buckles:
        styles.insert(1, share_style(case, failure["load_factor"]))
    fields = [(style, style.field.of(case.nodes)[rows]) for style in styles]
    moved_mm, at_mm = case.nodes.displacement_m[rows] * 1e3, failure and failure["at_mm"]
    states = [State(case.name, fields, moved_mm, failure_mm=at_mm, file=file)]
    if buckles and case.buckling is not None:
        states.append(_shape_state(f"{case.name}, buckled", case.system, case.buckling.shape))
    return states


def time_states(response: Response) -> list[State]:
    rows, instants = _skin_rows(response.system), shown_instants(response)
    stresses = np.stack([stress[rows] for stress in response.node_stresses_Pa], axis=-1) / 1e6
    frames = np.array([von_mises(stresses @ response.coefficients[row]) for row in instants])
    peaks = [envelope_style(response, Style(name)) for name in ENVELOPES]
    return [
        State("through time", [(Style(), frames)], times_s=response.time_s[instants].tolist()),
        State("peaks over time", [(s, s.field.of(response.peak.nodes)[rows]) for s in peaks]),
    ]


def mode_states(modes: Modes) -> list[State]:
    return [
        _shape_state(
            f"mode {mode}, {show_number(frequency_Hz)} Hz",
            modes.system,
            posed(modes, mode).displacement_m,
        )
        for mode, frequency_Hz in enumerate(modes.frequency_Hz, start=1)
    ]


def viewer_content(
    system: System, states: Sequence[State], first: str | None = None, up: Floats | None = None
) -> bytes:
    """`first` names the state to open at. A large surface is decimated, but keeps its extremes."""
    rows = _skin_rows(system)
    points_mm = system.split_nodes.points_m[rows] * 1e3
    arrays = [np.atleast_2d(values) for state in states for _, values in state.fields]
    halves = sum(map(len, arrays)) + 3 * sum(s.displacement_mm is not None for s in states)
    room = max(_FEWEST_POINTS, _MOST_BYTES // (_SHAPE_BYTES_FOR_EACH_POINT + 2 * halves))
    extremes = np.concatenate([end for a in arrays for end in (a.argmax(1), a.argmin(1))])
    triangles = decimated(points_mm, np.searchsorted(rows, system.skin_triangles), room, extremes)
    shown, triangles = np.unique(triangles, return_inverse=True)
    names = [state.name for state in states]
    return pack(
        {
            "positions": points_mm[shown],
            "triangles": triangles,
            "rows": rows[shown],
            "decimated": len(shown) < len(rows),
            "first": names.index(first) if first in names else 0,
            "up": None if up is None else up.tolist(),
            "states": [_state(state, shown) for state in states],
        }
    )


def field_content(style: Style, values: Floats, shown: Ints | slice) -> dict[str, Any]:
    """The colour bar is that of the still pictures."""
    field, scale = style.field, style.colour_scale(np.atleast_2d(np.abs(values)).max(0))
    return {
        "name": field.name,
        "title": field.title,
        "unit": field.unit,
        "colourMap": scale.colour_map,
        "range": [scale.low, scale.high],
        "values": Halves(values[..., shown]),
    }


def _state(state: State, shown: Ints) -> dict[str, Any]:
    moved = state.displacement_mm
    return {
        "name": state.name,
        "fields": [field_content(style, values, shown) for style, values in state.fields],
        "displacement": None if moved is None else Halves(moved[shown]),
        "isShape": state.is_shape,
        "failure": state.failure_mm,
        "file": state.file,
        "times": state.times_s,
    }


def _shape_state(name: str, system: System, shape: Floats) -> State:
    moved = shape[system.split_nodes.nodes[_skin_rows(system)]]
    sizes = np.linalg.norm(moved, axis=1)
    fields = [(shape_style(Style("displacement")), 100 * sizes / sizes.max())]
    return State(name, fields, moved / sizes.max(), is_shape=True)


def _skin_rows(system: System) -> Ints:
    return np.flatnonzero(np.bincount(system.skin_triangles.ravel()))
