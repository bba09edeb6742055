"""The methods paragraph of a comparison, and the limits of the method."""

from biotempo.comparison import Comparison
from biotempo.comparison.bootstrap import RESAMPLES
from biotempo.core.version import __version__

CAVEATS = (
    "What can be detected depends on noise, frame rate and track length. Conditions that were "
    "recorded differently can differ for that reason alone.",
)


def methods(comparison: Comparison) -> str:
    """How the comparison was made, in words fit for a paper."""
    settings, tests = comparison.settings, comparison.tests.dropna(subset="p_value")
    scope = "in all pairs" if settings.control is None else f"against {settings.control}"
    sentences = [f"Conditions were compared {scope} with biotempo {__version__}."]
    if (tests["over"] == "replicates").any():
        test = "a paired t-test" if settings.paired else "Student's t-test"
        sentences.append(
            "The tracks of each replicate were pooled into one value, and these values were "
            f"compared by {test} (two-sided)."
        )
    if (tests["over"] == "tracks").any():
        sentences.append(
            "Conditions with a single replicate each were compared by Welch's t-test, with "
            "errors clustered by track; these tests describe those preparations only."
        )
    sentences.append(
        "Speeds, lengths and durations were compared on a log scale, and frequencies and shares as "
        "differences. No test of a frequency or a share was allowed less error than its number of "
        "events implies. P-values were adjusted by Holm's method over the pairs of conditions, "
        "within each measure."
    )
    if comparison.maps:
        names = ", ".join(comparison.maps).replace("_", " ")
        sentences.append(
            f"Distances between models of the conditions ({names}) were drawn as Sammon maps, "
            f"after Bhattacharya et al. (2008), with 95% limits from {RESAMPLES} wild bootstrap "
            "samples of the replicates, or of the tracks of a single one."
        )
    return " ".join(sentences)
