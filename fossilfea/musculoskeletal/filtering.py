"""Take the noise out of a measured motion, which differentiating it twice would magnify."""

from __future__ import annotations

import numpy as np
from scipy import signal
from scipy.interpolate import make_interp_spline

from fossilfea.base.errors import InputError
from fossilfea.base.records import Floats

_MOST_SAMPLES = 1_000_000
# Shares of the Nyquist frequency: the cut-offs that are tried, and those that remove only noise.
_TRIED, _ONLY_NOISE = np.geomspace(0.005, 0.8, 60), 0.4


def needed_cutoff_Hz(time_s: Floats, values: Floats) -> float | None:
    """By residual analysis: the filter that takes away as much as the noise amounts to.

    None if the motion is not noisy.
    """
    if not _is_noisy(time_s, values):
        return None
    cutoffs_Hz = _TRIED * 0.5 / np.median(np.diff(time_s))
    residuals = np.array([np.std(smoothed(time_s, values, each) - values) for each in cutoffs_Hz])
    high = _TRIED > _ONLY_NOISE
    noise = max(np.polyfit(cutoffs_Hz[high], residuals[high], 1)[1], residuals.min())
    return float(cutoffs_Hz[np.argmax(residuals <= noise)])


def _is_noisy(time_s: Floats, values: Floats) -> bool:
    """Whether accelerations zigzag by a third of their own size, and by 1 rad/s² or 1 m/s²."""
    if len(time_s) < 10 or not values.size:
        return False
    accelerations = make_interp_spline(time_s, values, k=3)(time_s, 2)[2:-2]
    zigzag = np.sqrt(np.mean(np.diff(accelerations, 2, axis=0) ** 2)) / 4
    return bool(zigzag > max(1.0, np.sqrt(np.mean(accelerations**2)) / 3))


def smoothed(time_s: Floats, values: Floats, cutoff_Hz: float) -> Floats:
    """As OpenSim's tools filter: third-order Butterworth, both ways, with the ends reflected."""
    step_s = float(np.median(np.diff(time_s)))
    if cutoff_Hz >= 0.5 / step_s:
        raise InputError(
            f"A filter at {cutoff_Hz:g} Hz needs over {2 * cutoff_Hz:g} rows a second, but the "
            f"motion has {1 / step_s:.3g}. Lower cutoff, or leave it out."
        )
    count = min(round(np.ptp(time_s) / step_s) + 1, _MOST_SAMPLES)
    even_s, step_s = np.linspace(time_s[0], time_s[-1], count, retstep=True)
    butterworth = signal.butter(3, cutoff_Hz, fs=1 / step_s, output="sos")
    even = make_interp_spline(time_s, values, k=3)(even_s)
    smooth = signal.sosfiltfilt(butterworth, even, axis=0, padlen=count - 1)
    return np.asarray(make_interp_spline(even_s, smooth, k=3)(time_s))
