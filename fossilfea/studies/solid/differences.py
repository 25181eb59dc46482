"""Difference maps, between the runs of an expanded study that are of one specimen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fossilfea.fem.results.case_result import CaseResult
from fossilfea.fem.results.fields import BUCKLING
from fossilfea.report.scenes.difference import draw_differences
from fossilfea.report.scenes.drawing.scene import Shape
from fossilfea.report.scenes.field_scene import field_scene
from fossilfea.report.scenes.style import Style
from fossilfea.studies.context import Context
from fossilfea.studies.file_names import file_names

_MOST_RUNS = 9


@dataclass(frozen=True, eq=False)
class Skin:
    """One field on the surface, in one load case of one run."""

    specimen: Any
    case: str
    style: Style
    shape: Shape

    @classmethod
    def of(cls, case: CaseResult, styles: Mapping[str, Style], context: Context) -> Skin:
        """The field and the views are those of the first figure that colours the whole surface."""
        plain = (
            style
            for style in styles.values()
            if not style.vectors and style.cut is None and style.field is not BUCKLING
        )
        asked = next(plain, Style()).upright(context.up)
        style = Style(asked.field.name, view=asked.views).upright(asked.up)
        shape = field_scene(case, style).shapes[0]
        return cls(context.choices.get("specimen"), case.name, style, shape)


def add_differences(runs: Mapping[str, Sequence[Skin]], context: Context) -> None:
    groups: dict[tuple[Any, str, str], dict[str, Skin]] = {}
    for label, skins in runs.items():
        for skin in skins:
            groups.setdefault((skin.specimen, skin.case, skin.style.field.name), {})[label] = skin
    groups = {key: group for key, group in groups.items() if len(group) > 1}
    names = [", ".join(filter(None, key[:2])) for key in groups]
    for name, stem, group in zip(names, file_names(names), groups.values(), strict=True):
        shown = {label: skin.shape for label, skin in islice(group.items(), _MOST_RUNS)}
        first, path = next(iter(group)), context.folder / f"{stem}_difference.png"
        if caption := draw_differences(first, shown, group[first].style, path):
            context.page.heading(f"What differs between the runs: {name}")
            more = f" Only the first {_MOST_RUNS} runs are compared." * (len(group) > _MOST_RUNS)
            context.page.picture(path, caption + more)
