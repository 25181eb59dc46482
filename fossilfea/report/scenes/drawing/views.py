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
    def named(cls, view: Direction, size: Floats) -> View:
        """`view` is a name, or the direction to look from. `size` is the specimen's, by axis."""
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
                return cls._from(name, towards, -cls.named("dorsal", size).axes[1])
        elif name and name.lstrip("+-") not in {"x", "y", "z"}:
            known = [*_ANATOMICAL, *_OBLIQUE, *_AXES]
            raise InputError(f"There is no view '{name}'. {suggest(name, known)}")
        else:
            towards = units.direction(view, "view")
            name = f"from {units.show_direction(towards)}"
        # The long axis lies across the page.
        return cls._from(name, towards, min(across[::-1], key=lambda up: abs(up @ towards)))

    def upright(self, up: Floats | None) -> View:
        """Turned on the page so that `up` is up, unless the view is along that."""
        if up is None or abs(up @ self.axes[2]) > _ALONG:
            return self
        return self._from(self.title, self.axes[2], up)

    @classmethod
    def _from(cls, title: str, towards: Floats, up: Floats) -> View:
        right = np.cross(up, towards)
        axes = np.array([right, np.cross(towards, right), towards])
        return cls(title, axes / np.linalg.norm(axes, axis=1, keepdims=True))


def overview(size: Floats) -> list[str]:
    """Two opposite oblique views, which together hide little, and the two sides."""
    return [*_OBLIQUE, *(f"+{'xyz'[axis]}" for axis in np.argsort(size, kind="stable")[:2])]
