"""Whether loads change too fast for a static analysis."""

from __future__ import annotations

import numpy as np

from fossilfea.base.errors import InputError, ResultWarning, SolveError, warn
from fossilfea.fem.procedures.modes import free_vibration
from fossilfea.fem.procedures.truncation_error import StaticPart
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.system.backends import Backend
from fossilfea.linalg.eigenvalues import lowest_modes

DAMPING = 0.02
"""The share of critical damping in every mode, where none is given."""
_NOTABLE_CHANGE = 0.05
_ROUGH_TOLERANCE = 1e-2


def too_quick(static: Response, backend: Backend) -> tuple[bool, tuple[ResultWarning, ...]]:
    """Whether vibration could change a quasi-static peak by 5%, with a warning if that is unknown.

    Slow loads are cleared without finding any mode. Others cost the lowest mode alone.
    """
    if len(static.time_s) == 1:
        return False, ()
    try:
        part = StaticPart.of(static)
        # No mode that is slower than the whole history can matter more than one that is as slow.
        if not _matters(part, 1 / float(np.ptp(static.time_s))):
            return False, ()
        pairs = lowest_modes(free_vibration(static.system, backend), 1, tolerance=_ROUGH_TOLERANCE)
    except (InputError, SolveError) as error:
        message = f"Whether the loads are slow enough for a static analysis is unchecked. {error}"
        return False, (warn("load-speed-unchecked", message),)
    return _matters(part, float(np.sqrt(pairs.values[0]))), ()


def _matters(part: StaticPart, lowest_angular: float) -> bool:
    sizes = part.sizes(part.loading.factors - part.steady)
    highest = np.maximum(sizes, np.append(sizes[1:], 0)) + part.missed(lowest_angular, DAMPING)
    return bool(highest.max() > (1 + _NOTABLE_CHANGE * part.headroom) * sizes.max())
