"""Tracking errors that look like motion: the tracker leaps to another end, and later back.

A fit cannot tell these from real segments, but a microtubule never grows in a leap.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from biotempo.core.arrays import Flags, Floats, starts_of
from biotempo.microtubules.cutoffs import GROWTH, SHORTENING, UNCLASSIFIED, kinds_by_rate
from biotempo.microtubules.options import Cutoffs
from biotempo.microtubules.rules import joined, spans
from biotempo.microtubules.segmentation import Segmented

# A rise that is followed over this many frames is believed, however fast.
BELIEVED_FRAMES = 5


@dataclass(frozen=True, eq=False)
class Jumps:
    """A jump is faster than `fastest` (um/s) and briefer than `briefest` (s), for its piece."""

    fastest: Floats
    briefest: Floats
    cutoffs: Cutoffs

    @classmethod
    def of(cls, cut: Segmented, cutoffs: Cutoffs) -> Self:
        """The limits for fitted pieces, from the usual speed of growth in their condition."""
        histories, track = cut.histories, cut.histories.track_of_piece
        change, duration = spans(cut.segments)
        grows = (kinds_by_rate(cutoffs, change, duration) == GROWTH) & (duration > 0)
        conditions = pd.factorize(histories.tracks.labels["condition"])[0]
        usual = np.full(conditions.max() + 1, np.inf)
        of_segment = conditions[cut.track_of(cut.segments)]
        for condition in np.unique(of_segment[grows]):
            chosen = grows & (of_segment == condition)
            speeds, weights = change[chosen] / duration[chosen], duration[chosen]
            usual[condition] = np.quantile(speeds, 0.5, weights=weights, method="inverted_cdf")
        fastest = (cutoffs.jump_factor or np.inf) * usual[conditions[track]]
        lasts = histories.time[histories.starts + histories.sizes - 1]
        frame = (lasts - histories.time[histories.starts]) / np.maximum(histories.sizes - 1, 1)
        is_traced = cut.facts["traced"].to_numpy()[track]
        return cls(fastest, np.where(is_traced, 0, BELIEVED_FRAMES * frame), cutoffs)

    def cancelled(self, segments: pd.DataFrame) -> pd.DataFrame:
        """Merge each jump with a fall next to it, which it undoes or which undoes it."""
        while True:
            is_jump = self._among(segments)
            falls = kinds_by_rate(self.cutoffs, *spans(segments)) == SHORTENING
            merges = (is_jump & np.roll(falls, 1)) | (falls & np.roll(is_jump, 1))
            merges &= ~starts_of(segments["piece"].to_numpy())
            if not merges.any():
                return segments
            segments = joined(segments, np.cumsum(~merges)).drop(columns="kind")

    def unclassified(self, events: pd.DataFrame) -> pd.DataFrame:
        """A jump that stands alone is no growth event."""
        return joined(events, np.where(self._among(events), UNCLASSIFIED, events["kind"]))

    def _among(self, stretches: pd.DataFrame) -> Flags:
        change, duration = spans(stretches)
        piece = stretches["piece"].to_numpy()
        return (duration < self.briefest[piece]) & (change / self.fastest[piece] > duration)
