"""What the kernels know of each point and each track.

Time is in frames. Positions are on the track's principal axes, in units of the batch's noise.
"""

import numpy as np

_EACH_AXIS = ("f8", 3)

POINT = np.dtype(
    [
        ("time", "f8"),  # since the track's first point
        ("interval", "f8"),  # since the previous point
        ("position", *_EACH_AXIS),
        ("doubt", *_EACH_AXIS),  # variance beyond the noise model's
        ("stray", "?"),  # set aside before any filter saw it
        ("trust", "f8"),  # probability that the point is no outlier
        ("lead", "f8"),  # time to a knot before the next point; negative if there is none
        ("lead_variance", "f8"),
        # The fitted line, at the last point of each segment only.
        ("fitted", *_EACH_AXIS),
        ("velocity", *_EACH_AXIS),
        ("velocity_variance", *_EACH_AXIS),
    ],
    align=True,
)

MODEL = np.dtype(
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
        # Motion.
        ("hazard", "f8"),  # knots a frame
        ("early_hazard", "f8"),  # the same, in a segment's first few frames
        ("caution", "f8"),  # learned hazards are divided by this
        ("mu", *_EACH_AXIS),
        ("tau2", *_EACH_AXIS),
        ("first_tau2", *_EACH_AXIS),  # counts as one segment in every later estimate
        ("slowest", *_EACH_AXIS),  # the track certainly has velocities this low...
        ("fastest", *_EACH_AXIS),  # ...and this high
        # What is left once the path is fitted: innovations as z-scores, over all axes.
        ("mean_surprise", "f8"),
        ("residual_correlation", "f8"),
    ],
    align=True,
)
