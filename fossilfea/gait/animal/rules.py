"""What every animal shares. All but the last were settled on the human, before any other was run.

Changing one means searching all three shipped animals again, and stating the validation afresh.
"""

from __future__ import annotations

# Muscle, unless an animal's file says otherwise. The density and tendon strain are GaitSym's, and
# the speed (fibre lengths a second) and time constants OpenSim's for Thelen's (2003) muscle. The
# stress was fitted. At GaitSym's 300 kPa the human stays under 6 m/s, and at the 600 kPa of
# Rajagopal et al. (2016) it sprints on 6 body weights.
DENSITY, STRESS, TENDON_STRAIN = "1056 kg/m^3", "500 kPa", 0.06
FASTEST_SHORTENING, ACTIVATION, DEACTIVATION = "10 s^-1", "15 ms", "50 ms"

# Assumed, in units of body weight, standing hip height and g, so that animals of any size are
# dynamically similar: a contact sphere's stiffness, dissipation and slip speed, and joint damping.
STIFFNESS, DISSIPATION, SLIP_SPEED, FRICTION, DAMPING = 50.0, 2.5, 0.04, 1.0, 0.001

# Effort is the cube of activation, averaged over the muscles by mass, and the square of the rate
# at which the foot is loaded. These weights were fitted to the measured human run.
FATIGUE, LOADING_RATE = 3.0, 3.2

# Sellers et al. (2017) filter Tyrannosaurus's stress at 5 Hz. Frequencies go as 1/√(leg length).
FILTER_HZ, FILTER_LEG_M = 5.0, 3.37

# A foot is on the ground while it bears over this many body weights.
LOADED = 0.15
# No animal's peak ground force is over this multiple of a half-sine's for its duty factor,
# and no loaded foot slides over this share of the hip height in a stance.
MOST_PEAK, MOST_SLIDE = 1.5, 0.05
# Toes are chains of small bones, but one rod here, which could be stood on end like a stilt. So
# toes that bear over this many body weights may point down by this angle at most. Both are assumed.
# Tyrannosaurus's crouched, mid-toe cases reach the planner's bound, so their speeds rest on them.
TIPTOE_LOAD, MOST_TIPTOE_DEG = 0.5, 30.0
