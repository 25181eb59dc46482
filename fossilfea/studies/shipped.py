"""The shipped examples, and the demo, which is one of them."""

from __future__ import annotations

import filecmp
import importlib
import math
import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fossilfea.base.errors import InputError, suggest
from fossilfea.base.files import scratch
from fossilfea.base.files.manifest import MANIFEST
from fossilfea.base.files.reading import note_written
from fossilfea.base.runtime.progress import progress
from fossilfea.base.runtime.threads import thread_count
from fossilfea.base.runtime.worker_process import WorkerFailed, importing_meanwhile, run_in_worker
from fossilfea.studies.catalogue import EXAMPLES

if TYPE_CHECKING:
    from fossilfea.studies.run import StudyResult

DEMO_FOLDER = "fossilfea-demo"
_DEMO_NEEDS = (
    "fossilfea.studies.run",
    "fossilfea.studies.solid.static",
    "pydicom",
    "fossilfea.meshing.request",
    "matplotlib",
)


def list_examples() -> dict[str, str]:
    """Each example's name, and the first line of its study file."""
    studies = {name: (_folder(name) / "study.toml").read_text("utf-8") for name in sorted(EXAMPLES)}
    return {name: text.partition("\n")[0].lstrip("# ") for name, text in studies.items()}


def _folder(name: str) -> Path:
    return Path(importlib.import_module(EXAMPLES[name]).__path__[0])


def copy_example(name: str, folder: str | os.PathLike[str]) -> Path:
    """Write a shipped study and its inputs into a folder.

    Parameters
    ----------
    name : str
        One that `fossilfea example` lists.
    folder : path-like
        A file that is already there and differs is never replaced.

    Returns
    -------
    pathlib.Path
        The study file.
    """
    if name not in EXAMPLES:
        raise InputError(f"There is no example '{name}'. {suggest(name, EXAMPLES)}")
    source, target = _folder(name), Path(folder)
    with scratch.temporary_folder() as temporary, progress("Writing the example"):
        made = Path(temporary)
        shutil.copytree(
            source, made, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py", "__pycache__")
        )
        if (source / "inputs.py").exists():
            importlib.import_module(f"{EXAMPLES[name]}.inputs").write(made)
        files = [path.relative_to(made) for path in made.rglob("*") if path.is_file()]
        files = [file for file in files if file.name != MANIFEST]
        for file in files:
            if (target / file).exists() and not filecmp.cmp(made / file, target / file, False):
                raise InputError(
                    f"{target / file}: this exists and differs from the example's, so nothing "
                    "was written. Choose another folder, or delete it."
                )
        if missing := [file for file in files if not (target / file).exists()]:
            with scratch.made(target), scratch.writing(target), scratch.scratch_in(target) as near:
                for file in missing:  # each appears whole or not at all
                    (target / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(made / file, near / "next").replace(target / file)
                    note_written(target / file)
    return target / "study.toml"


def run_demo(out: str | os.PathLike[str] = DEMO_FOLDER) -> StudyResult:
    """Write a synthetic tail club as DICOM files under `out`, and take it to a report."""
    copy, study = partial(copy_example, "club-scan", Path(out) / "input"), None
    if thread_count() > 1:
        ahead = importing_meanwhile(*_DEMO_NEEDS)
        with suppress(WorkerFailed), progress("Writing the example"), ahead:
            study = run_in_worker(copy, timeout_s=math.inf)
    from fossilfea.studies.run import run_study

    return run_study(study or copy(), out)
