"""The methods paragraph for cargo transport, and the limits of the method."""

from collections.abc import Iterator

from biotempo.core.version import __version__
from biotempo.data.sampling import FEWEST_IN_GAP
from biotempo.report.transport.analysis import TransportResults
from biotempo.report.wording import number, quantity
from biotempo.transport import ParseSettings
from biotempo.transport.polarity import POINT_SOURCES
from biotempo.transport.runs import UNORIENTED

PETROV = "Petrov et al. (2007)"
KALMAN = (
    "Each track was modelled as switching between rest, diffusion and runs of constant velocity, "
    "with rates learned from the tracks of its condition by expectation-maximisation. Banks of "
    "Kalman filters gave the probability of each state at each time, allowing for localisation "
    "error, motion blur, outliers and errors of linking. Changes were placed by their posterior "
    "odds, and velocities and their standard errors came from Kalman smoothing. A segment was a "
    "run if that was more likely than not. The coefficients of diffusive segments were fitted by "
    "maximum likelihood."
)
BANDS = {
    "wide": "three standard deviations of single tracks",
    "narrow": "one standard error of the mean",
}
LIMITS = (
    "Detection limits are the sizes at which 90% of runs, reversals and changes of speed were "
    "found, when planted on the tracks after their own runs had been subtracted."
)


def caveats(analysis: TransportResults) -> Iterator[str]:
    """What the analysis could not know."""
    if analysis.parsed.runs["kind"].isin(UNORIENTED).any():
        yield (
            "Forward is a track's own net direction, not an end of a filament, so forward and "
            "backward runs cannot be compared. For plus and minus, give `polarity=`, `minus_end=` "
            "or `plus_end=`."
        )
    if not analysis.parsed.settings.drift_corrected:
        yield (
            "Drift was not corrected, and can look like slow runs. Give tracks of still particles "
            "from the same movies as `drift=`."
        )


def methods(analysis: TransportResults) -> str:
    """How the result was made, in words fit for a paper."""
    settings = analysis.parsed.settings
    sentences = [f"Tracks were analysed with biotempo {__version__}."]
    if settings.drift_corrected:
        sentences.append(
            "Drift, measured as the smoothed common motion of stationary particles, was subtracted."
        )
    if analysis.was_fitted:
        sentences += [_noise(settings), _segmentation(settings)]
    if analysis.was_fitted and settings.merge is None and settings.pause_diffusion:
        line = quantity(settings.pause_diffusion, analysis.units.diffusion)
        sentences.append(f"Rests with a diffusion coefficient above {line} were called diffusive.")
    if analysis.parsed.segments["velocity_se"].isna().any():
        sentences.append("In lines traced by hand, each leg between two clicks was a segment.")
    if settings.pause_speed is not None:
        threshold = quantity(settings.pause_speed, analysis.units.speed)
        sentences += [
            f"Segments slower than {threshold} along the fitted path were never runs, and "
            "consecutive runs of one direction were joined. "
            f"Gaps of {FEWEST_IN_GAP} or more frames were treated as ends of a track.",
            _direction(analysis),
        ]
    if analysis.has_runs:
        sentences += [_means(analysis), *_lengths(analysis), *_peaks(analysis)]
    sentences += _motility(analysis)
    return " ".join(sentences + [LIMITS] * analysis.was_fitted)


def _noise(settings: ParseSettings) -> str:
    source = (
        "from stationary calibration tracks, by maximum likelihood"
        if settings.calibrated
        else "from the tracks of each condition and frame interval, by a likelihood summed over "
        "all histories of motion"
    )
    return (
        "Noise was modelled as white localisation error plus an Ornstein-Uhlenbeck (tether) "
        f"process, with a scale for each track. It was estimated {source}."
    )


def _segmentation(settings: ParseSettings) -> str:
    if settings.merge is None:
        return KALMAN
    still = "stationary" if settings.calibrated else "simulated stationary"
    choice = (
        f"The most probable fit was kept, under a prior of exp(−{settings.merge.prior:g}) for each "
        "further segment."
        if settings.merge.prior
        else "The fit with the fewest segments was kept whose log mean squared error came within "
        f"{BANDS[settings.merge.band]} of a calibration curve from {still} tracks."
    )
    return (
        f"In a reconstruction of the method of {PETROV}, each track was projected onto its "
        f"best-fit line, and a fine piecewise-linear fit was merged one vertex at a time. {choice}"
    )


def _direction(analysis: TransportResults) -> str:
    settings = analysis.parsed.settings
    if settings.polarity is None:
        return "Polarity was unknown, so each track's net direction was called forward."
    if settings.polarity not in POINT_SOURCES:
        return "Runs were called plus or minus from the side of x given as their track's plus end."
    place = "a point given for each track"
    if settings.reference:
        place = f"({', '.join(map(number, settings.reference))}) {analysis.units.length}"
    return (
        f"Runs were called plus or minus by taking {place} as the filaments' "
        f"{settings.polarity.replace('_', ' ')}, in tracks that led clearly towards it or "
        "away."
    )


def _means(analysis: TransportResults) -> str:
    rule = (
        "Mean lengths and durations are totals over the number of runs seen to end, which allows "
        "for runs that a track cuts short"
        if analysis.statistics.settings.censor
        else "Each track was taken as a whole visit of a motor, and means were taken over the time "
        "past the shortest visit that could be seen"
    )
    if analysis.statistics.settings.censor and analysis.parsed.expected is not None:
        rule += ". Totals were the model's expected values, which include events too brief to call"
    return f"{rule}; 95% intervals are over replicates, or over tracks where there is only one."


def _motility(analysis: TransportResults) -> Iterator[str]:
    motility, units = analysis.motility, analysis.units
    if "cargo_class" in motility.tracks:
        travel = quantity(float(motility.settings.min_travel or 0), units.length)
        yield (
            f"A cargo was stationary if its runs never carried it over {travel} one way, and "
            "reversing if they did so both ways."
        )
    if len(motility.msd):
        yield (
            f"Mean squared displacements up to {quantity(motility.msd['lag'].max(), units.time)} "
            "were pooled over tracks. Their exponent was taken from differences between lags, "
            "which cancel localisation error."
        )


def _lengths(analysis: TransportResults) -> Iterator[str]:
    settings, fits = analysis.lengths.settings, analysis.lengths.fits.dropna(subset="mean")
    if fits.empty:
        return
    least, most = fits["min_length"].min(), fits["min_length"].max()
    limit = f"{number(least)} to " * bool(least < most) + quantity(most, analysis.units.length)
    cut = (
        ", with runs cut by a track's end censored and those cut by its start left out"
        * settings.censor
    )
    yield f"Run lengths above {limit} were fitted to exponentials by maximum likelihood{cut}."
    if fits["p_value"].notna().any():
        yield (
            "Two exponentials were tested against one by a parametric bootstrap of the likelihood "
            "ratio, taking the larger p of those at that limit and two standard deviations of the "
            "noise above it, with Holm's adjustment over directions."
        )


def _peaks(analysis: TransportResults) -> Iterator[str]:
    settings, units = analysis.preferred.settings, analysis.units
    if settings.max_rms is None or settings.min_duration is None:
        return
    if analysis.preferred.tests["p_value"].notna().any():
        yield (
            f"Segments were filtered as in {PETROV}, keeping those longer than "
            f"{quantity(settings.min_duration, units.time)} with an RMS residual under "
            f"{quantity(settings.max_rms, units.length)}. Their speeds were tested for more than "
            "one peak by the deepest valley of their smoothed density, resampling whole tracks."
        )
