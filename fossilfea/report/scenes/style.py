"""How a result is to be drawn: the keys of a [[figure]], which `plot` takes too."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, suggest
from fossilfea.base.records import Floats, evolve, set_fields
from fossilfea.base.units import Direction, Quantity
from fossilfea.fem.results.fields import BUCKLING, ScalarField, scalar_field
from fossilfea.report.scenes.drawing.scene import ColourScale
from fossilfea.report.scenes.drawing.views import View, overview

# One node at a support can be many times the rest, and would leave all else one colour.
_DEFAULT_PERCENTILE = 99.5
_MOST_PIXELS_ACROSS = 10_000


@dataclass(frozen=True, eq=False, init=False)
class Style:
    """How a field is drawn.

    Parameters
    ----------
    view
        One or several of "dorsal", "ventral", "left", "right", "cranial", "caudal", "oblique" and
        "opposite", or a direction to look from. The first six take x as the animal's right, y as
        dorsal and z as caudal.
    up
        The direction that is up on the page, like "+z". The default is the study's `up`, or
        else the specimen's longest side lies across the page.
    range
        The ends of the colour bar, like "0 50 MPa". By default it ends at the 99.5th percentile of
        what is drawn, rounded up, and a signed field is centred on zero.
    colour_map
        Any of Matplotlib's. The default is "viridis", or "RdBu_r" for a signed field.
    cut
        A point and a direction. What lies on that side of the plane is taken away.
    body
        Draw this body alone.
    deformed
        A magnification, or True to choose one.
    width
        The printed width, at which text is 8 to 9 pt.
    dpi
        The resolution, in dots per inch.
    """

    field: ScalarField
    views: tuple[Direction, ...] | None
    up: Floats | None
    range: tuple[float, float] | None
    """In the field's unit."""
    colour_map: str
    cut: tuple[Floats, Floats] | None
    vectors: bool
    body: str | None
    deformed: bool | float
    width_mm: float
    dpi: float
    copies: tuple[str, ...]
    """The suffixes of other formats that a study saves beside its PNG."""

    def __init__(
        self,
        field: str = "von_mises",
        *,
        view: Direction | Sequence[Direction] | None = None,
        up: Direction | None = None,
        range: Quantity | None = None,
        colour_map: str | None = None,
        cut: tuple[Quantity, Direction] | None = None,
        vectors: bool = False,
        body: str | None = None,
        deformed: bool | float = False,
        width: units.Length = "180 mm",
        dpi: float = 220,
    ) -> None:
        from matplotlib import colormaps

        if field == BUCKLING.name and not vectors:
            if range is not None:
                raise InputError("A buckling shape has no size, so it takes no range. Remove it.")
            drawn, deformed = BUCKLING, True if deformed is False else deformed
        else:
            drawn = scalar_field("von_mises" if vectors else field)
        colour_map = colour_map or ("RdBu_r" if drawn.signed else "viridis")
        if colour_map not in colormaps:
            remedy = suggest(colour_map, ["viridis", "magma", "cividis", "turbo", "RdBu_r"])
            raise InputError(f"Matplotlib has no colour map '{colour_map}'. {remedy}")
        width_mm = units.positive(width, units.LENGTH, "width") * 1e3
        if (
            width_mm < 40
            or not 100 <= width_mm / 25.4 * units.number(dpi, "dpi") <= _MOST_PIXELS_ACROSS
        ):
            raise InputError(
                f"A figure must be at least 40 mm wide, and 100 to {_MOST_PIXELS_ACROSS:,} pixels "
                "across. Change width or dpi."
            )
        limits = None if range is None else _range(range, drawn)
        limits = (0.0, 100.0) if drawn is BUCKLING else limits
        set_fields(self, field=drawn, views=_views(view), range=limits, colour_map=colour_map)
        if not isinstance(deformed, bool) and units.number(deformed, "deformed") < 0:
            raise InputError(f"deformed must be true, or a magnification above 0, not {deformed}.")
        set_fields(self, cut=_plane(cut), vectors=vectors, deformed=deformed)
        set_fields(self, width_mm=width_mm, dpi=dpi, copies=(), body=body)
        set_fields(self, up=None if up is None else units.direction(up, "up"))

    def upright(self, up: Floats | None) -> Style:
        """With a study's `up`, unless it has its own."""
        return evolve(self, up=up) if self.up is None else self

    def views_of(self, size: Floats) -> list[View]:
        usual: Sequence[Direction] = overview(size) if self.cut is None else [self.cut[1]]
        return [View.named(view, size, self.up) for view in self.views or usual]

    def colour_scale(self, values: Floats) -> ColourScale:
        """Signed fields are centred on zero."""
        sizes = np.abs(values)
        high = rounded_up(float(np.percentile(sizes, _DEFAULT_PERCENTILE) or sizes.max() or 1))
        low, high = self.range or (-high if self.field.signed else 0.0, high)
        return ColourScale(f"{self.field.title} ({self.field.unit})", low, high, self.colour_map)


def rounded_up(value: float) -> float:
    """To two figures, for the end of a colour bar."""
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return units.significant(math.ceil(value / step - 1e-6) * step, 2)


def _views(view: Direction | Sequence[Direction] | None) -> tuple[Direction, ...] | None:
    if view is None:
        return None
    several = isinstance(view, list | tuple) and all(np.ndim(v) or isinstance(v, str) for v in view)
    views: tuple[Direction, ...] = tuple(view) if several else (view,)  # type: ignore[arg-type, assignment]
    for each in views:
        View.named(each, np.ones(3))
    return views or None


def _range(given: Quantity, field: ScalarField) -> tuple[float, float]:
    low, high = units.vector(given, field.dimension, "range", size=2) / field.unit_size
    if low >= high:
        raise InputError(f'range must run from low to high, like "0 50 {field.dimension.usual}".')
    return float(low), float(high)


def _plane(cut: tuple[Quantity, Direction] | None) -> tuple[Floats, Floats] | None:
    if cut is None:
        return None
    if not isinstance(cut, tuple | list) or len(cut) != 2:
        raise InputError('cut takes a point and a direction, like ("0 0 510 mm", "+z").')
    return units.vector(cut[0], units.LENGTH, "The cut's point"), units.direction(cut[1], "cut")
