"""The [[figure]] table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from fossilfea.base.errors import choose
from fossilfea.base.records import Floats, evolve
from fossilfea.base.schema.derived import arguments, like
from fossilfea.base.schema.table import Names, Table
from fossilfea.base.units import Direction, Point, direction
from fossilfea.report.scenes.drawing.views import is_anatomical
from fossilfea.report.scenes.style import Style
from fossilfea.studies.file_names import file_names
from fossilfea.studies.places import PlaceResolver

# Other pictures of a case have these names.
_RESERVED = (
    "model",
    "failure",
    "damage",
    "fracture_curve",
    "difference",
    "intervals",
    "axis",
    "time",
)
_FORMATS = ("png", "tiff", "pdf", "svg", "eps")


class CutTable(Table):
    """A plane that cuts the specimen open."""

    through: Point
    """A point of the plane."""
    direction: Direction
    """The side that is taken away."""


@like(Style)
class FigureTable(Table):
    """A picture. Any that are given replace the report's usual ones."""

    name: str | None = None
    """For the file's name."""
    cases: Names | None = None
    """The load cases to draw: all, by default."""
    field: str = "von_mises"
    """`von_mises`, `max_shear`, `stress_xx` to `stress_zx`, `principal_stress_1` to `_3`, the same
    for `strain` (in microstrain), `strain_energy_density`, `displacement`, `displacement_x` to
    `_z`, or `buckling` for its shape."""
    cut: CutTable | None = None
    """A plane that cuts the specimen open."""
    vectors: bool | None = None
    """Draw the principal stresses as bars, of which the longest is at the top of `range`."""
    deformed: Any = None
    """A magnification, or true to choose one."""
    format: Names = Field(default_factory=list)
    """Other formats to save beside the PNG: "tiff" (RGB, LZW), "pdf", "svg" or "eps". In the last
    three, text and bars are vectors."""

    def style(self, resolver: PlaceResolver) -> Style:
        if self.vectors:
            self.refuse("beside vectors, which are not coloured by a field", "colour_map")
        plane = (resolver.point(self.cut.through), self.cut.direction) if self.cut else None
        options = self.given("field", "vectors", "deformed") | arguments(self)
        copies = tuple(f".{choose(name.lower(), _FORMATS, 'format')}" for name in self.format)
        return evolve(Style(**options, cut=plane), copies=copies)


def upward(up: Direction | None, figures: Sequence[FigureTable]) -> Floats | None:
    """A study's own `up`, or else the first that a figure gives, or that its views imply."""
    given = [up, *(arguments(figure).get("up") for figure in figures)]
    for figure in figures:
        views = Style(view=arguments(figure).get("view")).views
        given.append("+y" if any(map(is_anatomical, views or ())) else None)
    return next((direction(each, "up") for each in given if each is not None), None)


def styles_for(
    case: str, figures: Sequence[FigureTable], resolver: PlaceResolver
) -> dict[str, Style]:
    """The figures that were asked for in a load case, by the name for each one's file."""
    wanted = [figure for figure in figures if case in (figure.cases or [case])]
    titles = [figure.name or ("vectors" if figure.vectors else figure.field) for figure in wanted]
    names = file_names([*_RESERVED, *titles])[len(_RESERVED) :]
    return {name: figure.style(resolver) for name, figure in zip(names, wanted, strict=True)}
