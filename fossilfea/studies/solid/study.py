"""The tables that describe a solid model, which several kinds of study share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from pydantic import Field

from fossilfea.base import units
from fossilfea.base.errors import InputError, SolveError, about, suggest
from fossilfea.base.records import Floats, evolve
from fossilfea.base.runtime.rehearsal import rehearsing
from fossilfea.base.runtime.worker_process import importing_meanwhile
from fossilfea.base.schema.derived import Keys
from fossilfea.base.schema.table import Table
from fossilfea.base.units import Direction, Length, Quantity
from fossilfea.decks.read import brings_model
from fossilfea.fem.joints.joint import Joint
from fossilfea.fem.joints.ligament import Ligament
from fossilfea.fem.model.loads import Load
from fossilfea.fem.model.supports import Support
from fossilfea.fem.solid_model import Model
from fossilfea.materials.material import Material
from fossilfea.measures.convergence import checked_sizes_m
from fossilfea.meshing.volume.rehearsal import mend_a_tetrahedron
from fossilfea.report.scenes.drawing.render import start_renderer
from fossilfea.studies.context import BaseStudy, Context, Inputs, Outcome
from fossilfea.studies.geometry.bodies import WithGeometry
from fossilfea.studies.geometry.decks import completed, study_deck
from fossilfea.studies.geometry.table import GeometryTable
from fossilfea.studies.places import PlaceResolver, Where
from fossilfea.studies.solid.figures import FigureTable, upward
from fossilfea.studies.solid.joints import JointTable, of_elements
from fossilfea.studies.solid.materials import MaterialTable
from fossilfea.studies.solid.rehearsal import solve_a_bar
from fossilfea.studies.solid.unfinished import preview_unfinished

_MESHER = "fossilfea.meshing"
# Libraries that are imported only when they are used. TetGen leaves time for that sooner.
_FOR_SOLVING = ("skfem", "pyamg.aggregation")
_FOR_WRITING = ("matplotlib.figure", "matplotlib.backends.backend_agg", "jinja2", "pyvista")


class CaseTable(Table):
    """A load case. Loads and supports act in all cases, unless they list their `cases`."""

    name: str
    """With no [[case]] there is one, named "default"."""


class ConvergenceTable(Table):
    """Solve again on several meshes, to see which results have settled."""

    element_sizes: list[Length]
    """Make each about 0.7 of the one before."""
    tolerance: Any = "5%"
    """A figure has settled if its last change is within this, and the one before within twice
    it."""

    def check(
        self, geometry: GeometryTable | None, inputs: Inputs, regions: Mapping[str, Where]
    ) -> None:
        with about("convergence"):
            checked_sizes_m(self.element_sizes)
            units.positive(self.tolerance, units.SHARE, "tolerance")
            try:
                if geometry is not None:
                    self.at_size(geometry, self.element_sizes[0]).check(inputs, regions)
            except InputError:
                raise InputError(
                    "A volume mesh, a deck or voxel elements cannot be meshed at other sizes. "
                    "Start from the scan or the surface, with tetrahedra."
                ) from None

    def at_size(self, geometry: GeometryTable, size: Quantity) -> GeometryTable:
        """Refined regions keep their ratio to its own element size, or else to the coarsest."""
        own = geometry.element_size or (checked_sizes_m(self.element_sizes)[0], "m")
        size_m, own_m = (units.scalar(each, units.LENGTH, "element_size") for each in (size, own))
        return geometry.resized(size_m, size_m / own_m)


class VerdictTable(Table):
    """How the safety factor is judged."""

    margin: Length | None = None
    """Leave out what is this near to a support or a small load. By default nothing is left out."""
    length: Length | None = None
    """The radius over which stress is fitted. The default is 0.5 mm, or 2% of the specimen's length
    if that is less, but never under the input's resolution."""


class SolidStudy(WithGeometry, BaseStudy):
    """A solid model."""

    solver: Literal["multigrid", "scikit-fem"] = "multigrid"
    """"scikit-fem" is the slow reference solver, for checking small models."""
    region: dict[str, Where] = Field(default_factory=dict)
    """Places by name. Each gets a verdict of its own."""
    material: list[MaterialTable] = Field(default_factory=list)
    joint: list[JointTable] = Field(default_factory=list)
    ligament: list[Keys[Ligament]] = Field(default_factory=list)
    support: list[Keys[Support]] = Field(default_factory=list)
    """What holds the specimen."""
    load: list[Keys[Load]] = Field(default_factory=list)
    """What acts on it."""
    case: list[CaseTable] = Field(default_factory=list)
    figure: list[FigureTable] = Field(default_factory=list)
    up: Direction | None = None
    """The direction that is up in every picture and in the viewer, like "+z". The default is the
    first figure's `up`, or "+y" if a figure has a view such as "dorsal"."""
    verdict: VerdictTable = VerdictTable()

    @property
    def case_names(self) -> list[str]:
        return [case.name for case in self.case] or ["default"]

    @property
    def upward(self) -> Floats | None:
        return upward(self.up, self.figure)

    def check(self, inputs: Inputs) -> None:
        resolver = self.geometry.check(inputs, self.region)
        resolver.named_regions()
        self.materials(resolver)
        self.conditions(resolver)
        self.connections(resolver)
        self._each("figure", self.figure, lambda table: table.style(resolver))
        if self.up is not None:
            units.direction(self.up, "up")
        if self.verdict.margin is not None:
            units.positive(self.verdict.margin, units.LENGTH, "verdict: margin", or_zero=True)
        if self.verdict.length is not None:
            units.positive(self.verdict.length, units.LENGTH, "verdict: length")

    def materials(self, resolver: PlaceResolver) -> list[Material]:
        return of_elements(self._listed(resolver), self.joint) if self.material else []

    def connections(self, resolver: PlaceResolver) -> tuple[list[Joint], list[Ligament]]:
        listed = self._listed(resolver)
        joints = self._each("joint", self.joint, lambda table: table.build(listed, resolver))
        return joints, self._each("ligament", self.ligament, lambda table: table.build(resolver))

    def _listed(self, resolver: PlaceResolver) -> list[Material]:
        return [table.build(n, resolver) for n, table in enumerate(self.material, start=1)]

    def conditions(self, resolver: PlaceResolver) -> tuple[list[Support], list[Load]]:
        supports = self._each("support", self.support, lambda table: table.build(resolver))
        return supports, self._each("load", self.load, lambda table: self._load(table, resolver))

    def missing(self, inputs: Inputs) -> list[str]:
        """The tables that it needs before it can be solved, and has none of."""
        return [] if self.material or self._deck_source(inputs) else ["material"]

    def run(self, context: Context) -> Outcome:
        if context.full_output:
            start_renderer()
        ahead = importing_meanwhile(*_FOR_SOLVING, *_FOR_WRITING * context.full_output)
        # Each compiles for about as long as this process does, for remeshing the surface.
        with rehearsing(solve_a_bar, _MESHER), rehearsing(mend_a_tetrahedron, _MESHER), ahead:
            return super().run(context)

    def inspect(self, context: Context) -> Outcome:
        start_renderer()
        try:
            return self.preview(context)
        except (InputError, SolveError) as error:
            mesh, resolver = self.geometry.build(context.inputs, self.region)
            parts = self.materials(resolver), *self.conditions(resolver)
            missing = self.missing(context.inputs)
            return preview_unfinished(mesh, resolver, *parts, missing, error, context)

    def model(self, inputs: Inputs) -> tuple[Model, PlaceResolver]:
        if "material" in self.missing(inputs):
            other = """, or take the file's own by giving its force too, like units = "mm N\""""
            is_abaqus = str(self.geometry.source).lower().endswith(".inp")
            raise InputError(
                f"The key 'material' is missing. Add a [[material]]{other * is_abaqus}."
            )
        mesh, resolver = self.geometry.build(inputs, self.region)
        joints, ligaments = self.connections(resolver)
        model = Model(
            mesh,
            self.materials(resolver),
            *self.conditions(resolver),
            cases=self.case_names,
            joints=joints,
            ligaments=ligaments,
            **self.geometry.given("element_order", "hexahedron"),
        )
        if (source := self._deck_source(inputs)) is not None:
            deck = study_deck(source, self.geometry.units, inputs)
            with about(source):
                cases = [case.name for case in self.case]
                model = completed(own := model, deck, cases, self.geometry.element_order)
            model = evolve(model, joints=own.joints, ligaments=own.ligaments)
        return model, resolver

    def _load(self, table: Keys[Load], resolver: PlaceResolver) -> Load:
        return table.build(resolver)

    def _deck_source(self, inputs: Inputs) -> str | None:
        source = self.geometry.source
        brings = source is not None and brings_model(inputs.path(source), self.geometry.units)
        return source if brings else None

    def _each(self, noun: str, tables: Sequence[Any], build: Callable[[Any], Any]) -> list[Any]:
        built = []
        for number, table in enumerate(tables, start=1):
            name, cases = (dict(table).get(key) or () for key in ("name", "cases"))
            with about(f"{noun} '{name}'" if name else f"{noun} {number}"):
                for case in {*([cases] if isinstance(cases, str) else cases)} - {*self.case_names}:
                    remedy = (
                        suggest(case, self.case_names) if self.case else "Add a [[case]] for it."
                    )
                    raise InputError(f"There is no case '{case}'. {remedy}")
                built.append(build(table))
        return built
