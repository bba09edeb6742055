import pytest

from biotempo.io import read_tracks


@pytest.fixture
def write(tmp_path):
    def write(content, name="spots.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, **options: read_tracks(write(content), **options)
