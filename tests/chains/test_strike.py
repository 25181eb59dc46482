import mujoco
import numpy as np
import pytest
from mujoco_twin import Twin
from scipy.integrate import solve_ivp

from fossilfea.base.errors import InputError
from fossilfea.base.records import evolve
from fossilfea.chains.impact.run import Aim
from fossilfea.chains.impact.striking import strike
from fossilfea.chains.impact.target import Target
from fossilfea.chains.model.chain import Chain, Segment
from fossilfea.chains.model.drives import Cosines
from fossilfea.chains.model.joints import Hinge, Stop

ROD_MASS, ROD_LENGTH, TORQUE, TURN = 6.0, 1.5, 40.0, 1.2
ROD_INERTIA = ROD_MASS * ROD_LENGTH**2 / 3


def rod_strikes(target, at=ROD_LENGTH, **hinge):
    joint = Hinge(**(hinge or {"torque": (TORQUE, "N*m")}))
    rod = Chain([Segment("rod", (ROD_MASS, "kg"), (ROD_LENGTH, "m"), joint=joint)])
    return strike(rod, Aim("rod", (at, 0.0), TURN, 1e-6), target)


def limb(gravity="0 0 m/s^2", stop=None):
    def joint(torque):
        return Hinge(stiffness="8 N*m/rad", damping="0.5 N*m*s/rad", torque=torque, stop=stop)

    segments = [
        Segment("upper", "5 kg", "0.5 m", joint=joint("60 N*m")),
        Segment("lower", "3 kg", "0.4 m", joint=joint("25 N*m")),
        Segment("club", "2 kg", "0.4 m", centre="0.3 0.02 m", joint=joint("7 N*m")),
    ]
    return Chain(segments, gravity=gravity), Aim("club", (0.35, 0.06), 1.0, 0.02)


@pytest.mark.parametrize("at", [ROD_LENGTH, 0.6])
@pytest.mark.parametrize("mass", [0.5, 300.0])
def test_an_elastic_blow_is_that_of_two_masses_and_a_spring(at, mass):
    stiffness = 4e6
    impact = rod_strikes(Target((mass, "kg"), (stiffness, "N/m"), 1.0), at)
    speed, effective = at * np.sqrt(2 * TORQUE * TURN / ROD_INERTIA), ROD_INERTIA / at**2
    reduced = 1 / (1 / effective + 1 / mass)
    assert impact.motion.settled
    assert impact.effective_mass_kg == pytest.approx(effective, rel=1e-9)
    assert impact.impact_speed_m_s == pytest.approx(speed, rel=1e-5)
    assert impact.speed_m_s[impact.touch] == pytest.approx(speed, rel=1e-5)
    assert impact.peak_force_N == pytest.approx(speed * np.sqrt(stiffness * reduced), rel=1e-3)
    assert impact.duration_s == pytest.approx(np.pi * np.sqrt(reduced / stiffness), rel=1e-3)
    assert impact.impulse_N_s == pytest.approx(2 * reduced * speed, rel=1e-3)


@pytest.mark.parametrize("restitution", [0.05, 0.3, 0.8, 0.9995])
def test_the_bodies_part_with_the_restitution_that_was_asked_for(restitution):
    impact = rod_strikes(Target("10 kg", "4e6 N/m", restitution))
    speed, reduced = impact.impact_speed_m_s, 1 / (ROD_LENGTH**2 / ROD_INERTIA + 1 / 10)
    assert -impact.closing_m_s[impact.release] / speed == pytest.approx(restitution, abs=1e-3)
    assert impact.impulse_N_s == pytest.approx((1 + restitution) * reduced * speed, rel=1e-3)
    lost = reduced * speed**2 * (1 - restitution**2) / 2
    assert impact.energy_J()["contact"] == pytest.approx(lost, rel=2e-3)


def test_the_record_goes_on_until_the_joints_moment_has_peaked():
    """The rod sweeps a light target aside, and its spring then takes all of its energy."""
    spring = 25.0
    joint = {"torque": (TORQUE, "N*m"), "stiffness": (spring, "N*m/rad")}
    impact = rod_strikes(Target("1 g", "10 N/m", 1.0), **joint)
    moment = np.abs(impact.motion.joint_moment_N_m[:, 0])
    assert moment.argmax() < len(moment) - 1
    assert moment.max() == pytest.approx(np.sqrt(2 * spring * TORQUE * TURN), rel=0.01)


def test_a_blow_at_the_centre_of_percussion_spares_the_pivot():
    for at, share in ((2 * ROD_LENGTH / 3, 0.0), (ROD_LENGTH, -0.5)):
        impact = rod_strikes(Target("10 kg", "4e6 N/m"), at)
        peak = impact.force_N.argmax()
        shear = impact.motion.joint_force_N[peak, 0, 1]
        assert shear / impact.peak_force_N == pytest.approx(share, abs=1e-4)


def test_a_jointed_limb_strikes_as_it_does_in_mujoco():
    (chain, aim), target = limb("0 -9.81 m/s^2"), Target("8 kg", "50 N/mm", 0.6)
    impact, twin = strike(chain, aim, target), Twin(chain)
    model, data, club = twin.model, twin.data, twin.bodies[-1]

    def point(state):
        data.qpos, data.qvel = state[:3], state[3:6]
        mujoco.mj_forward(model, data)
        place = data.xpos[club] + data.xmat[club].reshape(3, 3) @ [*aim.point_m, 0]
        mujoco.mj_jac(model, data, jacobian := np.zeros((3, 3)), None, place, club)
        return place, jacobian

    def rates(state, torques):
        data.qpos, data.qvel, data.qfrc_applied = state[:3], state[3:6], torques
        mujoco.mj_forward(model, data)
        return [*data.qvel, *data.qacc]

    def turned(_, state):
        return state[:3].sum() - aim.turn_rad

    turned.terminal, torques = True, np.array([60.0, 25.0, 7.0])
    exact = {"method": "DOP853", "rtol": 1e-9, "atol": 1e-9}
    swing = solve_ivp(lambda _, s: rates(s, torques), (0, 2), np.zeros(6), events=turned, **exact)
    touch, way = swing.y[:, -1], np.array([-np.sin(aim.turn_rad), np.cos(aim.turn_rad), 0])
    start, jacobian = point(touch)
    speed = way @ jacobian @ touch[3:]

    def push(state):
        place, jacobian = point(state)
        depth, closing = way @ (place - start) - state[6], way @ jacobian @ state[3:6] - state[7]
        force = target.stiffness_N_m * max(depth, 0) * max(1 + target.loss * closing / speed, 0)
        return force, way @ jacobian

    def blow_rates(time, state):
        force, lever = push(state)
        fading = torques * max(1 - time / aim.relax_s, 0)
        return [*rates(state, fading - force * lever), state[7], force / target.mass_kg]

    times = impact.motion.time_s[impact.touch :] - impact.touch_time_s
    blow = solve_ivp(blow_rates, (0, times[-1]), [*touch, 0, 0], t_eval=times, **exact)
    assert impact.touch_time_s == pytest.approx(swing.t[-1], rel=1e-5)
    assert impact.impact_speed_m_s == pytest.approx(speed, rel=1e-4)
    forces = [push(state)[0] for state in blow.y.T]
    assert impact.force_N[impact.touch :] == pytest.approx(forces, abs=1e-3 * max(forces))
    assert impact.motion.joint_angle_rad[impact.touch :] == pytest.approx(blow.y[:3].T, abs=1e-4)


@pytest.mark.parametrize("stop", [None, Stop("25 deg", moment="300 N*m")])
@pytest.mark.parametrize("mass", ["1 kg", "500 kg"])
def test_momentum_and_energy_balance_across_the_blow(stop, mass):
    impact = strike(*limb("3 -9 m/s^2", stop), Target(mass, "200 N/mm"))
    assert max(impact.imbalance_percent().values()) < 0.05
    gained = impact.target.mass_kg * impact.target_speed_m_s[impact.release]
    assert impact.impulse_N_s == pytest.approx(gained, rel=5e-4)


def test_the_jolt_of_a_hard_stop_is_recorded():
    """A rod rebounds from its stop within two samples of the usual record."""
    stop = Stop("80 deg", moment="3e6 N*m", restitution=1)
    impact = rod_strikes(Target("0.01 kg", "10 N/mm"), torque="40 N*m", stop=stop)
    energy = impact.motion.energy.kinetic_J[impact.release]
    stiffness = stop.moment_N_m / np.radians(1) ** 1.5
    deepest = (2.5 * energy / stiffness) ** 0.4
    moment = np.abs(impact.motion.joint_moment_N_m).max()
    assert moment == pytest.approx(stiffness * deepest**1.5, rel=0.03)
    assert impact.touch > 400


def test_the_balance_shows_up_a_motion_that_is_wrong():
    impact = strike(*limb(), Target("8 kg", "200 N/mm"))
    faster = evolve(impact, target_speed_m_s=1.1 * impact.target_speed_m_s).imbalance_percent()
    assert faster["momentum"] == pytest.approx(10, rel=0.01)
    assert faster["energy"] > 1
    harder = evolve(impact, force_N=1.1 * impact.force_N).imbalance_percent()
    assert harder["angular_momentum"] > 5


def test_a_second_contact_is_recorded_as_finely_as_the_first():
    """The heavy upper segments carry the light club into the target again."""
    arm = Segment("arm", "60 kg", "1 m", joint=Hinge(torque="200 N*m"))
    club = Segment("club", "1 kg", "0.3 m", joint=Hinge(stiffness="3000 N*m/rad"))
    target = Target("20 kg", "2000 N/mm", 0.9)
    impact = strike(Chain([arm, club]), Aim("club", (0.3, 0.0), 1.0, 0.01), target)
    assert impact.later_peak_force_N > 0.5 * impact.peak_force_N
    impulse = np.trapezoid(impact.force_N, impact.motion.time_s)
    assert impulse == pytest.approx(20 * impact.target_speed_m_s[-1], rel=2e-3)
    assert impulse > 1.5 * impact.impulse_N_s


@pytest.mark.parametrize(
    ("target", "hinge", "message"),
    [
        (("1 kg", "1e13 N/m"), {}, "too brief"),
        (("1 kg", "1 N/mm", 0), {}, "restitution must be from"),
        (("1 kg", 1000), {}, "unit"),
        (("1 kg", "1 N/mm"), {"torque": "1 N*m", "stiffness": "10 N*m/rad"}, "turns through only"),
        (("1 kg", "1 N/mm"), {"drive": Cosines([("90 deg", "1 Hz", "1 s")])}, "Remove its drives"),
    ],
)
def test_a_strike_that_cannot_be_is_refused(target, hinge, message):
    with pytest.raises(InputError, match=message):
        rod_strikes(Target(*target), **hinge)
