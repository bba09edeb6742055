"""AnnData, as an object or an .h5ad file. Its rows are samples."""

import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.io.cells import as_names
from biotempo.io.courses.formats.base import CourseFormat
from biotempo.io.courses.headers import symbol_column
from biotempo.io.courses.matrix import Annotations, Matrix, refuse_too_large
from biotempo.io.courses.sources import CourseSource
from biotempo.io.table import FrameTable

_HDF5 = b"\x89HDF\r\n\x1a\n"


def _is_anndata(source: object) -> bool:
    """Whether this is an AnnData, found without importing the package."""
    return any(kind.__name__ == "AnnData" for kind in type(source).__mro__)


def _fits(source: CourseSource) -> bool:
    if not source.files:
        return _is_anndata(source.object)
    # A file that cannot be opened is reported later, and a pipe must not be drained.
    with suppress(OSError, ValueError):
        if source.path.is_file():
            with source.path.open("rb") as file:
                return file.read(len(_HDF5)) == _HDF5
    return False


def _read(source: CourseSource) -> Matrix:
    """Read an object, or a file whose matrix stays on disk until its size is known."""
    if _is_anndata(source.object):
        return _as_matrix(source.object, source)
    path, name = source.path, source.name
    try:
        anndata = import_module("anndata")
    except ImportError as error:
        raise InputError(
            f"{name} is an HDF5 file. To read AnnData, first run: pip install anndata"
        ) from error
    data = None
    try:
        with warnings.catch_warnings():
            # They speak of old layouts and repeated names, which read well.
            warnings.simplefilter("ignore")
            data = anndata.read_h5ad(path, backed="r")
            return _as_matrix(data, source)
    except InputError:
        raise
    except Exception as error:  # h5py and anndata raise many kinds for a damaged file.
        raise InputError(
            f"{name} is damaged, or is an HDF5 file other than AnnData. "
            "Write it again with AnnData's write_h5ad, or save the matrix as CSV."
        ) from error
    finally:
        if data is not None:
            data.file.close()


def _as_matrix(data: Any, source: CourseSource) -> Matrix:
    name = source.name
    refuse_too_large(name, data.n_vars, data.n_obs)
    if data.X is None or not data.n_obs:
        raise InputError(f"{name} has no values in X. Copy the layer to analyse into X.")
    samples, features = (
        as_names(pd.Series(each)).as_array().tolist() for each in (data.obs_names, data.var_names)
    )
    genes = FrameTable(data.var.rename_axis(None), name)
    column = symbol_column(genes, source.choices, None)
    block = data.X[:]
    values = np.array(block.toarray() if hasattr(block, "toarray") else block, np.float64).T
    return Matrix(
        features,
        samples,
        values,
        ("Read the X of an AnnData.",),
        Annotations.of_frame(data.obs.set_axis(samples), name),
        symbols=None if column is None else genes.names(column).as_array(),
    )


FORMAT = CourseFormat("anndata", _fits, _read, ("symbol",))
