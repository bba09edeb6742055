"""Units come from headers and options, and are never guessed."""

import pytest

from biotempo.core.errors import InputError

ROWS = "\n0,0\n1,1\n"


@pytest.mark.parametrize(
    ("header", "options", "step", "units"),
    [
        ("time,x", {}, [1, 1], ("unknown", "unknown")),
        ("time (a.u.),x (a.u.)", {}, [1, 1], ("unknown", "unknown")),
        ("Frame,x_px", {}, [1, 1], ("frame", "px")),
        ("time_min,Length (µm)", {}, [60, 1], ("s", "um")),
        ("Time in ms,x [nm]", {}, [0.001, 0.001], ("s", "um")),
        ("time,x", {"time_unit": "min", "length_unit": "nm"}, [60, 0.001], ("s", "um")),
        ("t (s),x (um)", {"time_unit": "sec", "length_unit": "micron"}, [1, 1], ("s", "um")),
        (
            "frame,x (px)",
            {"frame_interval": "50ms", "pixel_size": "65nm"},
            [0.05, 0.065],
            ("s", "um"),
        ),
        ("time,x", {"frame_interval": 2, "pixel_size": 0.1}, [2, 0.1], ("s", "um")),
        ("time_s,x", {"frame_interval": "1s"}, [1, 1], ("s", "unknown")),
    ],
)
def test_one_step_has_the_size_that_headers_and_options_give(read, header, options, step, units):
    tracks = read(header + ROWS, **options)
    assert tracks.table.loc[1, ["time", "x"]].tolist() == pytest.approx(step)
    assert (tracks.time_unit, tracks.length_unit) == units


@pytest.mark.parametrize(
    ("header", "options", "message"),
    [
        ("frame,x", {"time_unit": "s"}, "conflicts with `time_unit='s'.*frame_interval='50ms'"),
        ("time_min,x", {"time_unit": "s"}, "'min', which conflicts with `time_unit='s'"),
        ("t,x (nm)", {"length_unit": "um"}, "'nm', which conflicts with `length_unit='um'"),
        ("t,x (px)", {"length_unit": "um"}, "pixel_size='0.1um'"),
        ("t,x (um)", {"pixel_size": 0.1}, "scale them twice"),
        ("t,x", {"length_unit": "um", "pixel_size": 0.1}, "scale them twice"),
        ("time_s,x", {"frame_interval": "50ms"}, "1 s apart, which conflicts"),
        ("time_s,x", {"columns": {"frame": "time_s"}}, "a unit of time to a column of frames"),
        ("t,x", {"length_unit": "furlong"}, "not a unit of length"),
    ],
)
def test_a_conflict_is_refused(read, header, options, message):
    with pytest.raises(InputError, match=message):
        read(header + ROWS, **options)


@pytest.mark.parametrize("later", [0.05, 2])
def test_times_that_may_be_seconds_are_not_scaled_as_frames(read, later):
    with pytest.raises(InputError, match="time_unit='s'"):
        read(f"time,x\n0,0\n{later},1\n", frame_interval=later)


def test_a_frame_interval_applies_to_the_frames_when_there_are_times_too(read):
    content = "time,frame,x\n0,0,0\n60,1,1\n"
    assert read(content, frame_interval=2).table["time"].tolist() == [0, 2]
    assert read(content, time_unit="s").table["time"].tolist() == [0, 60]


def test_rounded_times_with_gaps_agree_with_their_interval(read):
    rows = "".join(f"{frame / 30:.2f},0\n" for frame in range(300) if frame % 7)
    assert read("time_s,x\n" + rows, frame_interval="33.3ms").time_unit == "s"


def test_each_axis_is_converted_from_its_own_unit(read):
    tracks = read("t,x_px,y_px,z_nm\n0,0,0,0\n1,1,2,500\n", pixel_size=0.1)
    assert tracks.table.loc[1, tracks.axes].tolist() == pytest.approx([0.1, 0.2, 0.5])


def test_z_does_not_borrow_the_unit_of_x(read):
    rows = "\n0,0,0,0\n1,1,1,1\n"
    with pytest.raises(InputError, match="z: unknown"):
        read("t,x_um,y_um,z" + rows)
    with pytest.raises(InputError, match="slices are seldom one pixel apart"):
        read("t,x,y,z" + rows, pixel_size=0.1)
