"""An expanded study from start to end: its runs, and then the output that gathers them."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fossilfea.base.errors import Cancelled, InputError, ResultWarning, warn_all
from fossilfea.base.files.output_folder import OutputFolder
from fossilfea.base.files.scratch import temporary_folder, writing
from fossilfea.base.files.store import Store, software_versions
from fossilfea.base.records import evolve
from fossilfea.base.runtime.progress import progress
from fossilfea.report.page.document import Page
from fossilfea.report.page.runs_methods import methods_of_runs
from fossilfea.report.scenes.drawing.render import rendering_warnings
from fossilfea.studies.context import Context, Outcome
from fossilfea.studies.output import Provenance, answer_of, write_report, write_summary
from fossilfea.studies.sweep.dispatch import Dispatch, Planned
from fossilfea.studies.sweep.findings import add_findings
from fossilfea.studies.sweep.job import Done
from fossilfea.studies.sweep.report import add_runs
from fossilfea.studies.sweep.request import Request
from fossilfea.studies.sweep.tidy import Tidy

SAVED_RUNS = ".fossilfea-runs"

_MOST_WARNINGS_OF_A_KIND = 4


def run_many(
    planned: Planned, request: Request, output: OutputFolder
) -> tuple[dict[str, Any], str]:
    """The summary and the text. A run that fails becomes a row with its error."""
    with _saved_runs(request) as saved:
        dispatch = Dispatch(planned, request, saved)
        dispatch.check()
        output.require_replaceable()
        dispatch.carry_out()
        failed = {planned[number][0].id: why for number, why in sorted(dispatch.failed.items())}
        if len(failed) < len(planned):
            with output.replacing() as folder:
                written = _write(planned, request, dispatch, folder)
        for name, failure in failed.items():
            if failure.bug is not None:
                raise RuntimeError(f"In run {name}:\n{failure.bug}")
        for name, failure in failed.items():
            count = (
                f"{len(failed)} of {len(planned)} runs failed, and the rest are in {request.out}"
            )
            raise InputError(
                f"{count if len(failed) < len(planned) else 'Every run failed'}. "
                f"The first was {name}: {failure.error}"
            )
    return written


@contextmanager
def _saved_runs(request: Request) -> Iterator[Store]:
    """They stay until every run has succeeded and the output is in place."""
    if not request.solving:
        with temporary_folder() as scratch:
            yield Store(Path(scratch))
        return
    # Another study may have been stopped here, and its runs are not ours to remove.
    study, out = request.study.resolve(), request.out.resolve()
    owner = Path(os.path.relpath(study, out)) if study.anchor == out.anchor else study
    saved = Store(request.out / SAVED_RUNS, f"{zlib.crc32(os.fsencode(owner.as_posix())):08x}-")
    try:
        yield saved
    except (KeyboardInterrupt, Cancelled) as interruption:
        interruption.add_note("Finished runs are saved: the same command goes on from them.")
        raise
    saved.clear()


def _write(
    planned: Planned, request: Request, dispatch: Dispatch, folder: Path
) -> tuple[dict[str, Any], str]:
    (first_run, first), page = planned[0], Page(request.title)
    entries, lines, warned, methods = [], list[str](), {}, dict[str, list[str]]()
    outcomes, rows, versions = dict[str, Outcome](), {}, dict[str, str]()
    leads: dict[str, Any] = {}
    with progress("Gathering the runs") as advance:
        for number, (run, study) in enumerate(planned):
            advance(number / len(planned))
            entry = {"id": run.id, "choices": run.choices, "error": None}
            if failure := dispatch.failed.get(number):
                entries.append({**entry, "error": failure.error})
                warned[run.id] = [ResultWarning("run-failed", f"It failed: {failure.error}")]
                continue
            done, own = dispatch.done(number), folder / "runs" / run.id
            summary = _write_run(done, request.kind_of(study), request, own)
            if dispatch.full_output:
                write_report(own, done.page, summary)
                said = [*filter(None, (answer_of(summary), done.outcome.text))]
                lines += [f"run {run.id}", *said, ""] * bool(said)
            entries.append({**summary, **entry, "folder": f"runs/{run.id}"})
            label = run.id if run.label in outcomes else run.label
            outcomes[label], methods[label] = done.outcome, done.page.methods
            leads[label] = done.page.lead, done.page.viewer
            rows[run.id], warned[run.id] = done.outcome.rows, list(done.outcome.warnings)
            versions |= dict(done.provenance.versions.items() - software_versions().items())

    errors = {planned[number][0].id: why.error for number, why in dispatch.failed.items()}
    tidy = Tidy([run for run, _ in planned], rows, errors)
    tidy.write(folder / "runs.csv")
    context = Context(dispatch.inputs, folder, page, full_output=dispatch.full_output)
    figures: dict[str, Any] = {"runs": entries, "runs_resumed": dispatch.resumed}
    answers = {name: o.summary["answer"] for name, o in outcomes.items() if o.summary.get("answer")}
    if answer := first.answer_across(answers):
        figures, label = {"answer": answer, **figures}, answer.get("run", next(iter(answers)))
        lead, page.viewer = leads[label]
        if lead:
            page.lead = {**lead, "caption": f"The run “{label}”. {lead['caption']}"}
    if request.solving:
        first.headline(outcomes, context)
    warnings, columns = _gathered(warned), tidy.columns
    if request.solving and first_run.design.varied:
        found = add_findings(first_run.design, tidy, context)
        figures["sweep"], warnings = found.summary, [*warnings, *found.warnings]
        lines.append(found.text)
        if not dispatch.full_output:
            columns = [*tidy.inputs, *tidy.row_keys, *found.summary["outputs"]]
    add_runs(page, columns, tidy.rows, linked=dispatch.full_output)
    first.compare(outcomes, context)
    if any(methods.values()):
        page.methods += methods_of_runs(methods)
    if versions:
        theirs = ", ".join(f"{name} {version}" for name, version in sorted(versions.items()))
        message = f"Some runs were made with other versions than are here: {theirs}."
        warnings.append(
            ResultWarning("versions-differ", f"{message} Each run's summary has its own.")
        )
    warnings = [*warn_all(warnings), *rendering_warnings()]
    provenance = Provenance(request.with_study(dispatch.inputs.hashes()))
    summary = write_summary(
        folder, request.kind_of(first), page.title, figures, warnings, provenance
    )
    write_report(folder, page, summary)
    if dispatch.resumed:
        lines.append(f"{dispatch.resumed:,} of {len(planned):,} runs were saved from before.")
    return summary, "\n".join(lines).rstrip() or f"{len(planned):,} runs are in runs.csv."


def _write_run(done: Done, kind: str, request: Request, folder: Path) -> dict[str, Any]:
    folder.mkdir(parents=True)
    for name, content in done.files.items():
        if (path := folder / name).resolve().is_relative_to(folder.resolve()):
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    provenance = evolve(done.provenance, hashes=request.with_study(done.provenance.hashes))
    outcome = done.outcome
    return write_summary(
        folder, kind, done.page.title, outcome.summary, outcome.warnings, provenance
    )


def _gathered(warned: Mapping[str, Sequence[ResultWarning]]) -> list[ResultWarning]:
    """A warning that many runs share is given once."""
    by_code: dict[str, list[tuple[str, str]]] = {}
    for name, warnings in warned.items():
        for warning in dict.fromkeys(warnings):
            by_code.setdefault(warning.code, []).append((name, warning.message))
    gathered = []
    for code, found in by_code.items():
        if (count := len(dict(found))) <= _MOST_WARNINGS_OF_A_KIND:
            gathered += [ResultWarning(code, f"Run {name}: {message}") for name, message in found]
        else:
            first = found[0][0]
            place = f"In {count:,} of {len(warned):,} runs, such as {first}"
            gathered += [
                ResultWarning(code, f"{place}: {text}") for name, text in found if name == first
            ]
    return gathered
