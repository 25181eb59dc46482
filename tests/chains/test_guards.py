import numpy as np
import pytest

from fossilfea.base.errors import FossilFEAWarning, InputError, SolveError
from fossilfea.chains.model.chain import Air, Chain, Contact, Segment
from fossilfea.chains.model.drives import Angles, Cosines, Torques
from fossilfea.chains.model.joints import Free, Hinge, Stop, Weld
from fossilfea.chains.simulation import simulate


def rod(name="rod", **options):
    return Segment(name, "3 kg", "1 m", **options)


SWING = Cosines([("5 deg", "1 Hz", "1 s")])


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Segment("a", "0 kg", "1 m"), "segment 'a': mass must be above zero"),
        (lambda: Segment("a", "1 kg", "-1 m"), "length must be above zero"),
        (lambda: Segment("a", 1.0, "1 m"), "mass needs a unit"),
        (lambda: rod(inertia="0 kg*m^2"), "inertia must be above zero"),
        (lambda: rod(joint="hinge"), "joint must be Hinge"),
        (lambda: rod(contacts=3), "contacts takes only a Contact"),
        (lambda: Chain([]), "at least one segment"),
        (lambda: Chain("rod"), "takes only a Segment or a list of Segments"),
        (lambda: Chain([rod(), rod()]), "name is taken"),
        (lambda: Chain([rod("thigh"), rod(parent="thihg")]), "Did you mean 'thigh'"),
        (lambda: Chain([rod("a"), rod(parent="a", joint=Free())]), "cannot have the parent"),
        (lambda: Chain([rod()], air=Air()), "no segment has a radius"),
        (lambda: Chain([rod()], gravity="9.81 m/s^2"), "gravity takes 2 numbers"),
        (lambda: Stop("10 -10 deg", moment="1 N*m"), "lower and then the upper"),
        (lambda: Stop("9 deg", moment="1 N*m", restitution=0), "restitution must be above 0"),
        (lambda: Hinge(stop=Stop("9 deg", moment="1 N*m"), angle="20 deg"), "beyond its stop"),
        (lambda: Hinge(drive=SWING, torque="1 N*m"), "whole motion"),
        (lambda: Hinge(stiffness="-1 N*m/rad"), "zero or more"),
        (lambda: Cosines(("5 deg", "1 Hz", "1 s")), "list of strokes"),
        (lambda: Cosines(5), "list of strokes"),
        (lambda: Cosines([5]), "list of strokes"),
        (lambda: simulate(Chain([rod()]), "1 s", watch=lambda motion: {}), "one named number"),
        (lambda: simulate(Chain([rod()]), "1 s", watch=lambda motion: 3.0), "one named number"),
        (lambda: Torques("0 1 1 s", "0 1 2 N*m"), "rises throughout"),
        (lambda: Angles("0 1 s", "0 1 2 deg"), "2 times but 3 values"),
        (lambda: Contact("0 0 m", "1 m", stiffness="1 N/m", friction=-1), "friction must be"),
        (lambda: simulate(Chain([rod()]), "1 s", halvings=-1), "whole number"),
        (lambda: simulate(Chain([rod()]), "1 s", step="1 ps"), "Check the units"),
        (lambda: simulate(Chain([rod()]), "1 s").joint_load("rid"), "Did you mean 'rod'"),
        (
            lambda: simulate(Chain([rod(joint=Hinge(drive=Angles("0 1 s", "0 1 deg")))]), "2 s"),
            "angles end at 1 s",
        ),
    ],
)
def test_what_cannot_be_simulated_is_refused_with_its_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def flail():
    drive = Cosines([("90 deg", "20 Hz", "0.1 s")])
    return Chain([rod("handle", joint=Hinge(drive=drive)), rod("a"), rod("b")])


def test_a_diverged_run_is_an_error():
    with pytest.raises(SolveError, match=r"diverged at a step of 0\.01 s"):
        simulate(flail(), "0.3 s", step="10 ms", halvings=0)


def test_halving_recovers_from_a_step_that_diverges():
    motion = simulate(flail(), "0.12 s", step="10 ms", interval="0.1 ms", halvings=12)
    fine = simulate(flail(), "0.12 s", step="0.002 ms", interval="0.1 ms", halvings=0)
    assert motion.trials[0].figures is None
    assert motion.settled
    assert motion.speed_m_s.max() == pytest.approx(fine.speed_m_s.max(), rel=0.01)


def test_a_figure_that_never_settles_stops_the_halving_at_a_bound(monkeypatch):
    monkeypatch.setattr("fossilfea.chains.simulation._MOST_SEGMENT_STEPS", 1e5)
    chain = Chain([rod("a"), rod("b")])
    motion = simulate(chain, "1 s", halvings=100, watch=lambda motion: {"steps": 1 / motion.step_s})
    assert [trial.figures["steps"] for trial in motion.trials] == pytest.approx(
        [5e3, 1e4, 2e4, 4e4]
    )
    assert "takes too long" in motion.warnings[0].message


def test_a_run_that_was_not_checked_says_so():
    with pytest.warns(FossilFEAWarning, match="not halved twice"):
        motion = simulate(Chain([rod(joint=Hinge(drive=SWING))]), "1 s", halvings=0)
    assert not motion.settled
    assert motion.change_percent("peak speed") is None


def test_a_blow_that_falls_between_recorded_instants_is_not_lost_in_silence():
    chain = Chain([rod(joint=Hinge(rate="1 rad/s", stop=Stop("5 deg", moment="1e5 N*m")))])
    missed = simulate(chain, "0.1 s", step="0.05 ms", interval="20 ms")
    caught = simulate(chain, "0.1 s", step="0.05 ms", interval="0.05 ms")
    assert [warning.code for warning in missed.warnings] == ["peak-between-samples"]
    assert not caught.warnings
    assert missed.peak_moment_N_m == pytest.approx(abs(caught.joint_moment_N_m).max(), rel=0.01)


def test_by_default_enough_instants_are_recorded_to_catch_a_blow():
    """The stop's moment M goes as its depth θ to the power 1.5, so it stores Mθ / 2.5."""
    stop = Stop("5 deg", moment="1e5 N*m", restitution=1)
    chain = Chain([rod(joint=Hinge(rate="1 rad/s", stop=stop))])
    motion = simulate(chain, "0.1 s")
    assert not motion.warnings
    (body,) = chain.segments
    inertia = body.inertia_kg_m2 + body.mass_kg * body.length_m**2 / 4
    peak = 1e5 * (1.25 * inertia / (1e5 * np.radians(1))) ** 0.6
    assert abs(motion.joint_moment_N_m).max() == pytest.approx(peak, rel=0.05)


@pytest.mark.parametrize("joint", [Hinge(angle="-90 deg"), Weld(), Free()], ids=type)
def test_a_chain_that_barely_moves_or_bears_nothing_raises_no_false_alarm(joint):
    heavy = Segment("trunk", "7000 kg", "3 m", joint=joint)
    motion = simulate(Chain([heavy], gravity="0 -9.81 m/s^2"), "0.5 s")
    assert motion.settled
    assert not motion.warnings


def test_a_segment_that_is_named_by_a_number_can_be_a_parent():
    chain = Chain([Segment(n, "1 kg", "1 m", parent=0 if n else None) for n in range(3)])
    assert [segment.parent for segment in chain.segments] == ["ground", "0", "0"]
    assert chain.index(2) == 2
