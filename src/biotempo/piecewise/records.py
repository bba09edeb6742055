"""What the kernels know of each point, segment and track, and of the motion that tracks share.

Time is in frames. Positions are on the track's principal axes, in units of the batch's noise.
"""

import numpy as np

# As many kinds of motion as single-precision numbers fit in the widest vector register.
KINDS = 16
# What a track may be doing. Runs are told apart by their sign on the first axis.
STATES = 4
RISING, FALLING, PAUSED, DIFFUSING = range(STATES)

_EACH_AXIS = ("f8", 3)

POINT = np.dtype(
    [
        ("time", "f8"),  # since the track's first point
        ("interval", "f8"),  # since the previous point
        ("position", *_EACH_AXIS),
        ("dimness", "f8"),  # variance of the noise here, over that of the whole track
        ("burst", "f8"),  # further error, in variances of a bend, where a tracker dithers
        ("stray", "?"),  # a spike, set aside before any filter saw it
        # Of the interval that leads to the point, given the whole track:
        ("wild", "f4"),  # probability of a step that no motion explains
        ("moving", "f4"),  # probability of a kind with a velocity, however slow
        ("speed", "f4"),  # expected, counting only runs
        ("growth", "f4", 3),  # expected variance that diffusion adds in a frame
        ("state", "f4", STATES),  # probability of each state...
        ("ended", "f4", STATES),  # ...and that it gave way to another
        # Of the interval that follows it:
        ("to_knot", "f8"),  # time to its knot; negative if it has none
        ("knot_variance", "f8"),
        ("jump", *_EACH_AXIS),  # fitted size of a wild step
    ],
    align=True,
)

# All in double precision, so that two are joined by adding them as rows of numbers.
SEGMENT = np.dtype(
    [
        # Sums over its points:
        ("points", "f8"),
        ("moving", "f8"),
        ("growth", *_EACH_AXIS),
        ("state", "f8", STATES),
        ("ended", "f8", STATES),
        ("time", "f8", STATES),  # state x interval
        ("distance", "f8"),  # speed x interval
        # The fitted line, at its last point:
        ("fitted", *_EACH_AXIS),
        ("velocity", *_EACH_AXIS),
        ("velocity_variance", *_EACH_AXIS),
    ]
)

TRACK = np.dtype(
    [
        ("axes", "i8"),  # how many axes the track moves on
        # Noise: a shape that the batch shares, times a scale for each axis.
        ("white", "f8"),
        ("tether", "f8"),
        ("phi", "f8"),
        ("scale", *_EACH_AXIS),  # variance of a bend
        ("typical_scale", "f8"),  # in the batch
        ("least_scale", "f8"),  # from calibration, or from the rounding of positions
        ("tolerance", "f8"),  # the least scale holds unless the track exceeds it by this factor
        ("coarser", *_EACH_AXIS),  # how much less diffusion shows here, as z has a longer unit
        ("fastest", "f8"),  # its highest speed, less what noise could add
        # What is left once the path is fitted: innovations as z-scores, over all axes.
        ("mean_squared_innovation", "f8"),
        ("residual_correlation", "f8"),
    ],
    align=True,
)

MOTION = np.dtype(
    [
        ("rates", "f4", (KINDS, KINDS)),  # switches a frame, from the row's kind to the column's
        ("shares", "f4", KINDS),  # of the time, and so the odds at a track's start
        # For each axis: the velocity's prior, and the variance that diffusion adds in a frame.
        ("mean", "f4", (3, KINDS)),
        ("variance", "f4", (3, KINDS)),
        ("growth", "f4", (3, KINDS)),
        ("moves", "f4", KINDS),  # 1 if the kind has a velocity
        ("diffuses", "f4", KINDS),  # the share of it that is diffusion, not a pause
        ("wild_rate", "f4"),  # share of the steps that no motion explains
        ("jumps", "f4"),  # share of the wild steps that last, as linking errors do: 0 or 1/2
    ]
)

# Expected totals given the data, from which rates and velocities are learned.
COUNTS = np.dtype(
    [
        ("switches", "f4", (KINDS, KINDS)),
        ("time", "f4", KINDS),
        ("segments", "f4", KINDS),
        ("velocity", "f4", (3, KINDS)),  # summed over segments
        ("squared_velocity", "f4", (3, KINDS)),
        ("wild", "f4"),
    ]
)
