"""Where a command's jobs run: on threads, or on a Dask cluster."""

import pkgutil
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Group, Parameter, validators

from biotempo.cli.terminal import print_notice
from biotempo.core.errors import InputError
from biotempo.core.version import __version__

SECONDS_TO_ANSWER = 5


@Parameter(name="*", group=Group("Where to run (give one at most)", sort_key=9))
@dataclass(frozen=True, kw_only=True)
class Workers:
    """What does the work. The results are the same wherever it is done.

    Parameters
    ----------
    jobs
        Threads to use; by default every core.
    scheduler
        The address of a Dask scheduler, such as tcp://head-node:8786, whose workers do the fitting.
    """

    jobs: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None
    scheduler: str | None = None

    def executor(self) -> AbstractContextManager[Executor]:
        """Start the threads, or connect to the cluster."""
        # Only here, so that `--help` does not wait for numpy.
        from biotempo.core.batches import threads

        if self.scheduler is None:
            return threads(self.jobs)
        if self.jobs:
            raise InputError("Give --jobs for threads or --scheduler for a cluster, not both.")
        return _cluster(self.scheduler)


EVERY_CORE = Workers()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    with _connect(address) as client:
        _check_workers(client)
        # No two jobs are alike, so hashing their data to find repeats would be wasted.
        yield client.get_executor(pure=False)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Run: pip install distributed") from error
    remedy = "Give the address that the scheduler prints, such as tcp://head-node:8786."
    if not address.strip():
        raise InputError(f"--scheduler is empty. {remedy}")
    try:
        return Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
    except OSError as error:
        raise InputError(
            f"No Dask scheduler answered at {address} within {SECONDS_TO_ANSWER} s. {remedy}"
        ) from error
    except (TypeError, ValueError) as error:
        raise InputError(f"--scheduler {address!r} cannot be used: {error}. {remedy}") from error


def _check_workers(client: Any) -> None:
    """Refuse workers with another release, whose numbers could differ unseen."""
    versions = client.run(pkgutil.resolve_name, "biotempo:__version__", on_error="return")
    if not versions:
        print_notice("The cluster has no workers yet. Waiting for one; Ctrl-C gives up.")
    for worker, version in versions.items():
        if version != __version__:
            found = f"biotempo {version}" if isinstance(version, str) else "no working biotempo"
            raise InputError(
                f"The Dask worker {worker} has {found}. Install {__version__} on every worker."
            )
