"""What a user may ask of a mesh beyond its size: finer regions, and layers."""

from __future__ import annotations

from dataclasses import dataclass

from fossilfea.base import units
from fossilfea.base.errors import InputError
from fossilfea.base.records import set_fields
from fossilfea.geometry.regions.base import Everywhere, Region, as_region


@dataclass(frozen=True, eq=False, init=False)
class Refine:
    """Smaller elements within a region. They grow gradually away from it.

    Parameters
    ----------
    where : Region
        Where the elements are smaller.
    element_size : length
        The edge of an element there.
    """

    where: Region
    element_size_m: float

    def __init__(self, where: Region, element_size: units.Length) -> None:
        set_fields(
            self,
            where=as_region(where),
            element_size_m=units.positive(element_size, units.LENGTH, "element_size"),
        )


@dataclass(frozen=True, eq=False, init=False)
class Layer:
    """A sheath grown `outward` from the outer surface, or a cortex marked `inward` from it.

    Parameters
    ----------
    name : str
        It becomes a label of the mesh.
    outward, inward : length, optional
        The thickness: `outward` for a sheath, or else `inward` for a cortex.
    where : Region, optional
        The part of the outer surface that has the layer (all, by default).

    Notes
    -----
    Elements on a layer are at most four times as wide as it is thick, so a large, thin layer costs
    many. Sheaths lie on one another in the order given, every cortex is measured from the bone's
    own surface, and closed cavities get no layer. In a scan, a sheath has the values of the
    background that it lies in.

    The layer ends square to the surface at the border of `where`. If that border is a sharp edge,
    the layer wraps part of the way round it, so check its volume. A region that is too narrow for
    the elements gets smaller ones.
    """

    name: str
    thickness_m: float
    grows_outward: bool
    where: Region

    def __init__(
        self,
        name: str,
        *,
        outward: units.Length | None = None,
        inward: units.Length | None = None,
        where: Region | None = None,
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f'A layer needs a name, such as "sheath", not {name!r}.')
        thickness = inward if outward is None else outward
        if thickness is None or (outward is not None and inward is not None):
            raise InputError(
                f"Give the layer '{name}' one thickness: outward for a sheath, "
                'or inward for a cortex, like outward = "5 mm".'
            )
        key = "inward" if outward is None else "outward"
        set_fields(
            self,
            name=name,
            thickness_m=units.positive(thickness, units.LENGTH, key),
            grows_outward=outward is not None,
            where=Everywhere() if where is None else as_region(where),
        )
