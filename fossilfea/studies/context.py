"""What a study is given while it runs, and what it hands back."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from fossilfea.base.errors import InputError, MeshingError, ResultWarning, suggest
from fossilfea.base.files.hashing import content_hash, covers
from fossilfea.base.files.paths import find_path
from fossilfea.base.files.reading import absolute, note_read, recording_reads, watching_reads
from fossilfea.base.records import Floats
from fossilfea.base.runtime.progress import stop_if_cancelled
from fossilfea.base.schema.table import Table
from fossilfea.report.page.answer import across_runs
from fossilfea.report.page.blow import blow_across_runs
from fossilfea.report.page.document import Page

if TYPE_CHECKING:
    from fossilfea.fem.system.solver_cache import SolverCache

Value = TypeVar("Value")
Shared = dict[str, tuple[str, Any, set[Path]]]
"""For each slot: the latest key, its value, and the files that were read to make it."""

_PACKAGE = absolute(__file__).parents[1]


class Inputs:
    """The files that a study reads, and results that its runs can share."""

    solver_cache: SolverCache | None = None
    """In a sweep or the workbench, where a run leaves its prepared solver for the next."""

    def __init__(self, study: Path, shared: Shared | None = None) -> None:
        self.study, self.folder = study, study.parent
        self.files: dict[str, Path] = {}
        """Those that have been asked for or read, by their names from the study's folder."""
        self.is_first_run = True
        self._hashes: dict[str, str] = {}
        self._latest = {} if shared is None else shared

    def path(self, written: str) -> Path:
        """A path from the study file, which must exist. Its hash goes into the summary."""
        name, path = self._find(written)
        self.files.setdefault(name, path)
        return note_read(path)

    def watching(self) -> AbstractContextManager[None]:
        """Whatever a reader opens inside the block counts too, such as a header's data file."""
        return watching_reads(self._add_read)

    def hashes(self) -> dict[str, str]:
        """SHA-256 of each file, as it was when this was first asked."""
        for name in self.files.keys() - self._hashes.keys():
            self._hashes[name] = content_hash(self.files[name])
        return {name: self._hashes[name] for name in self.files}

    def apart(self) -> Inputs:
        """The same inputs with an empty record of files, to learn which of them one step reads."""
        fresh = copy.copy(self)
        fresh.files, fresh._hashes = {}, {}
        return fresh

    def shared(self, slot: str, key: str, make: Callable[[], Value]) -> Value:
        """`make()`, unless this process's last call for the slot had the same key.

        It only saves time, so `key` must say all that the value depends on.
        """
        if slot not in self._latest or self._latest[slot][0] != key:
            self._latest.pop(slot, None)
            try:
                with recording_reads() as read:
                    self._latest[slot] = key, make(), read
            except MeshingError as error:  # or every run of a sweep would take as long to fail
                self._latest[slot] = key, MeshingError(*error.args), read
                raise
        for path in self._latest[slot][2]:
            note_read(path)
        if isinstance(failure := self._latest[slot][1], MeshingError):
            raise MeshingError(*failure.args)
        value: Value = self._latest[slot][1]
        return value

    def agreed(self, slot: str, make: Callable[[], Value]) -> Value:
        """A few plain numbers, made by the earliest run that asks, and then used by all."""
        return self.shared(slot, "", make)

    def _add_read(self, path: Path) -> None:
        known = [_PACKAGE, *map(absolute, (self.study, *self.files.values()))]
        if any(covers(place, path) for place in known) or not path.is_file():
            return
        if any(covers(place.resolve(), path.resolve()) for place in known):
            return
        name = self._name_of(path)
        self.files[name], self._hashes[name] = path, content_hash(path)

    def _name_of(self, path: Path) -> str:
        """As the study would write it: from its own folder, or like a file that it names."""
        if path.is_relative_to(folder := absolute(self.folder)):
            return path.relative_to(folder).as_posix()
        for name, place in self.files.items():
            if path.is_relative_to(beside := absolute(place).parent):
                return (PurePosixPath(name).parent / path.relative_to(beside).as_posix()).as_posix()
        if path.anchor != folder.resolve().anchor:
            return path.as_posix()
        return Path(os.path.relpath(path, folder.resolve())).as_posix()

    def _find(self, written: str) -> tuple[str, Path]:
        name = written.replace("\\", "/")
        path = find_path(self.folder, name)
        if not name.strip() or "\0" in name or not path.exists():
            nearby = (
                [entry.name for entry in path.parent.glob("*")][:200]
                if path.parent.is_dir()
                else []
            )
            close = suggest(path.name, nearby)
            raise InputError(
                f"'{written}' does not exist. Paths are relative to the study file's folder, "
                f"{self.folder.resolve()}. {close if close.startswith('Did') else ''}".strip()
            )
        return name, path


@dataclass(frozen=True)
class Context:
    inputs: Inputs
    folder: Path
    """Where to write pictures, tables and meshes. It becomes the output once the run succeeds."""
    page: Page
    choices: Mapping[str, Any] = field(default_factory=dict)
    """In a run of an expanded study: its specimen, its variant and its varied values."""
    full_output: bool = True
    """False in a large sweep, which keeps only numbers. Pictures and files are then wasted work."""
    workers: int | None = None
    scheduler: str | None = None
    """With `workers`, where a study that `uses_workers` is to do its work."""
    up: Floats | None = None
    """The direction that is up in pictures, which is the study's `upward`."""


@dataclass(frozen=True)
class Outcome:
    summary: Mapping[str, Any]
    """The kind's own keys of summary.json."""
    text: str
    """A few lines for the terminal."""
    rows: Sequence[Mapping[str, Any]]
    """Headline figures, for the tidy table of an expanded study. What names a row comes first."""
    warnings: Sequence[ResultWarning] = ()
    kept: Any = field(default=None, repr=False)
    """Whatever `BaseStudy.compare` needs from this run. Keep it small, and to plain records."""


class BaseStudy(Table):
    """The keys of every kind. A kind adds its own tables, and says how to run them."""

    format_version: int = 1
    """The version of the study file's format."""
    kind: str = "static"
    """Which question the study asks."""
    title: str | None = None
    """The report's heading."""

    editable_files: ClassVar[tuple[str, ...]] = ()
    """Keys that name a file whose values can be varied. Each has a neighbour, KEY_changes."""

    @property
    def uses_workers(self) -> bool:
        """Whether `solve` also takes `workers` and `scheduler`. Such runs go one at a time."""
        return False

    @property
    def upward(self) -> Floats | None:
        """The direction that is up in its pictures, if it has one."""
        return None

    @property
    def follows_first_run(self) -> bool:
        """Whether `run` asks `Inputs.agreed` only after long work, so should wait to begin."""
        return False

    def check(self, inputs: Inputs) -> None:
        """Raise for whatever can be found wrong at once, before any long work starts."""

    def solve(self, inputs: Inputs) -> Any:
        """The result. No picture is drawn, and no output is written."""
        raise NotImplementedError

    def write(self, result: Any, context: Context) -> Outcome:
        """Put what `solve` gave into `context.folder` and on `context.page`."""
        raise NotImplementedError

    def run(self, context: Context) -> Outcome:
        outcome = self._solve_and_write(context)
        stop_if_cancelled()
        return outcome

    def _solve_and_write(self, context: Context) -> Outcome:
        sharing = {"workers": context.workers, "scheduler": context.scheduler}
        result = self.solve(context.inputs, **(sharing if self.uses_workers else {}))
        stop_if_cancelled()
        return self.write(result, context)

    @classmethod
    def list_built_ins(cls, document: dict[str, Any], table: str, name: str) -> None:
        """Write out the unlisted tables that the kind uses, before `table.name` is edited."""

    def preview(self, context: Context) -> Outcome:
        """What `fossilfea check` shows, once `check` has passed."""
        text = f"The file is a valid study of the kind '{self.kind}'."
        context.page.text(text)
        return Outcome({}, text, [{}])

    def inspect(self, context: Context) -> Outcome:
        """`preview`, or what can be shown if that fails, with "faults" listed in its summary."""
        return self.preview(context)

    @classmethod
    def answer_across(cls, answers: Mapping[str, Any]) -> dict[str, Any] | None:
        """An expanded study's first sentence, from its runs' own answers by their labels."""
        return blow_across_runs(answers) or across_runs(answers)

    def headline(self, outcomes: Mapping[str, Outcome], context: Context) -> None:
        """Put the first table in an expanded study's top report. See `compare`."""

    def compare(self, outcomes: Mapping[str, Outcome], context: Context) -> None:
        """Add to an expanded study's top report, given each finished run by its label."""
