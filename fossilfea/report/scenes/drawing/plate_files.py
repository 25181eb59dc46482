"""A plate's lettering and its rendered images, put together and saved as journals ask."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fossilfea.base.files.atomic import atomic_file
from fossilfea.report.charts.frame import save_figure
from fossilfea.report.scenes.drawing.opengl import Image

Place = tuple[Any, tuple[float, float, float, float]]
"""Axes, and an image's extent in them."""
LayOut = Callable[[], tuple[Any, list[Place]]]
Images = Callable[[], list[Image]]

_RASTERS: dict[str, dict[str, Any]] = {
    ".png": {"compress_level": 4},
    **{suffix: {"compression": "tiff_lzw"} for suffix in (".tif", ".tiff")},
    **{suffix: {} for suffix in (".jpg", ".jpeg")},
}
FORMATS = (*_RASTERS, ".pdf", ".svg", ".eps")

_waiting: ContextVar[list[Callable[[], Callable[[], None]]]] = ContextVar("plates")


@contextmanager
def plates_together() -> Iterator[None]:
    """The files of plates that are drawn within the block appear at its end.

    Meanwhile one plate is rendered, while another is lettered and a third is compressed.
    """
    plates: list[Callable[[], Callable[[], None]]] = []
    token = _waiting.set(plates)
    try:
        yield
    finally:
        _waiting.reset(token)
    with ThreadPoolExecutor(1) as saver:
        for saved in [saver.submit(copy_context().run, letter()) for letter in plates]:
            saved.result()


def save_plate(lay_out: LayOut, images: Images, paths: Sequence[Path]) -> None:
    letter = partial(_letter, lay_out, images, paths)
    if (waiting := _waiting.get(None)) is None:
        letter()()
    else:
        waiting.append(letter)


def _letter(lay_out: LayOut, images: Images, paths: Sequence[Path]) -> Callable[[], None]:
    """Do Matplotlib's part, and return the rest, which any thread may do."""
    import matplotlib
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    figure, places = lay_out()
    figure.set_facecolor("none")
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    lettering = np.array(canvas.buffer_rgba())
    corners = [axes.transData.transform((left, top)) for axes, (left, _, _, top) in places]
    rasters = [path for path in paths if path.suffix.lower() in _RASTERS]
    if vectors := [path for path in paths if path not in rasters]:
        for (axes, extent), image in zip(places, images(), strict=True):
            axes.imshow(image, extent=extent, aspect="auto", interpolation="none")
        true_type: Any = {"pdf.fonttype": 42, "ps.fonttype": 42}
        with matplotlib.rc_context(true_type):
            for path in vectors:
                save_figure(figure, path, dpi=figure.dpi, facecolor="white")
    return partial(_save_rasters, lettering, corners, images, rasters, figure.dpi)


def _save_rasters(
    lettering: Image, corners: Sequence[Any], images: Images, paths: Sequence[Path], dpi: float
) -> None:
    """The images have the page's own pixels. To resample them would take longer than all else."""
    from PIL.Image import fromarray, new

    over = fromarray(lettering)
    page = new("RGB", over.size, "white")
    for (left, top), image in zip(corners, images(), strict=True):
        page.paste(fromarray(image), (round(left), round(over.height - top)))
    page.paste(over, mask=over)
    for path in paths:
        with atomic_file(path) as scratch:
            page.save(scratch, dpi=(dpi, dpi), **_RASTERS[path.suffix.lower()])
