"""Write and draw a solution's cases while their verdicts are still being worked out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from fossilfea.base.runtime.background import Background
from fossilfea.base.runtime.memory import memory_share_bytes
from fossilfea.base.runtime.progress import progress
from fossilfea.base.runtime.threads import thread_count
from fossilfea.fem.results.solution import Solution
from fossilfea.fem.system.cost import needed_bytes
from fossilfea.studies.context import Context
from fossilfea.studies.file_names import file_names
from fossilfea.studies.places import PlaceResolver
from fossilfea.studies.solid.figures import FigureTable, styles_for
from fossilfea.studies.solid.output import Captions, write_unjudged

# A smaller model's verdict is over at once, and its pictures overlap better if all come together.
_LEAST_DOFS = 30_000


class HeadStart:
    def __init__(self, context: Context, figures: Sequence[FigureTable]) -> None:
        self._context, self._figures, self._background = context, figures, Background()
        self._begun: dict[str, Callable[[], Captions]] = {}

    def begin(self, solution: Solution, resolver: PlaceResolver) -> None:
        """Nothing is begun unless there is a thread, and memory for every case, to spare."""
        context, dofs = self._context, solution.system.dofs
        if not context.full_output or thread_count() < 2 or dofs < _LEAST_DOFS:
            return
        if (1 + len(solution.cases)) * needed_bytes(dofs, "multigrid") > memory_share_bytes():
            return
        folder = context.folder.absolute()  # some readers change the working folder for a while
        for case, stem in zip(solution.cases.values(), case_stems(solution), strict=True):
            styles = styles_for(case.name, self._figures, resolver)
            rest = folder / stem, resolver.landmarks_mm, context.up
            self._begun[case.name] = self._background.start(
                partial(write_unjudged, case, styles, *rest)
            )

    def written(self) -> dict[str, Captions]:
        """By case. Call it before drawing anything else, since Matplotlib is for one thread."""
        written = {}
        for name, wait in self._begun.items():
            with progress(f"Writing case '{name}'"):
                written[name] = wait()
        return written

    def close(self) -> None:
        self._background.close()


def case_stems(solution: Solution) -> list[str]:
    """What each case's files are named from."""
    return file_names(["measures", *solution.cases])[1:]
