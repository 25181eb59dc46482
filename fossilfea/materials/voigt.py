"""Symmetric tensors as six components: xx, yy, zz, xy, yz, zx."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from fossilfea.base.records import Floats, read_only
from fossilfea.base.runtime.kernels import kernel, kernel_part
from fossilfea.base.runtime.threads import even_bounds, run_ranges

AS_MATRIX = np.array([[0, 3, 5], [3, 1, 4], [5, 4, 2]])
FIRST, SECOND = np.array([0, 1, 2, 0, 1, 2]), np.array([0, 1, 2, 1, 2, 0])
"""The two axes of each component."""
ENGINEERING = np.array([1.0, 1, 1, 2, 2, 2])
"""What turns a strain tensor's components into engineering strains."""
_LEAST_ROWS_FOR_A_THREAD = 20_000


def in_axes(tensors: Floats, axes: Floats) -> Floats:
    """Their components along other axes, which are rows."""
    turned: Floats = (axes @ tensors[..., AS_MATRIX] @ axes.swapaxes(-1, -2))[..., FIRST, SECOND]
    return turned


def out_of_axes(stiffness: Floats, axes: Floats) -> Floats:
    """In the model's axes, a 6 x 6 stiffness that is given along `axes` (Bond's transformation)."""
    i, j, k, m = FIRST[:, None], SECOND[:, None], FIRST, SECOND
    bond = axes[..., i, k] * axes[..., j, m] + axes[..., i, m] * axes[..., j, k]
    bond = np.ascontiguousarray(bond * ENGINEERING[:, None] / 2)
    turned: Floats = bond.swapaxes(-1, -2) @ stiffness @ bond
    return turned


def principal_values(tensor: Floats) -> Floats:
    """From the greatest to the least."""
    rows = read_only(tensor, float).reshape(-1, 6)
    values = np.empty((len(rows), 3))
    bounds = even_bounds(len(rows), _LEAST_ROWS_FOR_A_THREAD)
    run_ranges(partial(_fill_principal_values, rows, values), bounds)
    return values.reshape(*tensor.shape[:-1], 3)


@kernel
def _fill_principal_values(tensors: Floats, values: Floats, start: int, stop: int) -> None:
    for row in range(start, stop):
        xx, yy, zz = tensors[row, 0], tensors[row, 1], tensors[row, 2]
        xy, yz, zx = tensors[row, 3], tensors[row, 4], tensors[row, 5]
        shear, mean = abs(xy) + abs(yz) + abs(zx), (xx + yy + zz) / 3
        size = abs(xx) + abs(yy) + abs(zz) + shear
        if not size < math.inf:
            xx = yy = zz = math.nan
        elif shear > max(1e-17 * size, 1e-300):
            a, b, c = (xx - mean) / size, (yy - mean) / size, (zz - mean) / size
            apart, gap = _of_deviator(a, b, c, xy / size, yz / size, zx / size)
            xx = mean + size * apart
            yy, zz = mean - size * (apart / 2 - gap), mean - size * (apart / 2 + gap)
        values[row, 0], values[row, 2] = max(max(xx, yy), zz), min(min(xx, yy), zz)
        values[row, 1] = max(min(xx, yy), min(max(xx, yy), zz))


@kernel_part
def _of_deviator(
    xx: float, yy: float, zz: float, xy: float, yz: float, zx: float
) -> tuple[float, float]:
    """The principal value that stands apart, and half of the gap between the other two.

    The cubic would lose half the digits of two that are alike, as in uniaxial stress. So their gap
    is the size of what is left of the tensor, once the first has been projected out.
    """
    a, d = xx * xx + xy * xy + zx * zx, zx * yz - xy * zz  # these six are its square
    b, e = yy * yy + xy * xy + yz * yz, xy * zx - yz * xx
    c, f = zz * zz + yz * yz + zx * zx, xy * yz - zx * yy
    second, third = (a + b + c) / 2, (a * xx + b * yy + c * zz + 2 * (d * xy + e * yz + f * zx)) / 3
    radius = math.sqrt(second / 3)
    lode = min(abs(third) / (2 * radius * radius * radius), 1.0)
    root = 1.73205 + lode * (0.3245 - 0.0566 * lode)
    for _ in range(3):  # Newton's method on t³ - 3 t = 2 cos 3θ
        root = 2 * (root * root * root + lode) / (3 * root * root - 3)
    apart = math.copysign(root * radius, third)
    square = -1.5 * apart / (3 * apart * apart - second)
    own, unit = 1 + square * apart, apart / 2 + square * (apart * apart - second)
    a, d = square * a + own * xx + unit, square * d + own * xy
    b, e = square * b + own * yy + unit, square * e + own * yz
    c, f = square * c + own * zz + unit, square * f + own * zx
    return apart, math.sqrt((a * a + b * b + c * c) / 2 + d * d + e * e + f * f)
