"""Runs functions on a Dask cluster, whose workers see the home folder at the same path.

Dask does the scheduling and the retries. This only makes sure that a worker is fit for the work,
and puts what goes wrong into words.
"""

import logging
import pickle
import pkgutil
import time
from collections.abc import Callable, Collection, Iterator
from concurrent import futures
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from laptime.core import installation, progress
from laptime.core.errors import LaptimeError
from laptime.core.home import Home

if TYPE_CHECKING:
    from distributed import Client

    from laptime.core.settings import ClusterSettings

T = TypeVar("T")

_RETRIES = 2
_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER = 10, 20
_SECONDS_BETWEEN_LOOKS = 5


@contextmanager
def connect(home: Home, settings: "ClusterSettings") -> Iterator["Cluster"]:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise LaptimeError(
            "[cluster] scheduler is set, but Dask is missing: pip install 'laptime[cluster]'."
        ) from None
    # It would print tracebacks for what is said below in a sentence.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client = Client(settings.scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            raise LaptimeError(
                f"Cannot reach the Dask scheduler at {settings.scheduler} ({error}). Start it, "
                "or remove [cluster] scheduler from laptime.toml to work on this machine."
            ) from None
        with client:
            cluster = Cluster(client, home, settings)
            cluster.check_workers()
            yield cluster


class Cluster:
    def __init__(self, client: "Client", home: Home, settings: "ClusterSettings") -> None:
        self._client = client
        self._home = home
        self._settings = settings
        self._executor = client.get_executor(pure=False, retries=_RETRIES)

    def thread_count(self) -> int:
        return sum(self._workers().values())

    def check_workers(self) -> None:
        """One that is too busy to answer, or that joins later, is checked with each task."""
        checks = [
            self._client.get_executor(pure=False, workers=[address]).submit(*self._call(int))
            for address in self._workers()
        ]
        done, unanswered = futures.wait(checks, _SECONDS_TO_ANSWER)
        for check in unanswered:
            check.cancel()
        for check in done:
            self.result(check)

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        future: Future[T] = self._executor.submit(*self._call(function, *arguments))
        return future

    def wait(self, tasks: Collection[Future[T]]) -> set[Future[T]]:
        """Until any of them has ended. Returns those that have."""
        alone_since = time.monotonic()
        while True:
            done, _ = futures.wait(tasks, _SECONDS_BETWEEN_LOOKS, futures.FIRST_COMPLETED)
            if done:
                return done
            if self._workers():
                alone_since = time.monotonic()
                continue
            progress.report("Waiting for the cluster to have a worker")
            if time.monotonic() - alone_since > self._settings.worker_wait_s:
                raise LaptimeError(
                    f"The Dask scheduler at {self._settings.scheduler} has had no worker for "
                    f"{self._settings.worker_wait_s:g} s. Start one with `dask worker`."
                )

    def result(self, task: Future[T]) -> T:
        from distributed import KilledWorker

        self.wait([task])
        try:
            return task.result()
        except futures.CancelledError:
            raise self._lost() from None
        except KilledWorker:
            raise LaptimeError(
                "One task has ended worker after worker, perhaps for lack of memory."
            ) from None
        except ImportError as error:
            raise LaptimeError(
                f"A worker lacks laptime, or has another version of it ({error}). {_REMEDY}"
            ) from None

    def _call(self, function: Callable[..., object], *arguments: object) -> tuple[Any, ...]:
        """Dask ends a worker that cannot unpack a task, so that must not take laptime."""

        def enter(*task: object) -> object:
            return pkgutil.resolve_name("laptime.core.cluster:run_if_fit")(*task)

        work = pickle.dumps((function, arguments))
        return enter, installation.versions(), str(self._home.root), work

    def _workers(self) -> dict[str, int]:
        try:
            return dict(self._client.nthreads(callback_timeout=60))
        except Exception as error:
            raise self._lost() from error

    def _lost(self) -> LaptimeError:
        return LaptimeError(f"The Dask scheduler at {self._settings.scheduler} has gone away.")


_REMEDY = "Install the same on every machine, and start the workers again."


def run_if_fit(versions: dict[str, str], home_folder: str, work: bytes) -> object:
    """Runs on a worker. Its name and its arguments must stay the same in every version."""
    from distributed import get_worker

    worker, own = f"The worker {get_worker().address}", installation.versions()
    for name in [*versions, *own]:
        if own.get(name) != versions.get(name):
            raise LaptimeError(
                f"{worker} has another version of {name}: {own.get(name, 'none')}, where this "
                f"machine has {versions.get(name, 'none')}. {_REMEDY}"
            )
    if not Home.find(home_folder).format_file.exists():
        raise LaptimeError(f"{worker} cannot see {home_folder}. Mount it there at the same path.")
    function, arguments = pickle.loads(work)
    return function(*arguments)
