"""Where the camera stands. Projection is parallel, so one scale bar is true everywhere."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fossilfea.base import units
from fossilfea.base.errors import InputError, suggest
from fossilfea.base.records import Floats
from fossilfea.base.units import Direction

# x is mediolateral, y is dorsal and z is caudal, as in the tail-club literature.
_ANATOMICAL = {
    "dorsal": "+y",
    "ventral": "-y",
    "right": "+x",
    "left": "-x",
    "cranial": "-z",
    "caudal": "+z",
}
_OBLIQUE = {"oblique": 1.0, "opposite": -1.0}
_AXES = [f"{sign}{axis}" for axis in "xyz" for sign in "+-"]
_ALONG = 0.95


@dataclass(frozen=True, eq=False)
class View:
    title: str
    axes: Floats
    """Rows: to the right, up, and towards the viewer."""

    @classmethod
    def named(cls, view: Direction, size: Floats, up: Floats | None = None) -> View:
        """`view` is a name, or the direction to look from. `size` is the specimen's, by axis.

        `up` is up on the page, unless the view is along it.
        """
        found = cls._lying(view, size)
        if up is None or abs(height := up @ (towards := found.axes[2])) > _ALONG:
            return found
        if height * _OBLIQUE.get(found.title, 0) < 0:  # the oblique view is from above
            towards = towards - 2 * height * up
        return cls._from(found.title, towards, up)

    @classmethod
    def _lying(cls, view: Direction, size: Floats) -> View:
        long, *across = np.eye(3)[np.argsort(-size, kind="stable")]
        name = view.strip().lower() if isinstance(view, str) else ""
        if name in _OBLIQUE:
            towards = _OBLIQUE[name] * (0.45 * long + 0.7 * across[0] + 0.6 * across[1])
            return cls._from(name, towards, across[1])
        if name in _ANATOMICAL:
            towards = units.direction(_ANATOMICAL[name], "view")
            if towards[1] == 0:
                return cls._from(name, towards, np.eye(3)[1])
            if name == "ventral":  # rolled over, so that it faces the same way as the dorsal view
                return cls._from(name, towards, -cls._lying("dorsal", size).axes[1])
        elif name and name.lstrip("+-") not in {"x", "y", "z"}:
            known = [*_ANATOMICAL, *_OBLIQUE, *_AXES]
            raise InputError(f"There is no view '{name}'. {suggest(name, known)}")
        else:
            towards = units.direction(view, "view")
            name = f"from {units.show_direction(towards)}"
        # The long axis lies across the page.
        return cls._from(name, towards, min(across[::-1], key=lambda up: abs(up @ towards)))

    @classmethod
    def _from(cls, title: str, towards: Floats, up: Floats) -> View:
        right = np.cross(up, towards)
        axes = np.array([right, np.cross(towards, right), towards])
        return cls(title, axes / np.linalg.norm(axes, axis=1, keepdims=True))


def is_anatomical(view: Direction) -> bool:
    return isinstance(view, str) and view.strip().lower() in _ANATOMICAL


def overview(size: Floats) -> list[str]:
    """Two opposite oblique views, which together hide little, and the two sides."""
    return [*_OBLIQUE, *(f"+{'xyz'[axis]}" for axis in np.argsort(size, kind="stable")[:2])]
