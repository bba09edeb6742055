"""What ImageJ's plugins have in common."""

from dataclasses import replace

from biotempo.core.units import FRAME, PIXEL, SECOND
from biotempo.io.tracks.recording import Recording
from biotempo.io.tracks.request import Request


def uncalibrated_as_frames(recording: Recording, request: Request) -> Recording:
    """ImageJ says that an image with no calibration has pixels, and frames one second apart."""
    if recording.units["time"] != SECOND or not recording.counts_frames():
        return recording
    given = request.calibration
    if recording.units["x"] in (PIXEL, None) and given.time_unit != SECOND:
        note = (
            "Pixels and steps of 1 s mark an uncalibrated image, so times were taken as frames. "
            "If the step is right, give `frame_interval='1s'`."
        )
        units = recording.units | {"time": FRAME}
    else:
        note = (
            "Frames are 1 s apart, which is also ImageJ's default. If that is wrong, give the "
            "true `frame_interval=`."
        )
        units = recording.units | ({"time": FRAME} if given.frame_interval else {})
    return replace(recording, units=units, notes=(*recording.notes, note))
