"""How a microtubule looks: a speckled, bleaching lattice from the left edge up to its tip.

    image[t, x] = B[x] + offset[t] + fade[t] (B[x] - mean B) + gain[t] A[x] cover[t, x]

B is the background, A the lattice's contrast, and cover is 1 up to the tip and 0 beyond it.
"""

import numpy as np
from scipy import ndimage

from biotempo.core.arrays import Flags, Floats, Singles
from biotempo.kymographs.filters import blurred, row_medians, spread

# The standard deviation of the blur at the tip, in pixels.
_BLUR = 1.2
# A column's contrast is drawn toward the common one as by this many rows, and keeps this share.
_POOLING_ROWS, _FAINTEST_SHARE = 30, 0.3
# Noise is judged on means of this many pixels, since neighbours share it.
_NOISE_PIXELS = 5
# A real lattice flickers and sways, so no pixel is trusted beyond this ratio of contrast to noise.
_BEST_CONTRAST = 2.0
# A comet's light has gone this many pixels behind the tip. A lattice keeps over this share of it.
_COMET_LENGTH, _KEPT_SHARE = 10, 0.5
# Real lattices leave a tenth as much change as they explain, and comets taken for one over half.
_SPARE_CHANGE = 0.2
_TINY = 1e-9


class Lattice:
    """The model of one image, which each call of `refit` improves."""

    def __init__(self, image: Singles) -> None:
        self._image = image
        self._offset = np.zeros_like(image)
        self._gain = np.ones((len(image), 1), np.float32)
        # Pixels that something else has lit. They say nothing of the tip or the lattice.
        self.hidden = np.zeros(image.shape, bool)

    def refit(self, beyond: Singles) -> None:
        """Fit to the chance that the tip is beyond each pixel."""
        cover = blurred(beyond, _BLUR)
        for _ in range(2):
            self._fit_columns(cover)
            self._fit_rows(cover)
        misfit = self._rest - self._gain * self._contrasts * cover
        self._image = self._image - misfit * self.hidden
        self._misfit = ndimage.uniform_filter1d(misfit, _NOISE_PIXELS, axis=1)
        self.noise = _NOISE_PIXELS**0.5 * spread(self._misfit)

    def evidence(self) -> Singles:
        """The log likelihood of a tip at each pixel of each row."""
        heights = self._gain * self._contrasts * ~self.hidden
        noise = max(self.noise, self.contrast / _BEST_CONTRAST)
        # A speck far brighter than the lattice is no better evidence for it than lattice is.
        margin = max(self.contrast / 2, noise)
        gains = heights * (np.clip(self._rest, -margin, heights + margin) - heights / 2)
        sharp = np.cumsum(gains, axis=1) - gains / 2
        # A blurred edge has less squared light than a sharp one.
        edge = heights**2 * (_BLUR / (2 * np.pi**0.5))
        return np.asarray(blurred(sharp + edge, _BLUR) / noise**2, np.float32)

    def changes_at(self, place: float) -> bool:
        """Whether what is always covered, up to a place, is far darker or brighter than lattice."""
        near, far = round(2 * _BLUR), round(6 * _BLUR)
        pixel = round(place)
        inside = self._background[max(pixel - far, 0) : max(pixel - near, 0)]
        outside = self._background[pixel + near : pixel + far]
        if not (len(inside) and len(outside)):
            return False
        return bool(abs(inside.mean() - outside.mean()) > self.contrast / 2)

    def unexplained_rows(self) -> Flags:
        """Those with more than a speck of light or dark that one lattice does not account for."""
        misfit = ndimage.uniform_filter1d(self._misfit, _NOISE_PIXELS, axis=0)
        is_wrong = abs(misfit) > (self.contrast + self.noise) / 2
        return np.asarray(is_wrong.sum(axis=1) > _NOISE_PIXELS)

    def is_all_there_is(self) -> bool:
        """Whether it explains nearly all that changes. Products of two rows leave the noise out."""
        fit = ndimage.uniform_filter1d(self._rest, _NOISE_PIXELS, axis=1) - self._misfit
        misfit = self._misfit - self._misfit.mean(axis=0)
        return bool(np.mean(misfit[1:] * misfit[:-1]) < _SPARE_CHANGE * fit.var(axis=0).mean())

    def light_kept(self, path: Floats) -> int:
        """1 if the columns that the tip lights up clearly stay lit, -1 if clearly not, or 0."""
        behind = path[:, None] - np.arange(self._image.shape[1])
        at_tip = (behind > _BLUR) & (behind < _COMET_LENGTH / 2)
        zones = behind < -2 * _BLUR, at_tip, behind > _COMET_LENGTH
        counts = np.array([zone.sum(axis=0) for zone in zones])
        sums = np.array([self._rest.sum(axis=0, where=zone) for zone in zones])
        weights = counts.min(axis=0)
        total = max(weights.sum(), 1)
        bare, tip, passed = sums / np.maximum(counts, 1) @ weights / total
        excess = passed - bare - _KEPT_SHARE * (tip - bare)
        return int(np.sign(excess) * (abs(excess) > 3 * self.noise / total**0.5))

    def _fit_columns(self, cover: Singles) -> None:
        values, lattice = self._image - self._offset, self._gain * cover
        centred = lattice - lattice.mean(axis=0)
        products, squares = (values * centred).sum(axis=0), (centred * centred).sum(axis=0)
        self.contrast = max(float(products.sum() / (squares.sum() + _TINY)), _TINY)
        pooled = (products + _POOLING_ROWS * self.contrast) / (squares + _POOLING_ROWS)
        self._contrasts = np.maximum(pooled, _FAINTEST_SHARE * self.contrast)
        self._background = values.mean(axis=0) - self._contrasts * lattice.mean(axis=0)

    def _fit_rows(self, cover: Singles) -> None:
        lattice, rest = self._contrasts * cover, self._image - self._background
        misfit = rest - self._gain * lattice
        uneven = self._background - self._background.mean()
        fade = _slow_slope(misfit, np.broadcast_to(uneven, misfit.shape)) * uneven
        self._offset = fade + row_medians(misfit - fade)
        self._rest = rest - self._offset
        gain = np.maximum(_slow_slope(self._rest, lattice), 0.1)
        self._gain = gain / gain.mean()


def _slow_slope(values: Singles, predictor: Singles) -> Singles:
    """A column of regression slopes that change only as slowly as bleaching does."""
    sums = np.stack([(values * predictor).sum(axis=1), (predictor * predictor).sum(axis=1)])
    products, squares = blurred(sums, len(values) / 10)
    return np.asarray(products / (squares + _TINY))[:, None]
