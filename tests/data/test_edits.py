from pathlib import Path

import pytest

from biotempo import Edit, Edits, InputError

SAVED = Path(__file__).with_name("edits-format-1.json")
EXAMPLE = Edits(
    [
        Edit("cell 1/7", exclude=True, checksum="0a1b2c3d"),
        Edit('細胞 "2"', vertices=[4, 1.25], checksum="00000000"),
        Edit(3, vertices=[]),
    ]
)


def test_a_file_of_the_first_format_still_opens():
    # Users keep such files. If this fails, change the code and not the example.
    assert Edits.read(SAVED) == EXAMPLE


def test_states_outcomes_and_seeds_are_read_and_written_as_saved(tmp_path):
    saved = SAVED.with_name("edits-format-1-states.json")
    edit = Edit("a", states={4: "shortening", 1.5: "growth"}, outcomes={4: "seed"}, seed=0)
    assert Edits.read(saved) == Edits([edit])
    Edits([edit]).write(tmp_path / "edits.json")
    assert (tmp_path / "edits.json").read_text() == saved.read_text()


def test_what_is_written_is_the_saved_example(tmp_path):
    EXAMPLE.write(tmp_path / "edits.json")
    assert (tmp_path / "edits.json").read_text("utf-8") == SAVED.read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_notepad_opens(tmp_path, encoding):
    (tmp_path / "edits.json").write_text(SAVED.read_text("utf-8"), encoding, newline="\r\n")
    assert Edits.read(tmp_path / "edits.json") == EXAMPLE


def with_tracks(text):
    return f'{{"format_version": 1, "tracks": [{text}]}}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("track,x\n", "not a file of edits"),
        ("[]", 'needs "format_version"'),
        ('{"format_version": 2}', "format_version 2.*Upgrade"),
        (with_tracks("7"), 'needs a "track"'),
        (with_tracks('{"track": "a", "exlude": true}'), "'a' has an unknown key, exlude"),
        (with_tracks('{"track": "a", "exclude": "no"}'), "'a', exclude must be true or false"),
        (with_tracks('{"track": "a", "vertices": 3}'), "'a', vertices must be a list"),
        (with_tracks('{"track": "a", "vertices": ""}'), "'a', vertices must be a list"),
        (with_tracks('{"track": "a", "vertices": [NaN]}'), "'a', vertices must be a list"),
        (with_tracks('{"track": "a", "states": ["run"]}'), "'a', states must be a list of pairs"),
        (with_tracks('{"track": "a", "seed": "low"}'), "'a', seed must be a length"),
        (with_tracks('{"track": "1"}, {"track": 1}'), "'1' is edited 2 times"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(InputError, match=rf"mine\.json.*{message}"):
        Edits.read(tmp_path / "mine.json")


def test_a_file_whose_name_starts_with_a_tilde_is_no_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edits = Edits([Edit("a", exclude=True)])
    edits.write("~old edits.json")
    assert Edits.read("~old edits.json") == edits
