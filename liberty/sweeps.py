"""Running one function over many cases, on this machine's cores or on a cluster."""

import os
import pickle
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, as_completed, wait
from contextlib import closing, suppress
from typing import Any, NamedTuple, TypeVar

import cloudpickle

from liberty.bars import hide_bars, new_bar
from liberty.errors import SceneError, SweepError
from liberty.scene import checks

Case = TypeVar("Case")
Result = TypeVar("Result")

MOST_WORKERS = 4096
# A case whose worker dies is run again once, since the fault may not be its own.
ATTEMPTS = 2
NAMED_FAILURES = 5
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class _Outcome(NamedTuple):
    result: Any = None
    error: Any = None  # from another process it comes as bytes
    trace: str = ""


Outcomes = Generator[tuple[int, _Outcome], None, None]


class _Job:
    """One case. It is opaque and unique, so that Dask neither looks inside nor merges two."""

    def __init__(self, function: Callable[[Any], Any], case: Any) -> None:
        self.function, self.case = function, case

    def __dask_tokenize__(self) -> str:
        return uuid.uuid4().hex

    def __reduce__(self) -> tuple[Any, ...]:
        # With cloudpickle, lambdas and a notebook's functions reach any executor's workers.
        return _SentJob, (cloudpickle.dumps((self.function, self.case)),)

    def run(self) -> _Outcome:
        try:
            return _Outcome(self.function(self.case))
        except (Exception, SystemExit) as error:
            return _Outcome(error=error)


class _SentJob:
    """A job in another process. It is unpacked late, so that a failure there is the case's own."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed

    def run(self) -> _Outcome:
        try:
            function, case = pickle.loads(self.packed)
            return _Outcome(function(case))
        except (Exception, SystemExit) as error:
            return _Outcome(None, _packed(error), "".join(traceback.format_exception(error)))


def _run_case(job: _Job | _SentJob) -> _Outcome:
    return job.run()


def _rebuilt(
    kind: type[BaseException], args: tuple[Any, ...], own: dict[str, Any]
) -> BaseException:
    error = kind.__new__(kind)
    error.args = args
    vars(error).update(own)
    return error


class _AsItStands:
    """Pickles an error without its `__init__`, which may take other arguments than its `args`."""

    def __init__(self, error: BaseException) -> None:
        self.parts = type(error), error.args, vars(error)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, self.parts


def _packed(error: BaseException) -> bytes:
    """With cloudpickle, a class from the user's script comes back as itself."""
    for form in (error, _AsItStands(error)):
        with suppress(Exception):
            packed = cloudpickle.dumps(form)
            if str(pickle.loads(packed)) == str(error):
                return packed
    return pickle.dumps(RuntimeError(f"{type(error).__name__}: {error}"))


def _outcome_of(future: Future[_Outcome]) -> _Outcome:
    try:
        outcome = future.result()
        is_packed = isinstance(outcome.error, bytes)
        return outcome._replace(error=pickle.loads(outcome.error)) if is_packed else outcome
    except Exception as error:
        return _Outcome(error=error)


def _on_executor(jobs: list[_Job], executor: Any) -> Outcomes:
    places: dict[Future[_Outcome], int] = {}
    try:
        for index, job in enumerate(jobs):
            try:
                places[executor.submit(_run_case, job)] = index
            except Exception as error:
                yield index, _Outcome(error=error)
        for future in as_completed(places):
            yield places[future], _outcome_of(future)
    finally:
        for future in places:
            future.cancel()


def _on_this_machine(jobs: list[_Job], workers: int | None) -> Outcomes:
    """Each worker is a pool of one, so that a crash costs no other case."""
    import loky

    def new_pool() -> Any:
        limits = {name: "1" for name in THREAD_LIMITS if name not in os.environ}
        pools.append(loky.ProcessPoolExecutor(1, initializer=hide_bars, env=limits))
        return pools[-1]

    pools: list[Any] = []
    waiting = deque((index, 1) for index in range(len(jobs)))
    idle: list[Any] = [None] * (workers or loky.cpu_count())
    running: dict[Future[_Outcome], tuple[Any, int, int]] = {}
    try:
        while waiting or running:
            while waiting and idle:
                pool = idle.pop() or new_pool()
                try:
                    future = pool.submit(_run_case, jobs[waiting[0][0]])
                except BrokenExecutor:  # it died between two cases
                    idle.append(None)
                else:
                    running[future] = (pool, *waiting.popleft())
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                pool, index, attempt = running.pop(future)
                died = isinstance(future.exception(), BrokenExecutor)
                idle.append(None if died else pool)
                if died and attempt < ATTEMPTS:
                    waiting.appendleft((index, attempt + 1))
                else:
                    yield index, _outcome_of(future)
    finally:
        for pool in pools:
            pool.shutdown(wait=True, kill_workers=bool(running))


def _failure(cases: list[Any], outcomes: list[_Outcome]) -> SweepError:
    failures = {index: item.error for index, item in enumerate(outcomes) if item.error is not None}
    lines = [f"{len(failures):,} of {len(cases):,} cases failed:"]
    for index, error in list(failures.items())[:NAMED_FAILURES]:
        words = " ".join(str(error).split())
        lines.append(
            f"  case {index} ({checks.show(cases[index])}): {type(error).__name__}: {words}"
        )
    if len(failures) > NAMED_FAILURES:
        lines.append(f"  and {len(failures) - NAMED_FAILURES:,} more")
    lines.append("This error's `results` has the other results, and its `failures` every error.")
    for index, error in failures.items():
        if outcomes[index].trace:
            error.add_note(f"In the worker:\n{outcomes[index].trace.rstrip()}")
    return SweepError("\n".join(lines), [item.result for item in outcomes], failures)


def sweep(
    function: Callable[[Case], Result],
    cases: Iterable[Case],
    *,
    executor: Any = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> list[Result]:
    """Calls a function on each of many cases, in parallel on all of the machine's cores.

    It gives what `[function(case) for case in cases]` would. Build the simulation inside the
    function and return numbers or arrays, because cases and results are sent between processes.
    Starting those takes a second or two, so a plain loop is faster for less work than that.

    Args:
        function: A function of one case. It may be a lambda, or be defined in a notebook.
        cases: The values to call it with, such as a list of densities or of seeds.
        executor: A `concurrent.futures` executor or a Dask client to use in place of new processes.
            It is left open.
        workers: How many processes to start, if there is no `executor`. The default is one for each
            core.
        progress: True or False turns the progress bar on or off. By default long work shows one on
            a terminal or in a notebook.

    Returns:
        A list of the results, in the order of the cases.

    Raises:
        SweepError: Some cases failed. The others have still run, and the error holds their results.

    Examples:
        >>> def impacts(digits):
        ...     return len(liberty.Simulation(liberty.scenes.pi_blocks(digits)).impacts(0, 100))
        >>> liberty.sweep(impacts, [1, 2, 3], workers=1)
        [3, 31, 314]
    """
    if not callable(function):
        raise SceneError(f"sweep takes a function and then the cases, got {checks.show(function)}")
    if isinstance(cases, str | bytes | Mapping) or not isinstance(cases, Iterable):
        raise SceneError(
            f"cases must be a list with an item for each run, got {checks.show(cases)}"
        )
    if hasattr(cases, "columns"):
        raise SceneError('cases must be a list of rows; for a DataFrame, use to_dict("records")')
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor()
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise SceneError(f"executor must be a running executor, got {checks.show(executor)}")
    if workers is not None:
        workers = checks.whole(workers, "workers", 1, MOST_WORKERS)
        if executor is not None:
            raise SceneError("give workers or an executor, not both")
    cases = list(cases)
    jobs, outcomes = [_Job(function, case) for case in cases], [_Outcome()] * len(cases)
    stream = _on_this_machine(jobs, workers) if executor is None else _on_executor(jobs, executor)
    with new_bar(len(jobs), progress, "sweep", unit="case") as bar, closing(stream):
        for index, outcome in stream:
            outcomes[index] = outcome
            bar.update()
    if any(outcome.error is not None for outcome in outcomes):
        failure = _failure(cases, outcomes)
        raise failure from next(iter(failure.failures.values()))
    return [outcome.result for outcome in outcomes]
