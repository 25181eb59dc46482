import numpy as np
import pytest
from matplotlib.figure import Figure
from shapes import block

import fossilfea as ff
from fossilfea.report.scenes.drawing.plate import frame_views
from fossilfea.report.scenes.drawing.render import render
from fossilfea.report.scenes.drawing.scene import Scene
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.grid_views import draw_on_grid, outside
from fossilfea.specimens.long_bone import LongBone


@pytest.mark.parametrize("side", ["+x", "-x", "+y", "-y", "+z", "-z"])
def test_the_grid_reads_a_box_s_own_coordinates(side):
    bar = block((10, 20, 40), (1, 1, 1))
    moved_mm = np.add(bar.points_mm, (5, -30, 12))
    box = outside(ff.Mesh((moved_mm, "mm"), {"tetra": bar.blocks[0].nodes}))
    # The box is off the middle of the picture, so that a mirrored axis would show.
    framed = np.vstack([box.points_mm, (40, 20, 70)])
    cameras = frame_views(framed, [View.named(side, np.ptp(framed, axis=0))])
    (image,) = render(Scene((box,)), cameras, 300)
    draw_on_grid(axes := Figure().subplots(), cameras[0], image)

    rows, columns = np.nonzero(image.min(2) < 240)
    spans = {"x (mm)": (5, 15), "y (mm)": (-30, -10), "z (mm)": (12, 52)}
    for shares, (start, end), label in (
        (columns / image.shape[1], axes.get_xlim(), axes.get_xlabel()),
        (1 - rows / image.shape[0], axes.get_ylim(), axes.get_ylabel()),
    ):
        read = start + shares * (end - start)
        assert (read.min(), read.max()) == pytest.approx(spans[label], abs=0.6)


def test_a_scan_s_outside_lies_on_its_specimen():
    points_mm = outside(LongBone("300 mm").segmentation("3 mm")).points_mm
    assert (points_mm[:, 2].min(), points_mm[:, 2].max()) == pytest.approx((0, 300), abs=3)
