"""Compiled kernels on disk. A fault here costs a compilation, never a run or a wrong result.

numba's own store checks one source file only, and writes its index before the code, so that a full
disk leaves it pointing at old code. Here a file's name is a digest of all that went into it.
"""

import gzip
import hashlib
import os
import pickle
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

KERNELS = "_kernels"
PACKAGE = Path(__file__).parent.parent
# A constant that a kernel imports is compiled into it. `core` gives only types and flags.
IMPORTED = re.compile(rb"^from biotempo\.(?!core\.)([\w.]+) import", re.MULTILINE)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's cache of one function, with `_Store` in place of its files."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        source = _source_digest(Path(function.__code__.co_filename))
        self._cache_file = _Store(Path(self.cache_path), self._impl.filename_base, source)

    def load_overload(self, *arguments: object) -> object:
        """The compiled code, or None if it is missing or damaged."""
        with suppress(Exception):
            return super().load_overload(*arguments)
        return None

    def save_overload(self, *arguments: object) -> None:
        """Keep the compiled code, if there is room."""
        with suppress(OSError):
            super().save_overload(*arguments)


class _Store:
    def __init__(self, folder: Path, name: str, source: str) -> None:
        self._folder, self._name, self._source = folder, name, source

    def load(self, key: object) -> object:
        # gzip's checksum catches any damage.
        return pickle.loads(gzip.decompress(self._file(key).read_bytes()))

    def save(self, key: object, code: object) -> None:
        for older in self._folder.glob(f"{self._name}.*.nbz"):
            if self._source not in older.name:
                older.unlink(missing_ok=True)
        unfinished = self._file(key).with_suffix(f".{os.getpid()}")
        try:
            unfinished.write_bytes(gzip.compress(serialize.dumps(code), compresslevel=1))
            unfinished.replace(self._file(key))
        finally:
            unfinished.unlink(missing_ok=True)

    def _file(self, key: object) -> Path:
        variant = _digest(repr((key, numba.__version__)).encode())
        return self._folder / f"{self._name}.{self._source}.{variant}.nbz"


@cache
def _source_digest(module: Path) -> str:
    """Of the module or its folder of kernels, what they import, and the compiler's flags."""
    modules = sorted(module.parent.glob("*.py")) if module.parent.name == KERNELS else [module]
    imported = [each for file in modules for each in _imported_by(file)]
    files = dict.fromkeys([*modules, *imported, Path(__file__).with_name("compiled.py")])
    return _digest(b"".join(file.read_bytes() for file in files))


def _imported_by(module: Path) -> list[Path]:
    names = [name.decode().replace(".", "/") for name in IMPORTED.findall(module.read_bytes())]
    return [file for name in names if (file := PACKAGE / f"{name}.py").is_file()]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
