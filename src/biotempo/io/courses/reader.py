"""The entry point for reading time courses."""

import pandas as pd

from biotempo.core.errors import InputError
from biotempo.data.course import TimeCourse


def read_time_course(
    source: pd.DataFrame,
    *,
    samples: pd.DataFrame | None = None,
    transform: str = "auto",
    encoding: str | None = None,
) -> TimeCourse:
    """Read a data frame of features x samples, with its sample sheet."""
    if samples is None or transform != "none" or encoding:
        raise InputError("Give a data frame, a sample sheet and transform='none'.")
    sheet = pd.DataFrame({"sample": samples["sample"].astype(str), "time": samples["time"] * 1.0})
    conditions = samples["condition"].astype(str) if "condition" in samples else "all"
    sheet = sheet.assign(replicate="", condition=conditions)
    counted = sheet.groupby(["condition", "time"]).cumcount() + 1
    sheet["replicate"] = samples.get("replicate", counted).astype(str)
    sheet = sheet.sort_values(["condition", "time"], kind="stable", ignore_index=True)
    values = source.rename(index=str, columns=str)[list(sheet["sample"])].astype(float)
    values = values.rename_axis(index="feature", columns="sample")
    return TimeCourse(values, sheet).without_empty_features()
