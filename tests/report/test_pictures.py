"""Pictures are checked by their pixels: the right colour, in the right place, at the right size."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy.spatial.transform import Rotation
from shapes import block

import fossilfea as ff
from fossilfea.geometry.regions.selection import select_patch
from fossilfea.report.scenes.drawing import render
from fossilfea.report.scenes.drawing.plate import draw_plate, frame_views
from fossilfea.report.scenes.drawing.views import View
from fossilfea.report.scenes.field_scene import field_scene
from fossilfea.report.scenes.picker import TITLE
from fossilfea.report.scenes.style import Style


@pytest.fixture(scope="module")
def bent():
    """In tension on -x and in compression on +x, with a stiffer half at +y."""
    materials = [
        ff.Material("soft", "10 GPa", 0),
        ff.Material("stiff", "30 GPa", 0, where=ff.End("+y", "5 mm")),
    ]
    hold = [ff.Fixed(ff.End("-z", "0 mm")), ff.Fixed(ff.Everywhere(), "y")]
    load = ff.Force(ff.End("+z", "0 mm"), "10 0 0 N")
    return ff.Model(block(cells=(4, 4, 20)), materials, hold, load).solve()


@pytest.fixture(params=["pyvista", "matplotlib"])
def renderer(request, monkeypatch):
    if request.param == "matplotlib":
        monkeypatch.setattr(render, "has_opengl", lambda: False)
    elif not render.has_opengl():
        pytest.skip("needs OpenGL")


@pytest.mark.usefixtures("renderer")
def test_each_view_shows_its_own_side_to_scale(bent):
    style = Style("stress_zz", view=["left", "right"], range="-3 3 MPa")
    scene = field_scene(bent.case(), style)
    cameras = frame_views(scene.points_mm, style.views_of(bent.mesh.size_m))
    left, right = (image.astype(int) for image in render.render(scene, cameras, 400))
    row, width = left.shape[0] // 2, left.shape[1]
    assert left[row, width // 4, 0] > left[row, width // 4, 2] + 30  # red, with the root at left
    assert right[row, -width // 4, 2] > right[row, -width // 4, 0] + 30
    height_mm = (left[:, width // 4].min(1) < 240).sum() * cameras[0].width_mm / width
    assert height_mm == pytest.approx(10, abs=0.6)


def test_drawing_goes_on_after_its_process_was_killed(bent):
    if not render.has_opengl():
        pytest.skip("needs OpenGL")
    scene = field_scene(bent.case(), Style())
    cameras = frame_views(scene.points_mm, [View.named("+x", bent.mesh.size_m)])
    before = render.render(scene, cameras, 100)
    render._renderer(os.getpid())._process.kill()
    assert np.array_equal(render.render(scene, cameras, 100), before)


def test_a_cut_keeps_each_materials_own_stress(bent):
    kept, face = field_scene(bent.case(), Style("stress_zz", cut=("0 0 52 mm", "+z"))).shapes
    assert kept.points_mm[:, 2].max() == pytest.approx(52) == face.points_mm[:, 2].min()
    middles, stress = face.points_mm[face.triangles].mean(1), face.values[face.triangles].mean(1)
    exact = -10 * 48 * (middles[:, 0] - 5) / (1e4 / 12) * np.where(middles[:, 1] > 5, 1.5, 0.5)
    assert np.abs(stress - exact).max() < 0.03 * np.abs(exact).max()
    with pytest.raises(ff.InputError, match="misses the specimen by 20 mm"):
        field_scene(bent.case(), Style(cut=("0 0 120 mm", "+z")))


def test_vectors_and_deformed_shapes(bent):
    _, tension, compression = field_scene(bent.case(), Style(vectors=True)).shapes
    assert tension.points_mm[:, 0].mean() < 5 < compression.points_mm[:, 0].mean()
    (shape,) = field_scene(bent.case(), Style(deformed=50)).shapes
    assert shape.points_mm[:, 0].max() == pytest.approx(
        10 + 50 * bent.case().max_displacement_mm, rel=0.01
    )


def test_a_figure_has_the_asked_width_and_resolution(bent, tmp_path):
    bent.plot(
        "principal_strain_1", path=tmp_path / "a.png", view="dorsal", width="3.5 inch", dpi=200
    )
    with Image.open(tmp_path / "a.png") as image:
        assert image.width == 700 and image.info["dpi"][0] == pytest.approx(200, abs=0.1)
    with pytest.raises(ff.InputError, match="Did you mean 'colour_map'"):
        bent.plot(colormap="magma")
    with pytest.raises(ff.InputError, match="suffix cannot be"):
        bent.plot(path=tmp_path / "a.docx")


def test_the_axes_and_the_scale_bar_stand_clear_of_the_specimen(bent, tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(render, "has_opengl", lambda: False)
    monkeypatch.setattr(Figure, "savefig", lambda f, path, **_: figures.append(f) or path.touch())
    turns = Rotation.random(12, 0).as_matrix()
    steepest = Rotation.from_euler("z", 45, degrees=True).as_matrix()
    views = [View("a view", axes) for axes in (np.eye(3), steepest, *turns)]
    draw_plate(field_scene(bent.case(), Style()), views, tmp_path / "a.svg", dpi=72)
    for panel in figures[0].axes[: len(views)]:
        picture, page = panel.images[0].get_window_extent(), panel.get_window_extent()
        assert len(panel.texts) >= 4
        for mark in (*panel.texts[1:], *panel.lines):
            assert (
                page.y0 <= mark.get_window_extent().y0 <= mark.get_window_extent().y1 <= picture.y0
            )


def test_views_are_never_mirrored():
    for name in ("dorsal", "ventral", "left", "cranial", "oblique", "opposite", [1, 2, 3]):
        assert np.linalg.det(View.named(name, np.array([2, 1, 5])).axes) == pytest.approx(1)


def test_with_no_opengl_a_picture_is_still_drawn_and_says_how(bent, tmp_path, monkeypatch):
    monkeypatch.setenv("FOSSILFEA_RENDERER", "matplotlib")
    monkeypatch.chdir(tmp_path)
    render.has_opengl.cache_clear()
    with pytest.warns(ff.FossilFEAWarning) as raised:
        bent.plot(view="+x", dpi=50)
    render.has_opengl.cache_clear()
    assert [str(warning.message).split()[-1] for warning in raised] == [
        "[no-display]",
        "[no-opengl]",
    ]
    assert (tmp_path / "von_mises.png").stat().st_size > 1000


@pytest.fixture
def screen():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    start = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(start, stdout=subprocess.PIPE, text=True) as server:
        yield {**os.environ, "DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def drive_pick(screen, arguments, actions):
    """Open the window, do the xdotool actions from its middle, close it, and return the output."""

    def xdotool(*words):
        return subprocess.run(
            ["xdotool", *words], env=screen, capture_output=True, text=True, timeout=300
        ).stdout

    start = [sys.executable, "-m", "fossilfea", "pick", *map(str, arguments)]
    with subprocess.Popen(start, env=screen, stdout=subprocess.PIPE, text=True) as pick:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", TITLE).split()[0]
            # The window shows a moment before it listens, so the actions may need repeating.
            for _ in range(20):
                xdotool("mousemove", "--window", window, "512", "384", *actions.split(), "key", "q")
                with suppress(subprocess.TimeoutExpired):
                    return pick.communicate(timeout=15)[0]
            pytest.fail("the window did not close")
        finally:
            pick.kill()


def test_pick_prints_a_click_and_saves_a_painted_patch(screen, tmp_path):
    slab = block((60, 4, 100), (30, 1, 50))
    ff.write_mesh(slab, tmp_path / "slab.vtu")
    arguments = [tmp_path / "slab.vtu", "--units", "mm", "--radius", "6 mm"]
    printed = drive_pick(screen, arguments, "click 3")
    point = np.array(printed.split('"')[1].split()[:3], dtype=float)
    # The ray through the middle of the window leaves the slab's centre along (0.7, 0.6, 0.45).
    assert point == pytest.approx([30 + 2 * 0.7 / 0.6, 4, 50 + 2 * 0.45 / 0.6], abs=0.4)
    assert printed.endswith('radius = "6 mm" }\n')

    stroke = "mousedown 3 " + "mousemove_relative 15 0 " * 6 + "mouseup 3"
    assert "patch = " in drive_pick(screen, [*arguments, "--save", tmp_path / "patch.stl"], stroke)
    patch = select_patch(ff.OnPatch(ff.read_surface(tmp_path / "patch.stl", "mm")), slab)
    assert (patch.normals[:, 1] > 0.99).all() and patch.area_m2 * 1e6 > 1.5 * np.pi * 36


def test_a_tall_specimen_stands_the_way_up_that_is_asked():
    size = np.array([1.0, 2, 3])
    side, top = Style(view=["+x", "+z"], up="+z").views_of(size)
    assert side.axes == pytest.approx(np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]]))
    assert top.axes == pytest.approx(View.named("+z", size).axes)


def test_the_dorsal_and_ventral_views_face_the_same_way():
    dorsal, ventral = Style(view=["dorsal", "ventral"]).views_of(np.array([2.0, 1, 3]))
    assert ventral.axes == pytest.approx(dorsal.axes * [[1], [-1], [-1]])
