import os
import subprocess
import sys

import numpy as np

from biotempo.core import kernel_cache
from biotempo.core.compiled import kernel, on_compiling


def test_a_kernel_runs_even_when_it_cannot_be_cached():
    # A function with no source file has nowhere to keep a cache, as in a read-only install.
    homeless = eval("lambda values: values[0] + values[1]")
    assert kernel(homeless)(np.array([1.0, 2.0])) == 3


def test_only_a_call_that_compiles_is_announced():
    announced, doubled = [], kernel(eval("lambda value: 2 * value"))
    with on_compiling(lambda: announced.append(True)):
        doubled(1.0)
        assert announced
        announced.clear()
        doubled(2.0)
    assert not announced


def test_a_cache_that_is_stale_full_or_damaged_changes_nothing(tmp_path):
    folder, cache = tmp_path / "_kernels", tmp_path / "cache"
    folder.mkdir()
    imports = "from biotempo.core.compiled import kernel, step\n"
    (folder / "outer.py").write_text(
        f"{imports}from _kernels.inner import inner\n@kernel\ndef outer():\n    return inner()\n"
    )

    def answer(inner, before=""):
        (folder / "inner.py").write_text(f"{imports}@step\ndef inner():\n    return {inner}\n")
        code = f"{before}from _kernels.outer import outer as f; print(f(), len(f.stats.cache_hits))"
        paths = os.pathsep.join([str(tmp_path), *sys.path])
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": paths}
        command = [sys.executable, "-B", "-c", code]
        return subprocess.check_output(command, env=environment, text=True).split()

    full = "import pathlib; pathlib.Path.write_bytes = lambda *_: open('', 'w'); "
    assert answer(1) == ["1", "0"]
    assert answer(2, before=full) == ["2", "0"]
    assert answer(2) == ["2", "0"]
    (stored,) = cache.rglob("*.nbz")
    stored.write_bytes(stored.read_bytes()[:-9] + bytes(9))
    assert answer(2) == ["2", "0"]
    assert answer(2) == ["2", "1"]


def test_a_change_to_an_imported_constant_makes_the_cache_stale(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "PACKAGE", tmp_path)
    (tmp_path / "_kernels.py").write_text("from biotempo.records import KINDS\n")
    digests = set()
    for kinds in (8, 16):
        (tmp_path / "records.py").write_text(f"KINDS = {kinds}\n")
        digests.add(kernel_cache._source_digest.__wrapped__(tmp_path / "_kernels.py"))
    assert len(digests) == 2
