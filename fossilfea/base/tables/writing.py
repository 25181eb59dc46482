"""CSV that any spreadsheet opens safely."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fossilfea.base.files.atomic import atomic_file
from fossilfea.base.files.text import readable
from fossilfea.base.tables.table import FORMULA, NUMERIC

_ROWS_AT_ONCE, _CELLS_WORTH_A_KERNEL = 20_000, 500_000


def write_table(
    path: str | os.PathLike[str],
    columns: Mapping[str, Any],
    *,
    digits: int = 9,
    digits_of: Mapping[str, int] | None = None,
) -> None:
    """UTF-8 CSV, with `digits` significant figures, or a column's own in `digits_of`.

    None and NaN are left empty. Text that a spreadsheet would run as a formula gets a leading
    apostrophe, which `Table` drops.
    """
    if len(lengths := {len(column) for column in columns.values()}) != 1:
        raise ValueError(f"A table needs columns of one length, not {sorted(lengths)}")
    rows, figures = lengths.pop(), [(digits_of or {}).get(name, digits) for name in columns]
    with atomic_file(path) as scratch, scratch.open("wb") as file:
        file.write((",".join(_cell(name, digits) for name in columns) + "\n").encode())
        for start in range(0, rows, _ROWS_AT_ONCE):
            part = [column[start : start + _ROWS_AT_ONCE] for column in columns.values()]
            is_long = rows * len(columns) >= _CELLS_WORTH_A_KERNEL
            file.write((is_long and _compiled_lines(part, figures)) or _lines(part, figures))


def write_rows(path: str | os.PathLike[str], rows: Sequence[Mapping[str, Any]]) -> None:
    """As `write_table`, from one or more rows. The first row's keys are the columns."""
    write_table(path, {key: [row[key] for row in rows] for key in rows[0]})


def _lines(columns: Sequence[Any], figures: Sequence[int]) -> bytes:
    forms, values = zip(*map(_form, columns, figures), strict=True)
    row_form = ",".join(forms) + "\n"
    return "".join([row_form % row for row in zip(*values, strict=True)]).encode()


def _compiled_lines(columns: Sequence[Any], figures: Sequence[int]) -> memoryview | None:
    """None unless every column is an array of texts, or of numbers of a usual size."""
    from fossilfea.base.tables.digits import LARGEST, MOST_DIGITS, SMALLEST, rows_as_text

    values, counts, texts = np.empty((len(columns), len(columns[0]))), [], list[bytes]()
    for row, column, count in zip(values, columns, figures, strict=True):
        kind = column.dtype.kind if isinstance(column, np.ndarray) else "O"
        if kind == "U":
            names, places = np.unique(column, return_inverse=True)
            row[:], count = len(texts) + places, 0
            texts += [_cell(name, 0).encode() for name in names.tolist()]
        elif kind in "iu" and np.abs(column, dtype=float).max() < 10**MOST_DIGITS:
            row[:], count = column, MOST_DIGITS
        elif kind == "f" and 0 < count <= MOST_DIGITS:
            row[:] = column
            if not ((row == 0) | ((np.abs(row) > SMALLEST) & (np.abs(row) < LARGEST))).all():
                return None
        else:
            return None
        counts.append(count)
    return rows_as_text(values.T.copy(), counts, texts).data


def _form(column: Any, digits: int) -> tuple[str, list[Any]]:
    if isinstance(column, np.ndarray):
        if column.dtype.kind in "iu":
            return "%d", column.tolist()
        if column.dtype.kind == "f" and not np.isnan(column).any():
            return f"%.{digits}g", (column + 0.0).tolist()
        if column.dtype.kind == "U":  # a few names, repeated for every element
            texts = column.tolist()
            cells = {text: _cell(text, digits) for text in set(texts)}
            return "%s", [cells[text] for text in texts]
    return "%s", [_cell(value, digits) for value in column]


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else f"{value + 0.0:.{digits}g}"
    text = "" if value is None else readable(str(value))
    if FORMULA.match(text) and not NUMERIC.fullmatch(text):
        text = f"'{text}"
    return '"{}"'.format(text.replace('"', '""')) if re.search('[",;#\t\r\n]', text) else text
