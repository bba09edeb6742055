"""Whether the noise model describes the tracks, in plain sentences."""

from collections.abc import Iterator

import pandas as pd

from biotempo.transport.runs import DIRECTIONS

# Beyond these, a model is wrong enough to change which segments are found.
NOISE_FACTOR = 1.5
MOST_CORRELATION = 0.15
MOST_OUTLIERS = 0.03
MOST_DOUBT = 0.1
# Short tracks scatter, so a group's tracks disagree only if this share are off by this factor.
UNLIKE_FACTOR, MOST_UNLIKE = 2.0, 0.2


def noise_notes(diagnostics: pd.DataFrame, calibrated: bool) -> list[str]:
    """What the noise check found in each condition."""
    several = diagnostics["condition"].nunique() > 1
    checked = diagnostics[diagnostics["noise_ratio"].notna()]
    notes = [
        f"Noise check{f' of {condition}' * several}: {problem}"
        for condition, tracks in checked.groupby("condition", sort=False)
        for problem in _problems(tracks, calibrated)
    ]
    if len(checked) and not notes:
        calibration = ", and the calibration tracks are as noisy as the data" * calibrated
        notes.append(f"Noise check: the residuals look like the noise model{calibration}.")
    return notes


def doubt_notes(segments: pd.DataFrame) -> list[str]:
    """How much of the running the model itself doubts, if that is much.

    Residuals cannot show this: wrong runs fit as well as right ones.
    """
    runs = segments.loc[segments["kind"].isin(DIRECTIONS), ["duration", "probability"]].dropna()
    doubt = runs["duration"] @ (1 - runs["probability"]) / max(runs["duration"].sum(), 1e-300)
    note = (
        f"Runs barely stand out from the noise or diffusion here: by the model's own odds, "
        f"{doubt:.0%} of the time called running is not. See each segment's probability."
    )
    return [note] if doubt > MOST_DOUBT else []


def _problems(tracks: pd.DataFrame, calibrated: bool) -> Iterator[str]:
    ratios = tracks["noise_ratio"]
    ratio, correlation = ratios.median(), tracks["residual_correlation"].median()
    unlike = (~(ratios / ratio).dropna().between(1 / UNLIKE_FACTOR, UNLIKE_FACTOR)).mean()
    if calibrated and (ratio > NOISE_FACTOR or ratio < 1 / NOISE_FACTOR):
        yield (
            f"the tracks have {ratio:.2g} times the noise of the calibration tracks, which do not "
            "resemble them. Calibrate with like cargo, or leave the calibration out."
        )
    if abs(correlation) > MOST_CORRELATION:
        risk = "some short runs may be noise" if correlation > 0 else "small changes may be missed"
        yield (
            f"successive residuals have a correlation of {correlation:.2f}, where the noise model "
            f"expects none, so {risk}."
        )
    if (outliers := tracks["outlier_share"].mean()) > MOST_OUTLIERS:
        yield f"{outliers:.0%} of the points are outliers. Look for errors of tracking."
    if unlike > MOST_UNLIKE:
        yield (
            f"{unlike:.0%} of the tracks have over twice or under half the usual noise, so the "
            "shortest run that can be found differs between tracks."
        )
