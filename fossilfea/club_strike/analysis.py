"""From muscle torques to the stress in the club."""

from __future__ import annotations

from fossilfea.base.errors import InputError, warn_all
from fossilfea.base.records import evolve
from fossilfea.base.runtime.progress import progress
from fossilfea.base.units import Direction, Quantity
from fossilfea.chains.impact.result import Impact
from fossilfea.chains.impact.target import Bending, Target
from fossilfea.club_strike.bending import bending_on_patch
from fossilfea.club_strike.bone_target import BoneStrike, BoneTarget, strike_bone
from fossilfea.club_strike.club import RigidClub
from fossilfea.club_strike.compliance import (
    compliance_percent,
    compliance_warnings,
    stiffness_products,
)
from fossilfea.club_strike.result import StrikeResult
from fossilfea.club_strike.swing import swing, swing_warnings
from fossilfea.club_strike.tail import Tail
from fossilfea.club_strike.variations import vary
from fossilfea.fem.procedures.quasi_static_check import DAMPING
from fossilfea.fem.procedures.transient import checked_damping
from fossilfea.fem.results.dynamic.response import Response
from fossilfea.fem.solid_model import Model
from fossilfea.geometry.regions.base import Region


def analyse_strike(
    model: Model,
    tail: Tail,
    target: Target | BoneTarget,
    *,
    base: Region,
    contact: Region,
    dorsal: Direction = "+y",
    transient: bool = True,
    sensitivity: bool = True,
    damping_ratio: float = DAMPING,
    modes: int | None = None,
    margin: Quantity | None = None,
    length: Quantity | None = None,
) -> StrikeResult | BoneStrike:
    """Swing the club that `model` describes, and load it as a free body with what results.

    Parameters
    ----------
    model : Model
        The club's mesh and materials, each with a density.
    tail, target : Tail, and Target or BoneTarget
        What swings the club, and what it strikes.
    base : Region
        The handle's face towards the hips.
    contact : Region
        The patch of the knob that strikes.
    dorsal : direction
        Up, in the mesh's coordinates. The tail swings about it.
    transient : bool
        Whether the club bends and vibrates. If not, it swings as a rigid body, and each instant is
        solved as a steady load.
    sensitivity : bool
        Whether to strike again with the assumed values varied. A `BoneTarget` is struck once.
    damping_ratio, modes, margin, length : optional
        As for `Model.solve_transient`.

    Returns
    -------
    StrikeResult or BoneStrike
        The `impact`, and the club's `response`; or, against a bone, the `responses` of both.
    """
    if not (isinstance(tail, Tail) and isinstance(target, Target | BoneTarget)):
        raise InputError("A strike takes a Model, a Tail and a Target, in that order.")
    club, damping_ratio = rigid_club(model, base, contact, dorsal), checked_damping(damping_ratio)
    if isinstance(target, BoneTarget):
        if modes is not None or not transient:
            raise InputError(
                "Against a bone, both bodies vibrate in shapes that the blow chooses. "
                "Leave out transient and modes."
            )
        return strike_bone(model, tail, club, target, damping_ratio, margin, length)
    bending = bending_on_patch(model.moving_system(), club, damping_ratio) if transient else None
    impact, loaded = swung(model, tail, club, target, bending)
    response: Response
    if transient:
        response = loaded.solve_transient(
            damping_ratio=damping_ratio, modes=modes, margin=margin, length=length
        )
    else:
        response = loaded.solve_over_time(margin=margin, length=length, transient=False)
    variations = vary(tail, club, target, bending, response) if sensitivity else ()
    give = compliance_percent(response, impact, stiffness_products(response))
    raised = warn_all((*swing_warnings(impact), *compliance_warnings(0 if transient else give)))
    return StrikeResult(
        tail, club, impact, response, give, variations, (*raised, *response.warnings)
    )


def rigid_club(model: Model, base: Region, contact: Region, dorsal: Direction) -> RigidClub:
    if not isinstance(model, Model):
        raise InputError("A strike takes a Model, a Tail and a Target, in that order.")
    if model.supports or model.loads or model.links:
        raise InputError(
            "A club that strikes is a free body, and its loads come from the swing. "
            "Give a model with no supports, loads or links."
        )
    return RigidClub.of(model, base, contact, dorsal)


def swung(
    model: Model, tail: Tail, club: RigidClub, target: Target, bending: Bending | None = None
) -> tuple[Impact, Model]:
    """The blow, and the club's model under its loads."""
    with progress("Swinging the tail"):
        impact = swing(tail, club, target, bending)
    loads, order = club.loads(impact), model.element_order
    loaded = Model(model.mesh, model.materials, loads=loads, element_order=order)
    return impact, evolve(loaded, joints=model.joints, ligaments=model.ligaments)
