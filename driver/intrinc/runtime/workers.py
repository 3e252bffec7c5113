"""Shares the parts of a job between the calling thread and a pool of workers.

The caller waits only for parts that a worker has begun, and does the rest itself. So a job ends even if no worker can
run, as when Python exits. `ThreadPoolExecutor` refuses all work from the moment that the main script ends.
"""

from __future__ import annotations

import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue

from intrinc.runtime.openmp import team_of_pytorch

# Several for each thread, so that one that wakes late or draws slow elements holds nobody up.
_PARTS_FOR_A_THREAD = 8
# OpenMP's threads are seldom asleep.
_PARTS_FOR_AN_OPENMP_THREAD = 3


class _Pool:
    def __init__(self) -> None:
        self._tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._workers: list[threading.Thread] = []

    def submit(self, task: Callable[[], None], copies: int) -> None:
        """Each copy may start late, or never."""
        if sys.is_finalizing():
            return
        # The system may have no thread to give.
        with suppress(RuntimeError):
            while len(self._workers) < min(copies, os.cpu_count() or 1):
                worker = threading.Thread(target=self._serve, name="intrinc", daemon=True)
                worker.start()
                self._workers.append(worker)
        if self._workers:
            for _ in range(copies):
                self._tasks.put(task)

    def _serve(self) -> None:
        while True:
            self._tasks.get()()


_pool = cache(_Pool)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_pool.cache_clear)


class _Job:
    def __init__(self, run: Callable[[int, int], int], parts: int) -> None:
        self.statuses = [0] * parts
        # Unlike an iterator, a deque can be shared by threads where there is no GIL.
        self._unclaimed = deque(range(parts))
        # The caller takes no lock, since an interruption could leave it held.
        self._busy_workers: set[int] = set()
        self._wakeups: SimpleQueue[None] = SimpleQueue()
        self._interruption: BaseException | None = None
        self._run = run

    def help(self) -> None:
        """A worker's share. It counts as busy before it claims a part, so that `finish` cannot miss it."""
        worker = threading.get_ident()
        self._busy_workers.add(worker)
        try:
            self.work()
        finally:
            self._busy_workers.remove(worker)
            self._wakeups.put(None)

    def work(self) -> None:
        while True:
            try:
                part = self._unclaimed.popleft()
            except IndexError:
                return
            self.statuses[part] = self._run(part, len(self.statuses))

    def work_in_a_callback(self) -> None:
        """ctypes would swallow an interruption, so it is kept for `finish`."""
        try:
            self.work()
        except BaseException as error:
            self._interruption = error
            self._unclaimed.clear()

    def finish(self) -> None:
        """Drop the parts that nobody has begun, and wait for the rest. An interruption is raised only after that."""
        interruption = self._interruption
        while True:
            try:
                self._unclaimed.clear()
                while self._busy_workers:
                    self._wakeups.get()
                break
            except BaseException as error:
                interruption = error
        # A task that is still queued must not keep the caller's arrays.
        del self._run
        if interruption is not None:
            raise interruption


def run_in_parts(run: Callable[[int, int], int], threads: int) -> int:
    """Call `run(part, parts)` for every part, and give the first status that is not 0.

    `run` must own the memory that it uses. Python can raise an interruption between any two steps, even those that
    guard against one, and a worker then outlives this call.
    """
    team = team_of_pytorch()
    job = _Job(run, threads * (_PARTS_FOR_AN_OPENMP_THREAD if team else _PARTS_FOR_A_THREAD))
    try:
        if team:
            team.run(job.work_in_a_callback, threads)
        else:
            _pool().submit(job.help, threads - 1)
        job.work()
    finally:
        job.finish()
    return next(filter(None, job.statuses), 0)
