"""Marks on a picture. They lie over the specimen, so that none can be lost inside or behind it."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count, product
from string import ascii_lowercase
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from fossilfea.base.records import Floats
from fossilfea.report.charts.colours import INK
from fossilfea.report.scenes.drawing.scene import Mark, Scene, Shape
from fossilfea.report.scenes.drawing.views import View

LANDMARK_COLOUR = INK
# More landmarks than this are dots alone, because their letters would hide the specimen.
_MOST_LETTERED = 52
_DEPTH_OF_SIZE, _CROWDED_OF_SIZE = 0.004, 0.02


def labelled(noun: str, name: str) -> str:
    """A part with no name of its own is already called by its noun, as "support 1" is."""
    return name if name.startswith(f"{noun} ") else f"{noun}: {name}"


def landmark_letters(names: Any) -> dict[str, str]:
    """The letter that stands for each landmark in pictures and tables."""
    letters = ("".join(word) for size in count(1) for word in product(ascii_lowercase, repeat=size))
    few = len(names) <= _MOST_LETTERED
    return {name: letter * few for name, letter in zip(names, letters, strict=False)}


def landmark_marks(points_mm: Mapping[str, Any]) -> tuple[Mark, ...]:
    letters = landmark_letters(points_mm)
    return tuple(
        Mark(np.asarray(point, float), "dot", LANDMARK_COLOUR, letters[name])
        for name, point in points_mm.items()
    )


def hidden(points_mm: Floats, shape: Shape, view: View) -> list[bool]:
    """Whether the shape lies between each point and the viewer."""
    seen = shape.points_mm @ view.axes.T
    corners, spare = seen[shape.triangles], _DEPTH_OF_SIZE * np.ptp(seen, axis=0).max()
    low, high = corners.min(1), corners.max(1)
    found = []
    for point in points_mm @ view.axes.T:
        over = (
            corners[(low[:, :2] <= point[:2] + spare).all(1) & (high >= point - spare).all(1)]
            - point
        )
        after, last = np.roll(over, -1, axis=1), np.roll(over, -2, axis=1)
        areas = after[..., 0] * last[..., 1] - after[..., 1] * last[..., 0]
        whole = areas.sum(1)
        facing = np.abs(whole) > 1e-6 * spare**2
        weights = areas[facing] / whole[facing, None]
        heights = (weights * over[facing, :, 2]).sum(1)[(weights > -1e-9).all(1)]
        found.append(bool((heights > spare).any()))
    return found


def draw_marks(axes: Any, scene: Scene, view: View, to_page: Any, font_pt: float) -> None:
    """`to_page` takes a point to the coordinates of `axes`. A hidden mark is drawn fainter."""
    from matplotlib.patheffects import withStroke

    if not scene.marks:
        return
    halo = [withStroke(linewidth=2, foreground="white")]
    points_mm = np.array([mark.at_mm for mark in scene.marks])
    behind, flat_mm = hidden(points_mm, scene.shapes[0], view), points_mm @ view.axes[:2].T
    crowded = cdist(flat_mm, flat_mm) < _CROWDED_OF_SIZE * np.ptp(scene.points_mm, axis=0).max()
    large = np.array([mark.style != "dot" for mark in scene.marks])
    labelled = np.zeros(len(large), dtype=bool)
    middle = (scene.points_mm @ view.axes[0]).mean()
    for rank, number in enumerate(np.argsort(-points_mm @ view.axes[2])):
        mark, faint = scene.marks[number], behind[number]
        at, colour = to_page(mark.at_mm), mark.colour
        text: dict[str, Any] = {
            "fontsize": font_pt,
            "parse_math": False,
            "clip_on": True,
            "zorder": 5,
        }
        if mark.from_mm is not None:
            line = np.column_stack([to_page(mark.from_mm), at])
            axes.plot(*line, color=colour, linewidth=0.9, linestyle=(0, (4, 1.5)))
        if mark.style == "badge":
            box = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": colour}
            text["zorder"] = 5 - rank / len(large)
            axes.text(*at, mark.text, ha="center", va="center", bbox=box, **text)
            continue
        if mark.style == "ring":
            for width, shade in ((4, "white"), (2, colour)):
                axes.plot(
                    *at, "o", ms=17, mfc="none", mec=shade, mew=width, zorder=6, clip_on=False
                )
        else:
            fill = "white" if faint else colour
            axes.plot(*at, "o", ms=3, mfc=fill, mec=colour, mew=0.6, zorder=2 if faint else 3)
            # Of dots that coincide in this view, the nearest alone is named.
            if (crowded[number] & labelled).any():
                continue
            labelled[number] = True
        gap = 9 if mark.style == "ring" else 5 if (crowded[number] & large).any() else 2
        # A long name runs inwards, so that the panel's edge does not cut it.
        side = -1 if len(mark.text) > 2 and flat_mm[number, 0] > middle else 1
        offset = {"xytext": (side * gap, gap), "textcoords": "offset points", "path_effects": halo}
        text["ha"] = "left" if side > 0 else "right"
        axes.annotate(mark.text, at, color=colour, alpha=0.55 if faint else 1, **offset, **text)
