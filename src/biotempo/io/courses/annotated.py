"""AnnData, as an object or an .h5ad file. Its rows are samples."""

import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from biotempo.core.errors import InputError
from biotempo.core.option_types import ColumnChoices
from biotempo.io.cells import as_names
from biotempo.io.courses.annotations import design_from_frame
from biotempo.io.courses.design import Matrix, refuse_too_large

_HDF5 = b"\x89HDF\r\n\x1a\n"


def is_anndata(source: object) -> bool:
    """Whether this is an AnnData, found without importing the package."""
    return any(kind.__name__ == "AnnData" for kind in type(source).__mro__)


def is_h5ad(path: Path) -> bool:
    """Whether a file starts as HDF5 does. One that cannot be opened is reported later."""
    try:
        with path.open("rb") as file:
            return path.is_file() and file.read(len(_HDF5)) == _HDF5
    except (OSError, ValueError):
        return False


def read_h5ad(path: Path, name: str, choices: ColumnChoices, *, has_sheet: bool) -> Matrix:
    """Read a file, leaving its matrix on disk until its size is known."""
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
            return read_anndata(data, name, choices, has_sheet=has_sheet)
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


def read_anndata(data: Any, name: str, choices: ColumnChoices, *, has_sheet: bool) -> Matrix:
    """Read `X`, and the design from `obs` and the samples' names."""
    refuse_too_large(name, data.n_vars, data.n_obs)
    if data.X is None or not data.n_obs:
        raise InputError(f"{name} has no values in X. Copy the layer to analyse into X.")
    samples, features = (
        list(as_names(pd.Series(each))) for each in (data.obs_names, data.var_names)
    )
    obs = data.obs.set_axis(samples)
    design = None if has_sheet else design_from_frame(obs, name, choices, [samples])
    block = data.X[:]
    values = np.array(block.toarray() if hasattr(block, "toarray") else block, np.float64).T
    return Matrix(name, features, samples, values, design, notes=("Read the X of an AnnData.",))
