"""What the page may ask for. Each request is a POST to /api/<name>, with its arguments as JSON."""

from __future__ import annotations

import asyncio
import functools
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pydantic
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from fossilfea.base.errors import Cancelled, FossilFEAError, InputError
from fossilfea.base.files.text import readable
from fossilfea.fem.results.fields import FIELDS
from fossilfea.materials.library import LIBRARY
from fossilfea.studies.file_schema import study_schema
from fossilfea.studies.output import as_json
from fossilfea.studies.shipped import copy_example, list_examples
from fossilfea.workbench import layout, painting, results, runs, specimen
from fossilfea.workbench.editing import Edit
from fossilfea.workbench.faults import Draft, shape_topic
from fossilfea.workbench.folder import Outside
from fossilfea.workbench.guards import Guards, Tokens
from fossilfea.workbench.session import Session
from fossilfea.workbench.study_file import ChangedOnDisk

Index = Annotated[int, pydantic.Field(ge=0, lt=2**31)]
Triple = Annotated[list[pydantic.FiniteFloat], pydantic.Field(min_length=3, max_length=3)]

_HERE = Path(__file__).parent
_PAGE = {
    "/": (_HERE / "static/index.html", "text/html"),
    "/app.css": (_HERE / "static/app.css", "text/css"),
    "/app.js": (_HERE / "static/app.js", "text/javascript"),
    "/viewer.js": (_HERE.parent / "report/viewer/viewer.js", "text/javascript"),
}
_STATUS: dict[type, int] = {Outside: 403, ChangedOnDisk: 409, Cancelled: 410}
# Starlette's own threads cannot be left behind, so Ctrl-C would wait for a mesh to be finished.
_THREADS = ThreadPoolExecutor(32)
_schema = functools.cache(study_schema)


class Api:
    """Each public method is a request. It returns plain values, or bytes from `pack`."""

    def __init__(self, session: Session, tokens: Tokens) -> None:
        self._session, self._folder, self._tokens = session, session.folder, tokens

    def start(self) -> dict[str, Any]:
        first = self._session.first
        return {
            "token": self._tokens.lasting,
            "root": readable(str(self._folder.root)),
            "study": first and self._folder.name_of(first),
            "examples": list_examples(),
            "materials": list(LIBRARY),
            "fields": {name: field.title for name, field in FIELDS.items()},
        }

    def schema(self) -> dict[str, Any]:
        """It takes seconds, in which the specimen can already be drawn."""
        return _schema()

    def files(self, folder: str) -> dict[str, Any]:
        return self._folder.listing(folder)

    def open(self, path: str) -> str:
        if (source := self._folder.inside(path)) == self._folder.root:
            raise InputError("Choose a file or a folder inside this one.")
        return self._folder.name_of(self._folder.study_for(source))

    def example(self, name: str) -> str:
        """One that was copied before is opened as it has been left."""
        study = self._folder.inside(name) / "study.toml"
        if name not in list_examples() or not os.path.lexists(study):
            if study.parent.exists() and any(study.parent.iterdir()):
                raise InputError(f"The folder '{name}' is in the way of the example. Rename it.")
            self._session.viewing.call(copy_example, name, study.parent)
        return self._folder.name_of(study)

    def state(self, study: str) -> dict[str, Any]:
        return self._session.study(study).state()

    def edit(self, study: str, version: str, edits: list[Edit]) -> dict[str, Any]:
        self._session.study(study).edit(version, edits)
        return self.state(study)

    def replace(self, study: str, version: str, text: str) -> dict[str, Any]:
        self._session.study(study).replace(version, text)
        return self.state(study)

    def step(self, study: str, version: str, steps: int) -> dict[str, Any]:
        self._session.study(study).step(version, steps)
        return self.state(study)

    def check(self, study: str, run: Index = 0) -> dict[str, Any]:
        draft = Draft.of(*self._read(study), run)
        found: dict[str, Any] = {"faults": draft.faults, "runs": draft.runs}
        with suppress(InputError):  # it is among the faults
            if draft.study is not None and (up := draft.study.upward) is not None:
                found["up"] = up.tolist()
        return found

    def specimen(self, study: str, run: Index = 0, have: str | None = None) -> bytes:
        return self._session.viewing.call(specimen.describe, *self._read(study), run, have)

    def slices(self, key: str, body: Index, through: Triple) -> bytes:
        return self._session.viewing.call(specimen.slices_of, key, body, through)

    def coordinates(self, key: str, at: Triple) -> dict[str, Any]:
        return self._session.viewing.call(specimen.own_coordinates, key, at)

    def paint(self, study: str, key: str, body: Index, name: str, runs: list[Index]) -> str:
        """`runs` has the first of each run of triangles, and the one after its last."""
        if not runs or len(runs) % 2 or runs != sorted(runs):
            raise InputError("runs must be pairs of rising numbers.")
        return self._session.paint(self._session.study(study), key, body, np.array(runs), name)

    def painted(self, study: str, key: str, region: str) -> bytes:
        document = self._session.study(study).document()
        if not isinstance(where := document.get("region", {}).get(region), dict):
            raise InputError(f"There is no painted region '{region}'. Reload the page.")
        return self._session.viewing.call(painting.painted_triangles, key, where)

    def layout(self, study: str, run: Index = 0) -> bytes:
        path, document = self._read(study)
        return self._session.meshing.call_instead(
            self._topic(study, run), layout.describe, path, document, run
        )

    def estimate(self, study: str, run: Index = 0) -> dict[str, Any]:
        path = self._session.study(study).path
        return self._session.meshing.call_instead(self._topic(study, run), runs.estimate, path)

    def run(self, study: str) -> dict[str, Any] | None:
        self._session.start_run(self._session.study(study))
        self._session.meshing.stop()  # the run needs the cores and the memory
        return self.progress()

    def progress(self) -> dict[str, Any] | None:
        return None if self._session.run is None else self._session.run.state()

    def cancel(self) -> dict[str, Any] | None:
        if self._session.run is not None:
            self._session.run.cancel()
        return self.progress()

    def results(self, study: str) -> list[dict[str, Any]]:
        return results.list_results(self._session.study(study).path, self._folder)

    def result(self, folder: str) -> bytes:
        return results.viewer_content(self._report(folder))

    def report(self, folder: str) -> bytes:
        return self._report(folder).read_bytes()

    def field(
        self,
        folder: str,
        file: str,
        name: str,
        cut: tuple[Triple, Triple] | None = None,
        magnification: pydantic.FiniteFloat = 0,
    ) -> bytes:
        files = self._report(folder), self._folder.inside(Path(folder, file))
        plane = None if cut is None else list(cut)
        return self._session.cutting.call(results.field_of, *files, name, plane, magnification)

    def _read(self, study: str) -> tuple[Path, dict[str, Any]]:
        file = self._session.study(study)
        return file.path, file.document()

    def _topic(self, study: str, run: int) -> str:
        """A mesh that is half made is worth finishing only while this stays the same."""
        return f"{study} {run} {shape_topic(self._read(study)[1])}"

    def _report(self, folder: str) -> Path:
        return self._folder.inside(Path(folder, "report.html"))


def application(session: Session, tokens: Tokens) -> Guards:
    api = Api(session, tokens)
    names = [name for name in vars(Api) if not name.startswith("_")]
    routes = [
        Route(f"/api/{name}", _endpoint(getattr(api, name)), methods=["POST"]) for name in names
    ]
    routes += [Route(path, _page_file) for path in _PAGE]
    return Guards(Starlette(routes=routes), tokens, _PAGE)


async def _page_file(request: Request) -> Response:
    path, media_type = _PAGE[request.scope["path"]]
    return FileResponse(path, media_type=media_type)


def _endpoint(method: Callable[..., Any]) -> Callable[[Request], Any]:
    checked = pydantic.validate_call(method)

    def answer(body: bytes) -> Response:
        try:
            arguments = pydantic.TypeAdapter(dict[str, Any]).validate_json(body or b"{}")
            result = checked(**arguments)
        except pydantic.ValidationError as error:
            return _json({"error": f"The request is malformed: {error.errors()[0]['msg']}."}, 400)
        except Exception as error:
            usual = 422 if isinstance(error, FossilFEAError | OSError | MemoryError) else 500
            return _json({"error": runs.explain(error)}, _STATUS.get(type(error), usual))
        if isinstance(result, bytes):
            return Response(result, media_type="application/octet-stream")
        return _json(result, 200)

    async def endpoint(request: Request) -> Response:
        body = await request.body()
        return await asyncio.get_running_loop().run_in_executor(_THREADS, answer, body)

    return endpoint


def _json(content: Any, status: int) -> Response:
    return Response(
        json.dumps(as_json(content), default=str), status, media_type="application/json"
    )
