"""Microtubules are measured in um and s, so tracks in other units are refused."""

from biotempo.core.errors import InputError, require_result
from biotempo.data import Tracks
from biotempo.states.pieces import source_of

LENGTH_REMEDIES = {
    "px": "the pixel size (such as `pixel_size='0.1um'`)",
    "unknown": "the unit of length (`length_unit='um'`) or the pixel size (`pixel_size='0.1um'`)",
}
TIME_REMEDIES = {
    "frame": "the frame interval (such as `frame_interval='2s'`)",
    "unknown": "the unit of time (`time_unit='s'`) or the frame interval (`frame_interval='2s'`)",
}


def require_calibrated(tracks: Tracks, what: str) -> None:
    """Refuse anything but tracks in known units. `what` needs them, and opens the message."""
    require_result(tracks, Tracks, "read_tracks")
    remedies = LENGTH_REMEDIES.get(tracks.length_unit), TIME_REMEDIES.get(tracks.time_unit)
    if any(remedies):
        raise InputError(
            f"{what} are in um and s, but {source_of(tracks)} is not calibrated. "
            f"Give {', and '.join(filter(None, remedies))}."
        )
