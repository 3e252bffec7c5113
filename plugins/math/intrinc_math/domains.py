"""Where routines switch and stop. The coefficient generator fits over these same ranges."""

ERF_SPLIT = 1.0
ERF_FLAT = {"f32": 4.0, "f64": 6.0}
"""From here on erf rounds to 1."""
ERFC_VANISHED = {"f32": 10.25, "f64": 27.5}
"""From here on erfc rounds to 0."""
ERFC_KNEE = 3.0
ERFC_CENTRE = {"f32": 0.40625, "f64": 0.625}
"""Where, in the range of x / (x + ERFC_KNEE), a polynomial is centred so that its terms cancel least at both ends."""

PIECE_WIDTHS = {
    ("erf", "f32", 16): 17 / 64,
    ("erf", "f32", 8): 9 / 16,
    ("erf", "f64", 16): 13 / 32,
    ("tanh", "f32", 32): 19 / 64,
}
"""By function, type and number of pieces. The last is centred where the function rounds to 1. Centres are exact."""

EXP_STEPS = 16
"""The entries in the table of 2**(k / EXP_STEPS)."""
LOG_STEPS = 20
"""A significand from 0.75 to 1.5 is near k / LOG_STEPS for one of 16 values of k, which differ in their last 4 bits."""
ATAN_STEP = 0.375
"""A table holds atan at 15 multiples of this, and at infinity. Past the last, 1/x is within half a step of 0."""
