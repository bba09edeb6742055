"""The one way that loops are compiled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import ParamSpec, TypeVar, cast

import numba
from numba.core import event

from biotempo.core.kernel_cache import KernelCache

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

# Sums may be reordered and fused, so that loops vectorise. NaN and infinity keep their meaning.
_ARITHMETIC = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Compile on first call, keep the result on disk, and let other threads run meanwhile."""
    compiled = numba.njit(function, nogil=True, fastmath=_ARITHMETIC, error_model="numpy")
    # With nowhere to write, each process compiles for itself.
    with suppress(RuntimeError, OSError):
        compiled._cache = KernelCache(function)
    return cast("Callable[Arguments, Returned]", compiled)


def step(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """A part of a kernel, merged into it. They share a file, or a `_kernels` folder."""
    compiled = numba.njit(
        function,
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        fastmath=_ARITHMETIC,
        error_model="numpy",
    )
    return cast("Callable[Arguments, Returned]", compiled)


@contextmanager
def on_compiling(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` whenever compilation starts, on any thread. Loading from disk is not that."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            notify()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
