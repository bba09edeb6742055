import socket
import sys
from pathlib import Path

import pandas as pd
import pytest

from biotempo import simulate
from biotempo.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("biotempo.report.writing.write_chart", empty_chart)
    tracks = simulate.cargo_experiment({"a": 0.4, "b": 0.8}, count=2, rng=0).tracks
    tracks.table.rename(columns={"time": "time (s)", "x": "x (um)"}).to_csv("t.csv", index=False)
    course = simulate.responses(600, replicates=1, rng=0).course
    course.values.set_axis([f"{time:g}h" for time in course.times], axis=1).to_csv("course.csv")


def empty_chart(chart, file):
    file.touch()


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # a free port for its health checks
    ) as started:
        yield started


def tables(folder):
    return {file.name: pd.read_csv(file) for file in Path(folder, "tables").iterdir()}


@pytest.mark.parametrize("command", ["transport t.csv", "bands course.csv"])
def test_a_cluster_gives_the_tables_of_one_thread(command, cluster):
    tasks_before = cluster.scheduler.n_tasks
    for place in ("here --jobs 1", f"there --scheduler {cluster.scheduler_address}"):
        assert main(f"{command} -o {place}".split()) == 0
    assert cluster.scheduler.n_tasks > tasks_before
    here, there = tables("here"), tables("there")
    assert set(there) == set(here) != set()
    for name, table in here.items():
        pd.testing.assert_frame_equal(there[name], table, rtol=1e-5, obj=name)


def refusal(capsys, *options):
    assert main(["bands", "course.csv", "-o", "out", *options]) == 2
    assert not Path("out").exists()
    return capsys.readouterr().err


def test_workers_with_another_release_are_refused(cluster, monkeypatch, capsys):
    monkeypatch.setattr("biotempo.cli.workers.__version__", "99.0")
    assert "Install 99.0 on every" in refusal(capsys, "--scheduler", cluster.scheduler_address)


@pytest.fixture
def silent_address():
    """A port of our own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_an_address_that_does_not_answer_is_refused(silent_address, monkeypatch, capsys):
    pytest.importorskip("distributed")
    monkeypatch.setattr("biotempo.cli.workers.SECONDS_TO_ANSWER", 0.1)
    assert f"answered at {silent_address}" in refusal(capsys, "--scheduler", silent_address)


def test_without_dask_the_extra_is_named(silent_address, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install distributed" in refusal(capsys, "--scheduler", silent_address)


def test_threads_and_a_cluster_exclude_each_other(silent_address, capsys):
    assert "not both" in refusal(capsys, "--scheduler", silent_address, "--jobs", "2")
