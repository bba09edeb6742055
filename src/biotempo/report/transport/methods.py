"""The methods paragraph for cargo transport, and the limits of the method."""

from biotempo.core.version import __version__
from biotempo.plot.labels import UnitLabels
from biotempo.report.wording import quantity
from biotempo.transport import ParsedTracks

SEGMENTATION = {
    "kalman": (
        "Each track was modelled as continuous motion at piecewise-constant velocity, observed "
        "through correlated (tether) noise, white localisation error and occasional outliers. "
        "Changes of velocity were located from their posterior probabilities, computed with "
        "Kalman filters, and velocities and their standard errors were found by Kalman smoothing."
    ),
}

CAVEATS = (
    "Forward is each track's own net direction, not the plus or minus end of a filament. Forward "
    "and backward runs therefore cannot be compared.",
    "Tracks were not tested against free diffusion or corrected for drift. Either can look like "
    "slow or brief runs.",
)


def methods(parsed: ParsedTracks) -> str:
    """How the result was made, in words fit for a paper."""
    settings = parsed.settings
    noise_source = (
        "stationary calibration tracks" if settings.calibrated else "the tracks themselves"
    )
    sentences = [
        f"Tracks were analysed with biotempo {__version__}.",
        SEGMENTATION[settings.method],
        f"The noise was estimated from {noise_source}.",
        "Velocities were measured along each track's fitted path, with its net direction as "
        "forward.",
    ]
    if settings.pause_speed is not None:
        threshold = quantity(settings.pause_speed, UnitLabels.of(parsed.tracks).speed)
        sentences.append(
            f"Segments slower than {threshold} were classed as pauses, and consecutive faster "
            "segments of one direction were joined into runs. Runs cut short by the start or end "
            "of a track were marked as censored and summarised at their observed length."
        )
    return " ".join(sentences)
