"""The method of Petrov et al.: merge segments, and stop by a calibration curve."""

from biotempo.transport.merge.fit import fit_by_merging
from biotempo.transport.merge.result import MergeCurves

__all__ = ["MergeCurves", "fit_by_merging"]
