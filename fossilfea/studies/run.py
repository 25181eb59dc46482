"""From a study file to its output folder."""

from __future__ import annotations

import os
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fossilfea.base.errors import InputError, about, warn
from fossilfea.base.files.hashing import content_hash
from fossilfea.base.files.output_folder import OutputFolder, output_folder
from fossilfea.base.files.reading import note_read, recording_reads
from fossilfea.base.runtime.progress import Cancel, Report, watching
from fossilfea.base.runtime.workers import check_workers
from fossilfea.base.schema.table import parse
from fossilfea.fem.system.solver_cache import SolverCache
from fossilfea.report.page.document import Page
from fossilfea.report.scenes.drawing.render import rendering_warnings
from fossilfea.report.viewer.embedding import content_of, notebook_html
from fossilfea.studies.catalogue import USUAL_KIND, study_class
from fossilfea.studies.context import BaseStudy, Context, Inputs
from fossilfea.studies.document.expansion import Run, expand
from fossilfea.studies.document.read import read_document
from fossilfea.studies.output import Provenance, answer_of, write_report, write_summary
from fossilfea.studies.sweep.request import CHECK, Request
from fossilfea.studies.sweep.runner import run_many


@dataclass(frozen=True, repr=False)
class StudyResult:
    """What a study found, and where its report is."""

    summary: dict[str, Any]
    """The content of summary.json."""
    report: Path
    text: str

    def _repr_html_(self) -> str:
        page = self.report.read_text("utf-8") if self.report.is_file() else ""
        return notebook_html(repr(self), content_of(page))

    def __repr__(self) -> str:
        return f"{self.text}\nReport: {self.report}"


def run_study(
    study: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Report | None = None,
    cancel: Cancel | None = None,
) -> StudyResult:
    """Run a study file. Earlier output in `out` stays whole until the new output is complete.

    A study that is stopped goes on from where it was, when the same call is made again. If only
    some runs fail, the output is kept, and then an error is raised.

    Parameters
    ----------
    study, out : path-like
        The study file, and the folder to write.
    workers : int, optional
        The most local processes among which the work is shared.
    scheduler : str, optional
        The address of a Dask scheduler, to send the work to instead.
    progress : callable, optional
        `progress(stage, fraction)` is told what is being done. The fraction may be None.
    cancel : callable, optional
        `cancel()` is asked often, and once it returns True, `Cancelled` is raised.

    Returns
    -------
    StudyResult
        Its `summary` is the content of summary.json, and its `report` the page's path.
    """
    check_workers(workers, scheduler)
    with watching(progress, cancel):
        return carry_out(Path(study), Path(out), True, workers, scheduler)


def check_study(
    study: str | os.PathLike[str], out: str | os.PathLike[str] | None = None
) -> StudyResult:
    """Draw a study's regions, supports and loads, and estimate its cost, without solving it.

    Parameters
    ----------
    study : path-like
        The study file.
    out : path-like, optional
        The folder to write. The default is beside the study, with "-check" after its name.

    Returns
    -------
    StudyResult
        Its `report` is the page to look at.
    """
    path = Path(study)
    folder = Path(out or path.parent / f"{path.stem}-check")
    return carry_out(path, folder, False, 1, None)


def carry_out(
    path: Path,
    out: Path,
    solving: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    cache: SolverCache | None = None,
) -> StudyResult:
    """A run or a check. A study of one run takes its solver from `cache`, and leaves it there."""
    with about(path), recording_reads():
        planned = load_study(note_read(path))
        run, first = planned[0]
        title = first.title or path.stem
        request = Request(path, content_hash(path), title, out, solving, workers, scheduler)
        with output_folder(out, "run" if solving else CHECK) as output:
            if run.choices:
                summary, text = run_many(planned, request, output)
            else:
                summary, text = _run_one(first, request, output, cache)
        for each in summary.get("runs", [summary]):
            if faults := each.get("faults"):
                which = f"run {each['id']}: " if "id" in each else ""
                drawn = f"The model is drawn as far as it goes in {out / 'report.html'}."
                raise InputError(which + "\n".join([*faults, drawn]))
    return StudyResult(summary, out / "report.html", f"{answer_of(summary)}\n\n{text}".strip())


def load_study(path: Path) -> list[tuple[Run, BaseStudy]]:
    """Every run of a study file, each checked as far as it can be without long work."""
    planned = []
    for run in expand(read_document(path)):
        with about(f"run '{run.label}'") if run.choices else nullcontext():
            study = parse(study_class(run.document.get("kind", USUAL_KIND)), run.document)
            if not run.choices:
                study.check(Inputs(path))
        planned.append((run, study))
    return planned


def _run_one(
    study: BaseStudy, request: Request, output: OutputFolder, cache: SolverCache | None
) -> tuple[dict[str, Any], str]:
    inputs, page, warnings = Inputs(request.study), Page(request.title), []
    inputs.solver_cache = cache
    if request.scheduler is not None and not study.uses_workers:
        message = "This study is one run, with nothing to share out, so it ran on this machine."
        warnings.append(warn("scheduler-unused", message))
    with output.replacing() as folder, inputs.watching():
        study.check(inputs)
        sharing = request.workers, request.scheduler
        context = Context(inputs, folder, page, {}, True, *sharing, study.upward)
        inputs.hashes()  # now, because a file may be edited during a long run
        outcome = study.run(context) if request.solving else study.inspect(context)
        warnings += [*outcome.warnings, *rendering_warnings()]
        provenance = Provenance(request.with_study(inputs.hashes()))
        summary = write_summary(
            folder, request.kind_of(study), page.title, outcome.summary, warnings, provenance
        )
        write_report(folder, page, summary)
    return summary, outcome.text
