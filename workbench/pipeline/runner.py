"""The one runner: a job on many files, in this process, on all cores or on Dask. Results come in order."""

from __future__ import annotations

import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from workbench.errors import input_error
from workbench.memory import free_cycles, tune_memory
from workbench.parallel import using_map
from workbench.pipeline.batch import Batch, FileResult, Job
from workbench.pipeline.inputs import STANDARD_INPUT, FileList, Input, batches, load_input
from workbench.pipeline.workspace import Workspace
from workbench.readers.reading import ReadingOptions

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
Item = TypeVar("Item")

WORTH_WORKERS = 5_000_000
"""Workers take about as long to start as half this many bytes take to analyse."""
_WORTH_SECONDS = 1.5
"""The same, for work that has been timed."""
_SHARED_EFFORT = 3
"""Of the work on one long text, workers share only analysis, rules and models: about so much effort."""


def _raising(results: Iterator[FileResult[T]]) -> Iterator[FileResult[T]]:
    for result in results:
        if result.error:
            raise result.error
        yield result


@dataclass(frozen=True)
class Runner:
    """Some files and folders, or one string, with how to read them and where to do the work."""

    workspace: Workspace
    paths: Sequence[str | Path]
    options: ReadingOptions
    text: str | None = None
    """A string to read in place of files."""
    workers: int | None = None
    """The most processes that may run. By default, one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers are used in place of local processes."""
    join_articles: bool = False
    """Whether a file of one-segment articles is read as one document, which gives it boundaries."""
    checked: Callable[[Iterator[FileResult[Any]]], Iterator[FileResult[Any]]] = _raising
    """What `values` passes the results through. By default, the first bad file raises its error."""

    def changed(self, **fields: Any) -> Runner:
        """Return a runner with other settings for the same files, and for the same standard input."""
        runner = replace(self, **fields)
        vars(runner)["files"] = self.files
        if STANDARD_INPUT in self.files.names:
            vars(runner)["_standard_input"] = self._standard_input
        return runner

    @cached_property
    def files(self) -> FileList:
        return FileList.of(self.paths)

    def run(self, job: Job[T], effort: float = 1.0) -> Iterator[FileResult[T]]:
        """Yield the job's result for each file. `effort` is its cost as a multiple of the analysis's."""
        pending = (
            Batch(self.workspace, self.options, files, job, self.join_articles)
            for files in batches(self.inputs())
        )
        if self.scheduler:
            with _dask(self.scheduler) as (executor, threads):
                yield from chain.from_iterable(_in_order(executor, threads, _run_batch, pending))
            return
        workers = self.workers or cores()
        first, costs = _look_ahead(pending, effort) if workers > 1 else ([], [])
        is_long = sum(batch.size for batch in first) * _SHARED_EFFORT >= WORTH_WORKERS
        queue = chain(_drained(first), pending)
        if not costs or sum(costs) < WORTH_WORKERS or not (is_long or _is_even(costs)):
            yield from _while_quick(first) if costs else chain.from_iterable(map(_run_batch, pending))
            if not first:
                return
            costs = [batch.size for batch in first]
        with _processes(workers) as executor:
            if _is_even(costs):
                yield from chain.from_iterable(_in_order(executor, workers, _run_batch, queue))
                return
            for batch in queue:  # one long text, whose pieces are shared out instead
                with using_map(partial(_in_order, executor, workers)):
                    results = _run_batch(batch)
                yield from results

    def values(self, job: Job[T], effort: float = 1.0) -> Iterator[T]:
        """Yield the job's results alone, for the files that have one."""
        return (result.value for result in self.checked(self.run(job, effort)) if result.value is not None)

    def inputs(self) -> Iterator[Input]:
        """Yield each file with its bytes."""
        if self.text is not None:
            yield Input.from_string(self.text)
        corpora = self.workspace.folder / "corpora"
        for name in self.files.names:
            yield self._standard_input if name == STANDARD_INPUT else load_input(name, corpora)

    @cached_property
    def _standard_input(self) -> Input:
        """Kept, since a command may run several jobs."""
        return load_input(STANDARD_INPUT)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run_batch(batch: Batch[T]) -> list[FileResult[T]]:
    free_cycles()
    return batch.run()


def _while_quick(batches: list[Batch[T]]) -> Iterator[FileResult[T]]:
    """Run and remove batches, until the rest prove worth workers after all, as a search or diff may."""
    quickest = float("inf")
    for done, batch in enumerate(_drained(batches), 1):
        start = time.process_time()
        results = _run_batch(batch)
        quickest = min(quickest, (time.process_time() - start) / max(batch.size, 1))
        yield from results
        sizes = [float(batch.size) for batch in batches]
        is_timed = done > 1  # the first batch also compiles the rules
        if is_timed and sizes and quickest * sum(sizes) > _WORTH_SECONDS and _is_even(sizes):
            return


def _look_ahead(pending: Iterator[Batch[T]], effort: float) -> tuple[list[Batch[T]], list[float]]:
    """Return the first batches and their costs: enough to tell whether and how more processes pay."""
    first, costs = [], []
    for batch in pending:
        first.append(batch)
        costs.append(
            batch.size * (effort + (0.03 if batch.cache_entry and batch.cache_entry.exists() else 1))
        )
        if sum(costs) > WORTH_WORKERS and _is_even(costs):
            break
    return first, costs


def _is_even(costs: list[float]) -> bool:
    """Tell whether no single batch is nearly all of the work."""
    return max(costs) < 0.75 * sum(costs)


def _drained(pending: list[Batch[T]]) -> Iterator[Batch[T]]:
    """Yield the batches, letting go of each batch's bytes once it is handed on."""
    while pending:
        yield pending.pop(0)


def _in_order(
    executor: Executor, workers: int, function: Callable[[Item], T], items: Iterable[Item]
) -> Iterator[T]:
    """Map a function in the workers. Only a few items wait at a time, so memory doesn't grow with them."""
    pickled = pickle.dumps(function)
    waiting: deque[Future[T]] = deque()
    try:
        for item in items:
            waiting.append(executor.submit(_call, pickled, item))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _call(pickled_function: bytes, item: object) -> Any:
    return _unpickled(pickled_function)(item)


_unpickled = lru_cache(maxsize=1)(pickle.loads)
"""A worker keeps its latest function, with the rules that it has compiled and the models that it has read."""


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    workers = min(workers, 61)  # the most that Windows allows
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        with _ignoring_ctrl_c():  # workers inherit this, so none prints a traceback while it starts
            for _ in range(workers):
                executor.submit(int)
        yield executor
    except BrokenExecutor:
        raise input_error(
            "a worker was killed, perhaps for lack of memory", "Try fewer with --jobs."
        ) from None
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _prepare_worker() -> None:
    """Ctrl-C is the parent's to handle, and a worker doesn't outlive a parent that was killed."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    tune_memory()


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise input_error("--scheduler needs Dask", "Install this package with its dask extra.") from None
    connect: Any = Client
    try:
        client = connect(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise input_error(
            f"no Dask scheduler answers at {address} ({error})", "Start one with `dask scheduler`."
        ) from None
    with client:
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 2)
