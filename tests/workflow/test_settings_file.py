from dataclasses import replace
from pathlib import Path

import pytest

from biotempo import InputError
from biotempo.io.options import TrackFileOptions
from biotempo.transport.options import ParseOptions
from biotempo.workflow.commands import COMMANDS
from biotempo.workflow.commands.phases import PhasesCommand
from biotempo.workflow.commands.transport import TransportCommand
from biotempo.workflow.settings_file import read_settings, settings_text

HERE = Path(__file__).parent.resolve()
EXAMPLE = TransportCommand(
    files=(HERE / "cell 1.csv", HERE / "more" / "cell 2.csv"),
    output=HERE / "out",
    calibration=(HERE / "fixed.csv",),
    reading=TrackFileOptions(
        pixel_size="0.1um",
        frame_interval=0.05,
        length_unit="px",
        time_unit="frame",
        columns={"track": "Spur Nr."},
        encoding="cp1252",
    ),
    parsing=ParseOptions(method="kalman", pause_speed="50nm/s"),
)


def load(file):
    return TransportCommand.of(read_settings(file, TransportCommand))


def test_a_file_of_the_first_format_still_opens():
    # Users keep such files. If this fails, change the code and not the example.
    assert load(HERE / "settings-format-1.toml") == EXAMPLE


def test_what_is_written_is_read_back(tmp_path):
    command = replace(EXAMPLE, output=tmp_path, edits=tmp_path / "edits.json")
    (tmp_path / "settings.toml").write_text(settings_text(command), encoding="utf-8")
    assert load(tmp_path / "settings.toml") == command


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("files = [", "not a settings file"),
        ('files = ["a.csv"]', "format_version = 1"),
        ("format_version = 2\nnew_key = 1", "format_version 2.*Upgrade"),
        ('format_version = 1\ncommand = "phases"', "is for biotempo phases"),
        ("format_version = 1\npause-speed = 1", "pause-speed. Did you mean pause_speed"),
        ("format_version = 1\nfiles = [3]", "files must be a list"),
        ("format_version = 1\npause_speed = true", "pause_speed must be an amount"),
        ("format_version = 1\nmethod = 3", "method must be kalman, merge or traced"),
        ("format_version = 1\ncolumns = 3", "columns must be a header for each role"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.toml.*{message}"):
        load(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    "kind", [kind for kind in COMMANDS if kind.name not in ("features", "comets")]
)
def test_what_the_first_release_wrote_by_default_gives_the_defaults(kind):
    stored = read_settings(HERE / f"settings-format-1-{kind.name}.toml", kind)
    assert kind.of(stored) == kind(files=(HERE / "data.csv",), output=HERE)


@pytest.mark.parametrize("rule", ["replicate", "surrogate"])
def test_a_rule_that_the_first_release_stored_is_dropped_and_the_rest_is_kept(tmp_path, rule):
    (tmp_path / "old.toml").write_text(f'format_version = 1\nrule = "{rule}"\nn_breaks = 2')
    assert read_settings(tmp_path / "old.toml", PhasesCommand) == {"n_breaks": 2}
    with pytest.raises(InputError, match="unknown setting, rule"):
        load(tmp_path / "old.toml")
