"""What pipeline.py runs in processes of their own. `staged` must work with version 0.1.0 too."""

import json
import re
import sys
import threading
import time
import warnings
from importlib.resources import files
from pathlib import Path

# Time counts to the innermost of these functions that is under way in the main thread.
STAGES = {
    "read_scan": "reading and segmenting",
    "segment": "reading and segmenting",
    "mesh_segmentation": "meshing",
    "solve_cases": "assembly and solve",
    "examine": "buckling, and the test for large deflection",
    "summary": "stress and verdict",
    "write_case": "writing and drawing",
    "written": "writing and drawing",  # the wait for what was begun during the verdict
}
REST = "imports, set-up and the rest"
CLUB_MM3, CLUB_MM2 = 1.83e6, 1.37e5
VOXELS_ALONG_AN_EDGE = 3
BAR = """
geometry = { source = "bar.vtu", units = "mm" }
material = [{ use = "compact" }]
support = [{ where = { end = "-z", depth = "1 mm" } }]
load = [{ where = { end = "+z", depth = "1 mm" }, force = "100 N", direction = "+x" }]
"""


def write_bar(folder):
    """A ready mesh of 240 tetrahedra, and a study of it with the default figures."""
    import meshio
    import skfem

    bar = skfem.MeshTet.init_tensor([0.0, 5, 10], [0.0, 5, 10], [10.0 * n for n in range(11)])
    meshio.write_points_cells(folder / "bar.vtu", bar.p.T, [("tetra", bar.oriented().t.T)])
    (folder / "study.toml").write_text(BAR, "utf-8")


def write_club(folder, elements):
    """The demo's study, with voxels that shrink with the elements."""
    from fossilfea.meshing.sizing import size_for
    from fossilfea.specimens.club import Club
    from fossilfea.specimens.dicom import write_dicom

    size_mm, scan = size_for(CLUB_MM3, CLUB_MM2, int(elements)), folder / "scans" / "tail_club"
    write_dicom(Club().scan((size_mm / VOXELS_ALONG_AN_EDGE, "mm")), scan, "tail club")
    demo = (files("fossilfea.studies.examples.club_scan") / "study.toml").read_text("utf-8")
    study = re.sub(r"(?m)^element_size = .*", f'element_size = "{size_mm:.4f} mm"', demo)
    (folder / "study.toml").write_text(study, "utf-8")


def staged(folder):
    """Run a study, and note fifty times a second what stage it is at."""
    import fossilfea

    samples, main = [], threading.get_ident()

    def sample():
        while True:
            frame = sys._current_frames()[main]
            while frame and frame.f_code.co_name not in STAGES:
                frame = frame.f_back
            samples.append((time.time(), STAGES[frame.f_code.co_name] if frame else REST))
            del frame  # or its arrays would outlive it
            time.sleep(0.02)

    threading.Thread(target=sample, daemon=True).start()
    fossilfea.run_study(folder / "study.toml", "out")
    Path("stages.json").write_text(json.dumps(samples[:]))


def workbench(folder):
    """Run the demo's study as the workbench does, and again with its load turned and resized."""
    from fossilfea.studies.shipped import copy_example
    from fossilfea.workbench.folder import Folder
    from fossilfea.workbench.runs import Run
    from fossilfea.workbench.workers import Worker

    study, worker, seconds = copy_example("club-scan", folder), Worker(), []
    for force, way in (("1127 N", "[-1, 0, 0]"), ("900 N", "[-3, 1, 0]")):
        text = study.read_text("utf-8").replace("1127 N", force).replace("[-1, 0, 0]", way)
        study.write_text(text, "utf-8")
        run = Run(study, Folder(folder), worker)
        while run.is_running:
            time.sleep(0.05)
        if (state := run.state())["status"] != "done":
            sys.exit(state["text"])
        seconds.append(state["seconds"])
        run.close()
    worker.stop()
    Path("seconds.json").write_text(json.dumps(seconds))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    step, folder, *others = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    globals()[step](Path(folder).resolve(), *others)
