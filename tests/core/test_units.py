import pytest

from biotempo.core.errors import InputError
from biotempo.core.units import LENGTH, TIME, parse_duration, parse_length, parse_speed


@pytest.mark.parametrize(
    "text",
    [
        "0.1um",
        "0.1 \N{MICRO SIGN}m",
        ".1 \N{GREEK SMALL LETTER MU}m",
        "100nm",
        "1e-4 mm",
        "0.1",
        0.1,
    ],
)
def test_lengths_are_in_micrometres(text):
    assert parse_length(text) == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("text", "seconds"), [("50ms", 0.05), (" 2 Sec ", 2), ("1.5min", 90), ("2 h", 7200), (3, 3)]
)
def test_durations_are_in_seconds(text, seconds):
    assert parse_duration(text) == pytest.approx(seconds)


@pytest.mark.parametrize("text", ["100nm/s", "0.1 µm/s", "6 um/min", "6 microns / minute", 0.1])
def test_speeds_are_in_micrometres_a_second(text):
    assert parse_speed(text) == pytest.approx(0.1)


def test_a_speed_may_be_zero():
    assert parse_speed("0 nm/s") == 0


@pytest.mark.parametrize(
    "text", ["", "um", "0um", "-1um", "0,1um", "1px", "50ms", "1e999", float("nan"), True]
)
def test_a_bad_length_is_refused_with_an_example(text):
    with pytest.raises(InputError, match=r"such as 0\.1um"):
        parse_length(text)


@pytest.mark.parametrize("text", ["fast", "100nm", "1 px/s", "1 um/frame", "-1 um/s", "1 s/um"])
def test_a_bad_speed_is_refused_with_an_example(text):
    with pytest.raises(InputError, match="such as 100nm/s"):
        parse_speed(text)


def test_m_is_a_metre_and_never_a_minute():
    assert LENGTH.size_of("m") == 1e6
    with pytest.raises(InputError, match="Use one of us, ms, s, min"):
        TIME.parse_unit("m")
