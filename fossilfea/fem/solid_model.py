"""A mesh with its materials, supports and loads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from fossilfea.base import units
from fossilfea.base.errors import InputError, about, choose, list_of, suggest
from fossilfea.base.records import set_fields
from fossilfea.base.runtime.progress import progress
from fossilfea.base.units import Quantity
from fossilfea.fem.joints.joint import Joint
from fossilfea.fem.joints.ligament import Ligament
from fossilfea.fem.joints.placing import connected
from fossilfea.fem.model.conditions import Condition
from fossilfea.fem.model.dropped_pieces import require_meshed
from fossilfea.fem.model.links import Link
from fossilfea.fem.model.loads import Load
from fossilfea.fem.model.nodal import NodalLoad, NodalSupport
from fossilfea.fem.model.supports import Support
from fossilfea.fem.procedures.modes import solve_modes
from fossilfea.fem.procedures.one_way.refining import solve_refining
from fossilfea.fem.procedures.settling import may_settle, settle
from fossilfea.fem.procedures.stability import DEFLECTIONS, Deflection
from fossilfea.fem.procedures.static import solve_static
from fossilfea.fem.procedures.transient import solve_over_time, solve_transient
from fossilfea.fem.results.dynamic.modes import Modes
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.results.dynamic.transient import Transient
from fossilfea.fem.results.fracture import Fracture
from fossilfea.fem.results.solution import Solution
from fossilfea.fem.system.solver_cache import SolverCache
from fossilfea.fem.system.system import System
from fossilfea.geometry.bodies import parted, together
from fossilfea.geometry.mesh import Mesh
from fossilfea.geometry.order import Hexahedron, with_hexahedron, with_order
from fossilfea.materials.assignment import assign
from fossilfea.materials.material import Material
from fossilfea.meshing.borders.regions import follow_regions

if TYPE_CHECKING:
    from fossilfea.fem.system.skfem_reference import SkfemPart

Named = TypeVar("Named", bound=Condition | Joint | Ligament)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Model:
    """An elastic solid, with its materials, supports and loads.

    Parameters
    ----------
    mesh : Mesh, or mapping of str to Mesh
        The solid elements, or several bodies by name. Each name becomes a label.
    materials : Material or iterable of them
        Later ones override earlier ones.
    supports, loads : one or an iterable of each
        They act in every case unless they list their own `cases`.
    cases : sequence of str, optional
        The load cases: by default those that supports and loads name, or else "default".
    element_order : {2, 1}
        2 for quadratic tetrahedra and 1 for linear. Other elements stay as given.
    hexahedron : {"incompatible", "full"}, optional
        Eight-node hexahedra have incompatible modes, or are fully integrated and lock in bending.
        The default is the first, unless a deck says not.
    links : iterable of Link
        The rigid links and rods that a deck brings.
    joints : Joint or iterable of them
        What joins bodies, or two labels of one mesh, which is then cut along their border.
    ligaments : Ligament or iterable of them
        Bands that only pull.
    deflection : {"auto", "small", "large"}
        "small" is linear, and "large" is solved in the deformed shape. "auto" is large where that
        would change the deflection or the governing stress by over 5%.

    Examples
    --------
    A cube of 10 mm under 10 MPa shortens by stress times length over modulus.

    >>> corners = [[x, y, z] for z in (0, 10) for x, y in [(0, 0), (10, 0), (10, 10), (0, 10)]]
    >>> cube = ff.Mesh((corners, "mm"), {"hexahedron": [range(8)]})
    >>> foot, top = ff.End("-z", "1 mm"), ff.End("+z", "1 mm")
    >>> bone = ff.Material("bone", "20 GPa", 0.0)
    >>> case = ff.Model(cube, bone, ff.Fixed(foot), ff.Force(top, "1 kN", "-z")).solve().case()
    >>> round(case.max_displacement_mm, 6), round(case.statistics()["mean"], 3)
    (0.005, 10.0)
    """

    mesh: Mesh
    materials: tuple[Material, ...]
    supports: Mapping[str, Support]
    loads: Mapping[str, Load]
    cases: tuple[str, ...]
    element_order: int
    links: tuple[Link, ...]
    joints: Mapping[str, Joint]
    ligaments: Mapping[str, Ligament]
    deflection: Deflection
    mass_left_out: str | None = None
    """What has mass in the deck that the model came from, besides its solids."""

    def __init__(
        self,
        mesh: Mesh | Mapping[str, Mesh],
        materials: Material | Iterable[Material],
        supports: Support | Iterable[Support] = (),
        loads: Load | Iterable[Load] = (),
        *,
        cases: Sequence[str] | None = None,
        element_order: int = 2,
        hexahedron: Hexahedron | None = None,
        links: Iterable[Link] = (),
        joints: Joint | Iterable[Joint] = (),
        ligaments: Ligament | Iterable[Ligament] = (),
        deflection: Deflection = "auto",
    ) -> None:
        mesh = together(mesh) if isinstance(mesh, Mapping) else mesh
        if not isinstance(mesh, Mesh):
            raise InputError(f"A model needs a volume mesh, not {mesh!r}. Mesh the specimen first.")
        if element_order not in (1, 2):
            raise InputError(f"element_order must be 1 or 2, not {element_order!r}.")
        held = _by_name(list_of(supports, Support, "supports"), "support")  # type: ignore[type-abstract]
        loaded = _by_name(list_of(loads, Load, "loads"), "load")  # type: ignore[type-abstract]
        set_fields(
            self,
            mesh=with_hexahedron(mesh, hexahedron),
            materials=list_of(materials, Material, "materials"),
            supports=held,
            loads=loaded,
            cases=_case_names([*loaded.items(), *held.items()], cases),
            element_order=element_order,
            links=list_of(links, Link, "links"),
            joints=_by_name(list_of(joints, Joint, "joints"), "joint"),
            ligaments=_by_name(list_of(ligaments, Ligament, "ligaments"), "ligament"),
            deflection=choose(deflection, DEFLECTIONS, "deflection"),
        )

    @cached_property
    def cut_mesh(self) -> Mesh:
        """The mesh, cut where the border of a material's region crosses its elements."""
        return follow_regions(self.mesh, self.materials, by_node=self._by_node(self.loads))

    @cached_property
    def system(self) -> System:
        """The equations for steady loads, worked out and checked, short of solving."""
        return self._steady_system(self.cut_mesh)

    def _steady_system(self, mesh: Mesh) -> System:
        with progress("Placing materials, supports and loads"):
            return self._system(mesh, self.loads).steady(self.cases)

    def moving_system(self, *, loaded: bool = True) -> System:
        """The same for loads that vary, or for modes, which are not `loaded`."""
        if self.mass_left_out:
            raise InputError(
                f"Only solids have inertia here, but the deck also has {self.mass_left_out}. "
                "Take that mass out of the deck, or model it with solid elements."
            )
        alike = all(held.acts_in(case) for held in self.supports.values() for case in self.cases)
        if len(self.cases) > 1 and (loaded or not alike):
            raise InputError(
                f"A model that moves has one load case, but this has {', '.join(self.cases)}. "
                "Make a model for each."
            )
        with progress("Placing materials and supports"):
            return self._system(self.cut_mesh, self.loads if loaded else {}).moving()

    def _system(self, given: Mesh, loads: Mapping[str, Load]) -> System:
        mesh = with_order(given, self.element_order)
        if self._by_node(loads) and mesh is not given:
            raise InputError(
                "A deck's links, supports and loads are given node by node, so its elements "
                f"must keep their nodes. Set element_order = {3 - self.element_order}."
            )
        require_meshed(self.mesh, "support", self.supports)
        require_meshed(self.mesh, "load", loads)
        if self.joints:
            with about("joints"):
                whole, mesh = mesh, parted(mesh, [joint.between for joint in self.joints.values()])
            if self._by_node(loads) and mesh.node_count > whole.node_count:
                raise InputError(
                    "A deck's links, supports and loads are given node by node, so a joint cannot "
                    "cut its mesh. Give supports and loads by region, on a mesh without them."
                )
        system = System.of(mesh, self.materials, self.supports, loads, self.links)
        return connected(system, self.joints, self.ligaments)

    def _by_node(self, loads: Mapping[str, Load]) -> bool:
        parts = [*self.links, *self.supports.values(), *loads.values()]
        return any(isinstance(part, Link | NodalLoad | NodalSupport) for part in parts)

    @property
    def _keeps_its_nodes(self) -> bool:
        # A force on every node grows with the mesh, and so never settles.
        by_count = any(getattr(load, "spread", "") == "every-node" for load in self.loads.values())
        return by_count or self._by_node(self.loads)

    @property
    def system_on(self) -> Callable[[Mesh], System] | None:
        """Makes the equations on finer, ten-node tetrahedra, unless the mesh must stay as it is."""
        is_fixed = self._keeps_its_nodes or self.element_order == 1 or self.mesh.staircase
        return None if is_fixed else self._steady_system

    def solve(
        self,
        solver: str = "multigrid",
        *,
        cache: SolverCache | None = None,
        deflection: Deflection | None = None,
        max_elements: int | None = None,
    ) -> Solution:
        """Solve every case. A mesh of the default size is refined until its energy has settled.

        Parameters
        ----------
        solver : {"multigrid", "scikit-fem"}
            The second is the reference, which is slower.
        cache : SolverCache, optional
            Keeps the prepared solver, for a next model that differs in its loads alone.
        deflection : {"auto", "small", "large"}, optional
            In place of the model's own.
        max_elements : int, optional
            The most elements that such refining may make: 400,000 by default.

        Returns
        -------
        Solution
            The results of every case.
        """
        deflection = self.deflection if deflection is None else deflection
        choose(deflection, DEFLECTIONS, "deflection")
        if max_elements is not None:
            max_elements = units.whole(max_elements, "max_elements", 1)
        settles = not self._keeps_its_nodes and may_settle(self.mesh)
        if any(joint.type == "contact" for joint in self.joints.values()):
            refining = self.system_on
            return solve_refining(self.system, refining, solver, deflection, max_elements, settles)
        if not settles:
            return solve_static(self.system, solver, cache, deflection)
        how = solver, cache, deflection, max_elements
        return settle(self.cut_mesh, self.system, self._steady_system, *how)

    def fracture(
        self,
        case: str | None = None,
        *,
        energy: Quantity | Mapping[str, Quantity] | None = None,
        stop_at: Quantity = "1 %",
        margin: Quantity | None = None,
    ) -> Fracture:
        """Raise the loads, with progressive damage, until the bone can carry no more.

        Parameters
        ----------
        case : str, optional
            The load case, if there are several.
        energy, stop_at : optional
            As in a study's [fracture]: what a crack absorbs, like ``"827 J/m^2"``, and the share
            of the peak to which the falling load is followed.
        margin : length, optional
            Nothing this near to a support or a load is damaged.

        Returns
        -------
        Fracture
            The peak load, the curve of load against displacement, and the damage at each step.
        """
        from fossilfea.fem.procedures.fracture.fracture import FractureSettings, solve_fracture

        (settings := FractureSettings(energy, stop_at)).require_possible(self.system)
        failure = (solved := self.solve().case(case)).verdict(margin=margin).failure
        return solve_fracture(solved, settings, margin, failure, self.system_on)

    def solve_over_time(
        self,
        solver: str = "multigrid",
        *,
        margin: Quantity | None = None,
        length: Quantity | None = None,
        transient: bool = True,
    ) -> Response:
        """Solve every instant of loads that vary. With no supports, the body is free.

        Parameters
        ----------
        solver : str
            As for `solve`.
        margin, length : length, optional
            As in a verdict.
        transient : bool
            Whether loads that are too quick for statics are solved with the body's vibration.

        Returns
        -------
        Response
            Stress over time. For such loads it is a `Transient`.
        """
        system = self.moving_system()
        return solve_over_time(system, solver, margin, length, self.deflection, transient)

    def solve_transient(
        self,
        *,
        damping_ratio: float = 0.02,
        modes: int | None = None,
        until: Quantity | None = None,
        margin: Quantity | None = None,
        length: Quantity | None = None,
    ) -> Transient:
        """Solve loads that vary quickly, with the body's own vibration. It may be free.

        Parameters
        ----------
        damping_ratio : float
            A share of critical damping.
        modes : int, optional
            How many modes to use. By default enough are found for the loads.
        until : time, optional
            When the response ends. The default is three periods after the loads do.
        margin, length : length, optional
            As in a verdict.

        Returns
        -------
        Transient
            Stress over time, and how it compares with the quasi-static answer.

        Notes
        -----
        The body starts at rest, deflected by whatever acts before the first instant: steady loads,
        moved supports and the first values of a history. Only a "step" pulse arrives at once, and
        no load may begin before it. After its last instant, each load stays as it is. A free body's
        results leave out its rigid motion.
        """
        return solve_transient(
            self.moving_system(),
            damping_ratio=damping_ratio,
            modes=modes,
            until=until,
            margin=margin,
            length=length,
        )

    def modes(self, count: int = 6) -> Modes:
        """The lowest natural frequencies and their shapes. Loads play no part.

        Parameters
        ----------
        count : int
            How many to find.

        Returns
        -------
        Modes
            In rising order.
        """
        count = units.whole(count, "count", 1)
        return solve_modes(self.moving_system(loaded=False), count)

    def to_skfem(self) -> list[SkfemPart]:
        """Hand the model over to scikit-fem.

        Returns
        -------
        list of SkfemPart
            A basis with its material constants, for each type of element in the mesh.
        """
        from fossilfea.fem.system.skfem_reference import skfem_parts

        mesh = with_order(self.cut_mesh, self.element_order)
        return skfem_parts(mesh, assign(self.materials, mesh).law)

    def __repr__(self) -> str:
        materials = list(dict.fromkeys(material.name for material in self.materials))
        return (
            f"Model({self.mesh!r}, materials={materials}, supports={list(self.supports)}, "
            f"loads={list(self.loads)}, cases={list(self.cases)})"
        )


def _by_name(conditions: Sequence[Named], noun: str) -> dict[str, Named]:
    named: dict[str, Named] = {}
    for number, condition in enumerate(conditions, start=1):
        name = condition.name or f"{noun} {number}"
        if name in named:
            raise InputError(f"Two {noun}s are named '{name}'. Give each its own name.")
        named[name] = condition
    return named


def _case_names(
    conditions: list[tuple[str, Condition]], given: Sequence[str] | None
) -> tuple[str, ...]:
    mentioned = {case: name for name, c in conditions for case in c.cases or ()}
    if given is None:
        return tuple(mentioned) or ("default",)
    names = (given,) if isinstance(given, str) else tuple(given)
    if not names or len(set(names)) < len(names):
        raise InputError(f"Each case needs a name of its own, but the cases are {list(names)}.")
    for case, name in mentioned.items():
        if case not in names:
            raise InputError(f"'{name}' acts in an unknown case, '{case}'. {suggest(case, names)}")
    return names
