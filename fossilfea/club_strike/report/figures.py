"""The pictures of a club strike. Each function saves one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.records import Floats
from fossilfea.club_strike.bone_target import BoneStrike
from fossilfea.club_strike.result import StrikeResult
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.report.charts.colours import BLUE, GREY, RED
from fossilfea.report.charts.frame import new_chart, save_chart

_POSES = 6
_CONTACT_AXES = {
    "target.stiffness": ("Stiffness (N/mm)", "log"),
    "target.restitution": ("Restitution", "linear"),
    "target.mass": ("Target's mass (kg)", "log"),
}


def draw_swing(result: StrikeResult | BoneStrike, path: Path) -> None:
    from matplotlib import cm, colors, patches
    from matplotlib import path as paths

    impact = result.impact
    motion, (figure, (axes,)) = impact.motion, new_chart(4.4)
    shade = cm.ScalarMappable(colors.Normalize(0, impact.touch_time_s), "viridis")
    # The club gathers speed, so equal times would crowd the poses at the start.
    turned = np.maximum.accumulate(motion.angle_rad[: impact.touch + 1, -1])
    later = np.searchsorted(turned, np.linspace(turned[0], turned[-1], _POSES)[1:])
    outline = result.club.outline_m @ (1, 1j)
    # In one path, triangles that wind opposite ways would cancel.
    first, second = np.diff(outline).T
    outline = outline[(first.conj() * second).imag > 0]
    for sample in (0, *later):
        colour = shade.to_rgba(motion.time_s[sample])
        axes.fill(*_flesh(result, sample).T, color=colour, alpha=0.45, linewidth=0)
        turn = np.exp(1j * motion.angle_rad[sample, -1])
        club = outline * turn + motion.joint_position_m[sample, -1] @ (1, 1j)
        corners = np.stack([club.real, club.imag], axis=-1)
        shape = paths.Path.make_compound_path_from_polys(corners)
        axes.add_artist(patches.PathPatch(shape, color=colour, linewidth=0.2))
        axes.update_datalim(corners[:, 0])
    path_m = impact.path_m
    axes.plot(*path_m.T, color=GREY, linewidth=0.8, linestyle=":", label="path of the contact")
    half = result.club.length_m / 4 * impact.way[::-1] * (1, -1)
    face = path_m[impact.touch] + np.array([half, -half])
    axes.plot(*face.T, color=RED, linewidth=2, label="the target's face")
    axes.set(xlabel="Behind the hips (m)", ylabel="Towards the target (m)", aspect="equal")
    axes.set_adjustable("datalim")
    figure.colorbar(shade, ax=axes, label="Time (s)", shrink=0.7)
    save_chart(figure, path)


def draw_history(result: StrikeResult, path: Path) -> None:
    """The whole record on the left, and the blow on the right."""
    impact, response, static = result.impact, result.response, result.quasi_static
    figure, grid = new_chart(6.2, rows=4, columns=2, sharex="col", sharey="row")
    span_ms = 1e3 * impact.duration_s
    for column, (start, scale) in enumerate([(0.0, 1.0), (impact.touch_time_s, 1e3)]):
        speed, force, moment, stress = grid[column::2]
        time, first = (impact.motion.time_s - start) * scale, not column
        label = "the club" if first else None
        speed.plot(time, impact.speed_m_s, color="black", linewidth=1, label=label)
        label = "the target" if first else None
        speed.plot(time, impact.target_speed_m_s, color=RED, linewidth=1, label=label)
        force.plot(time, impact.force_N / 1e3, color="black", linewidth=1)
        moment.plot(time, impact.motion.joint_moment_N_m[:, -1], color="black", linewidth=1)
        if isinstance(response, Transient):
            slow = (static.time_s - start) * scale, static.von_mises_MPa
            label = "the club without vibration" if first else None
            stress.plot(*slow, color=BLUE, linewidth=1, linestyle="--", label=label, zorder=3)
        times = (response.time_s - start) * scale
        stress.plot(times, response.von_mises_MPa, color="black", linewidth=1)
    labels = "Knob's speed (m/s)", "Force (kN)", "Base moment (N·m)", "Von Mises (MPa)"
    for axes, label in zip(grid[::2], labels, strict=True):
        axes.set_ylabel(label, fontsize=9)
    grid[-2].set(xlabel="Time (s)", xlim=(0, impact.motion.time_s[-1]), ylim=(0, None))
    grid[-1].set(xlabel="From the first touch (ms)", xlim=(-0.2 * span_ms, 1.8 * span_ms))
    figure.align_ylabels()
    save_chart(figure, path, 3)


def draw_sensitivity(rows: Mapping[str, Sequence[Mapping[str, Any]]], path: Path) -> None:
    """`rows` has the runs for each key. The first of each is the study's own."""
    figure, grid = new_chart(6.6, rows=4, columns=3, sharex="col", sharey="row")
    for column, (key, (title, scale)) in enumerate(_CONTACT_AXES.items()):
        own, runs = rows[key][0], sorted(rows[key], key=lambda row: row["value"])
        force, duration, impulse, stress = grid[column::3]
        for axes, name, factor, colour, label in (
            (force, "peak_force_N", 1e-3, "black", None),
            (duration, "duration_s", 1e3, "black", None),
            (impulse, "impulse_N_s", 1, "black", None),
            (stress, "quasi_static_peak_von_mises_MPa", 1, BLUE, "without vibration"),
            (stress, "transient_peak_von_mises_MPa", 1, "black", None),
        ):
            if own[name] is None:
                continue
            values = factor * np.array([row[name] for row in runs], dtype=float)
            style = {"color": colour, "linewidth": 1, "linestyle": "--" if label else "-"}
            label = None if column else label
            axes.plot([row["value"] for row in runs], values, marker=".", **style, label=label)
            label = "this study" if axes is grid[0] else None
            axes.plot(own["value"], factor * own[name], "o", color=RED, markersize=5, label=label)
        stress.set(xlabel=title, xscale=scale)
        stress.xaxis.set_major_formatter("{x:g}")
    labels = "Peak force (kN)", "Duration (ms)", "Impulse (N·s)", "Von Mises (MPa)"
    for axes, label in zip(grid[::3], labels, strict=True):
        axes.set(ylabel=label, ylim=(0, None))
    figure.align_ylabels()
    save_chart(figure, path)


def _flesh(result: StrikeResult | BoneStrike, sample: int) -> Floats:
    motion = result.impact.motion
    joints, angle = motion.joint_position_m[sample], motion.angle_rad[sample]
    across = result.tail.radius_m[:, None] * np.column_stack([-np.sin(angle), np.cos(angle)])
    return np.vstack([joints + across, (joints - across)[::-1]])
