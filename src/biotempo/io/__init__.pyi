from .courses import read_time_course as read_time_course
from .kymograph import read_kymograph as read_kymograph
from .tracks.design_sheet import design_sheet as design_sheet
from .tracks.reader import read_tracks as read_tracks
