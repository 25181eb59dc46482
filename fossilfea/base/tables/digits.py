"""Many rows of numbers as text, six times as fast as "%g" and while other threads run.

The text is the same, but that a number half way between two roundings may go to either.
The libraries that are as quick, such as Arrow, would add 50 MB to the install.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fossilfea.base.records import Floats, Ints
from fossilfea.base.runtime.kernels import in_place_kernel

Bytes = NDArray[np.uint8]

MOST_DIGITS = 12
"""A double holds enough more for scaling by a power of ten to leave these right."""
SMALLEST, LARGEST = 1e-99, 1e99
"""Of the sizes that it can write, but for zero."""

_TENS = np.array([float(f"1e{power}") for power in range(-120, 120)])
_COMMA, _MINUS, _POINT, _ZERO, _PLUS, _E, _NEW_LINE = b",-.0+e\n"


def rows_as_text(values: Floats, digits: Sequence[int], texts: Sequence[bytes]) -> Bytes:
    """Lines of CSV. Where a column's `digits` are zero, its values are places in `texts`."""
    starts = np.cumsum([0, *map(len, texts)])
    widest = sum(count + 8 if count else np.diff(starts).max() + 1 for count in digits)
    out, letters = np.empty(len(values) * widest, np.uint8), np.array([*b"".join(texts)], np.uint8)
    return out[: _fill(values, np.array(digits), letters, starts, _TENS, out)]


@in_place_kernel
def _fill(
    values: Floats, digits: Ints, texts: Bytes, starts: Ints, tens: Floats, out: Bytes
) -> int:
    at, one = 0, len(tens) // 2
    for row in range(len(values)):
        for column in range(len(digits)):
            value, count = values[row, column], digits[column]
            if not count:
                for index in range(starts[int(value)], starts[int(value) + 1]):
                    out[at], at = texts[index], at + 1
            elif not value:
                out[at], at = _ZERO, at + 1
            else:
                out[at], size = _MINUS, abs(value)
                at += value < 0
                power = math.floor(math.log10(size))
                power -= size < tens[one + power]
                whole = int(np.rint(size * tens[one + count - 1 - power]))
                if whole >= tens[one + count]:
                    whole, power = whole // 10, power + 1
                is_plain = -4 <= power < count
                # The figures that follow the point, less the zeros at their end.
                after = count - 1 - power * is_plain
                while after and not whole % 10:
                    whole, after = whole // 10, after - 1
                start = at
                at += (power + 1 if is_plain and power > 0 else 1) + after + (after > 0)
                for index in range(at - 1, start - 1, -1):
                    if after and index == at - after - 1:
                        out[index] = _POINT
                    else:
                        out[index], whole = _ZERO + whole % 10, whole // 10
                if not is_plain:
                    out[at], out[at + 1] = _E, _MINUS if power < 0 else _PLUS
                    out[at + 2], out[at + 3] = _ZERO + abs(power) // 10, _ZERO + abs(power) % 10
                    at += 4
            out[at], at = _COMMA, at + 1
        out[at - 1] = _NEW_LINE
    return at
