"""A user's vertices for whole life histories, shared out among the pieces that are fitted."""

import numpy as np

from biotempo.core.arrays import Flags, Floats
from biotempo.microtubules.histories import Histories
from biotempo.piecewise.corrections import Corrections

NOT_FITTED = "it is traced, too short, or analysed by `method='rules'`, so it has no fit to correct"


def knots_by_piece(
    corrections: Corrections, histories: Histories, fitted: Flags
) -> dict[int, Floats]:
    """The knots of every `fitted` piece of each corrected track."""
    by_piece = {}
    for track, knots in corrections.knots.items():
        name = histories.tracks.labels["track"].iloc[track]
        pieces = np.flatnonzero(fitted & (histories.track_of_piece == track))
        if not len(pieces):
            raise corrections.refusal(name, NOT_FITTED)
        later_starts = histories.time[histories.starts[pieces[1:]]]
        shares = np.split(knots, np.searchsorted(knots, later_starts))
        for piece, own in zip(pieces, shares, strict=True):
            times = histories.time[histories.starts[piece] :][: histories.sizes[piece]]
            corrections.require_room(name, times, own)
            by_piece[int(piece)] = own
    return by_piece
