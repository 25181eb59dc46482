"""Rigid segments joined into a tree that moves in the x–y plane."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from fossilfea.base import units
from fossilfea.base.errors import InputError, about, list_of, suggest
from fossilfea.base.records import evolve, set_fields
from fossilfea.base.units import Quantity
from fossilfea.chains.model.joints import Free, Hinge, Joint, Weld

GROUND = "ground"
_DISSIPATION = units.Dimension("time per length", "s/m", "s/m")


@dataclass(frozen=True, init=False)
class Contact:
    """A sphere on a segment, which the ground (y < 0) pushes out.

    The push is stiffness × depth × (1 + dissipation × sinking speed).

    Parameters
    ----------
    centre, radius : length
        The sphere's x and y in the segment's axes, and its radius.
    stiffness, dissipation : force per length, and time per length
        Those of the push.
    friction : float
        Coulomb's coefficient.
    slip_speed : speed
        Friction is smoothed below this, so a loaded sphere creeps at less than about this speed.
    """

    centre_m: tuple[float, float]
    radius_m: float
    stiffness_N_m: float
    dissipation_s_m: float
    friction: float
    slip_speed_m_s: float

    def __init__(
        self,
        centre: Quantity,
        radius: Quantity,
        *,
        stiffness: Quantity,
        dissipation: Quantity = "1 s/m",
        friction: float = 1.0,
        slip_speed: Quantity = "0.01 m/s",
    ) -> None:
        if units.number(friction, "friction") < 0:
            raise InputError(f"friction must be zero or more, not {friction}.")
        set_fields(
            self,
            centre_m=_point(centre, "centre"),
            radius_m=units.positive(radius, units.LENGTH, "radius", or_zero=True),
            stiffness_N_m=units.positive(stiffness, units.STIFFNESS, "stiffness"),
            dissipation_s_m=units.positive(dissipation, _DISSIPATION, "dissipation", or_zero=True),
            friction=float(friction),
            slip_speed_m_s=units.positive(slip_speed, units.SPEED, "slip_speed"),
        )


@dataclass(frozen=True, init=False)
class Air:
    """Still air. It resists a segment's motion across its axis with ½ρv² × length × diameter × C.

    The defaults are published (Conti et al. 2022).

    Parameters
    ----------
    density : density
        The air's, ρ.
    drag_coefficient : float
        C, of a cylinder across the flow.
    """

    density_kg_m3: float
    drag_coefficient: float

    def __init__(
        self, density: units.Density = "1.225 kg/m^3", drag_coefficient: float = 0.5
    ) -> None:
        if units.number(drag_coefficient, "drag_coefficient") < 0:
            raise InputError(f"drag_coefficient must be zero or more, not {drag_coefficient}.")
        set_fields(
            self,
            density_kg_m3=units.positive(density, units.DENSITY, "air density", or_zero=True),
            drag_coefficient=float(drag_coefficient),
        )


@dataclass(frozen=True, init=False)
class Segment:
    """A rigid body. Its own axes start at its joint, with x along its length.

    Parameters
    ----------
    name : str
        Its own in the chain.
    mass, length, radius : mass, length and length
        By default it is a uniform cylinder of these.
    inertia : moment of inertia, optional
        About the centre of mass.
    centre : length, optional
        The x and y of the centre of mass, in its own axes.
    joint : Hinge, Weld or Free, optional
        How it is joined to its parent. The default is `Hinge()`.
    parent : str, optional
        The default is the segment listed before it, or the ground for the first or a free one.
    at : length, optional
        The x and y of the joint, in the parent's axes. The default is the parent's far end.
    contacts : iterable of Contact
        Where it can touch the ground.
    """

    name: str
    mass_kg: float
    length_m: float
    radius_m: float
    inertia_kg_m2: float
    centre_m: tuple[float, float]
    joint: Joint
    parent: str | None
    at_m: tuple[float, float] | None
    contacts: tuple[Contact, ...]

    def __init__(
        self,
        name: str,
        mass: Quantity,
        length: Quantity,
        *,
        radius: Quantity = "0 m",
        inertia: Quantity | None = None,
        centre: Quantity | None = None,
        joint: Joint | None = None,
        parent: str | None = None,
        at: Quantity | None = None,
        contacts: Iterable[Contact] = (),
    ) -> None:
        with about(f"segment '{name}'"):
            mass_kg = units.positive(mass, units.MASS, "mass")
            length_m = units.positive(length, units.LENGTH, "length")
            radius_m = units.positive(radius, units.LENGTH, "radius", or_zero=True)
            if not isinstance(joint, Hinge | Weld | Free | None):
                raise InputError("joint must be Hinge(...), Weld(...) or Free(...).")
            set_fields(
                self,
                name=str(name),
                mass_kg=mass_kg,
                length_m=length_m,
                radius_m=radius_m,
                inertia_kg_m2=mass_kg * (radius_m**2 / 4 + length_m**2 / 12)
                if inertia is None
                else units.positive(inertia, units.INERTIA, "inertia"),
                centre_m=(length_m / 2, 0.0) if centre is None else _point(centre, "centre"),
                joint=joint or Hinge(),
                parent=None if parent is None else str(parent),
                at_m=None if at is None else _point(at, "at"),
                contacts=list_of(contacts, Contact, "contacts"),
            )


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Chain:
    """Rigid segments, jointed in a plane.

    Parameters
    ----------
    segments : iterable of Segment
        Each after its parent.
    gravity : acceleration
        Its x and y, such as "0 -9.81 m/s^2". There is none by default.
    air : Air, optional
        Adds drag on the segments that have a radius.
    """

    segments: tuple[Segment, ...]
    gravity_m_s2: tuple[float, float]
    air: Air | None

    def __init__(
        self,
        segments: Iterable[Segment],
        *,
        gravity: Quantity = "0 0 m/s^2",
        air: Air | None = None,
    ) -> None:
        if not isinstance(air, Air | None):
            raise InputError("air must be Air() or None.")
        attached: dict[str, Segment] = {}
        for segment in list_of(segments, Segment, "segments"):
            with about(f"segment '{segment.name}'"):
                attached[segment.name] = _attach(segment, attached)
        if not attached:
            raise InputError("A chain needs at least one segment.")
        if air and not any(segment.radius_m for segment in attached.values()):
            raise InputError("Air drags on length × diameter, but no segment has a radius.")
        set_fields(
            self,
            segments=tuple(attached.values()),
            gravity_m_s2=tuple(units.vector(gravity, units.ACCELERATION, "gravity", 2).tolist()),
            air=air,
        )

    @property
    def hinges(self) -> list[Hinge | None]:
        """Each segment's hinge, if it has one."""
        return [s.joint if isinstance(s.joint, Hinge) else None for s in self.segments]

    def index(self, name: str) -> int:
        """Where the named segment comes, in the chain and in every array of its motion.

        Parameters
        ----------
        name : str
            The segment's.

        Returns
        -------
        int
            Counted from zero.
        """
        names = [segment.name for segment in self.segments]
        if str(name) not in names:
            raise InputError(f"There is no segment '{name}'. {suggest(str(name), names)}")
        return names.index(str(name))

    def __repr__(self) -> str:
        mass = sum(segment.mass_kg for segment in self.segments)
        return f"Chain({len(self.segments)} segments, {mass:.6g} kg)"


def _attach(segment: Segment, earlier: dict[str, Segment]) -> Segment:
    if segment.name in earlier or segment.name == GROUND:
        raise InputError("this name is taken. Give each segment its own.")
    free = isinstance(segment.joint, Free)
    parent = segment.parent or (GROUND if free else next(reversed(earlier), GROUND))
    if parent == GROUND:
        return evolve(segment, parent=parent, at_m=segment.at_m or (0.0, 0.0))
    if parent not in earlier:
        raise InputError(
            f"its parent '{parent}' must be listed before it. {suggest(parent, [GROUND, *earlier])}"
        )
    if free:
        raise InputError(
            f"a free segment cannot have the parent '{parent}'. Use a hinge or a weld."
        )
    return evolve(segment, parent=parent, at_m=segment.at_m or (earlier[parent].length_m, 0.0))


def _point(value: Quantity, name: str) -> tuple[float, float]:
    x, y = units.vector(value, units.LENGTH, name, size=2).tolist()
    return x, y
