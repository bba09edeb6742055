import pandas as pd
import pytest

from biotempo.transport.noise_check import noise_notes

SOUND = pd.DataFrame(
    {
        "condition": ["a"] * 4,
        "diffusive": False,
        "noise_ratio": 1.0,
        "residual_correlation": 0.0,
        "outlier_share": 0.0,
    }
)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, "look like the noise model"),
        ({"noise_ratio": 2.0}, "2 times the noise of the calibration"),
        ({"residual_correlation": 0.2}, "some short runs may be noise"),
        ({"residual_correlation": -0.2}, "small changes may be missed"),
        ({"outlier_share": 0.05}, "5% of the points are outliers"),
        ({"noise_ratio": [1, 1, 1, 3]}, "25% of the tracks have over twice"),
    ],
)
def test_each_misfit_has_its_own_note(change, message):
    [note] = noise_notes(SOUND.assign(**change), calibrated=True)
    assert message in note
