"""What was assumed on the way to the events, in plain sentences."""

import pandas as pd

from biotempo.data import Edits
from biotempo.microtubules.options import EventOptions
from biotempo.microtubules.segmentation import Segmented


def assumptions(
    cut: Segmented,
    microtubules: pd.DataFrame,
    events: pd.DataFrame,
    settings: EventOptions,
    edits: Edits,
) -> tuple[str, ...]:
    """A sentence for each assumption that touched any microtubule."""
    total = len(microtubules)
    overlaps = events["start"] < events.groupby("track", sort=False)["end"].shift()
    seeded = [edit.track for edit in edits.tracks if edit.seed is not None]
    inferred = microtubules["seed_level"].mask(microtubules["track"].astype(str).isin(seeded))
    cases = [
        (
            (~microtubules["reliable"]).sum(),
            "lie too far from their fit for their events to be believed, and count toward no "
            "measure. With `scatter_length=0`, they do",
        ),
        (
            microtubules["mirrored"].sum(),
            "grow toward smaller positions, and were mirrored",
        ),
        (
            microtubules["doubtful"].sum(),
            "do not show clearly which way is growth, and are marked as doubtful. Give lengths, "
            "each one's seed (columns seed_x, seed_y), or for one coordinate `direction=`",
        ),
        (
            (inferred.notna() & (inferred != 0)).sum(),
            "stop shortening at a level other than zero that is probably their seed. "
            "With `seeds='none'`, regrowth from there counts as rescue",
        ),
        (
            events.loc[events["outcome"] == "doubtful", "track"].nunique(),
            "regrow from where their seed may be. Such a doubtful rescue counts by its "
            "probability. To settle it, give each seed (column seed_x), or `seeds='none'`",
        ),
        (
            events.loc[overlaps, "track"].nunique(),
            "have polylines that overlap in time. Each counts as time observed",
        ),
    ]
    notes = [f"{count:,} of {total:,} microtubules {text}." for count, text in cases if count]
    return (
        *cut.histories.tracing_notes("microtubules", settings.method == "traced"),
        *notes,
        *cut.histories.gap_notes(cut.segments["piece"].to_numpy(), "microtubules"),
    )
