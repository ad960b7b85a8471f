"""Processes that play whole episodes, each with its own copy of an environment.

They are forks, so a copy has all of the original's wrappers and attributes, and need not pickle. Each job is
a compiled adult and some seeds. Only returns come back, so no pipe is crossed during an episode.
"""

import multiprocessing
import os
import pickle
import queue
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait

import numpy as np

from . import _core
from ._notes import add_note

# How long a thread waits before it asks again whether it must stop.
PAUSE = 0.02


class EpisodePool:
    """Plays the episodes of any number of threads. It has processes only while it is `running`."""

    def __init__(self, player: _core.EpisodePlayer) -> None:
        self._player = player
        self._lock = threading.Lock()
        self._users = 0
        self._workers: list[_Worker] = []
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()

    @contextmanager
    def running(self, count: int) -> Iterator[None]:
        """Start so many processes, or share those that are there. The last user to leave ends them all."""
        self._users += 1
        try:
            with self._lock:
                while len(self._workers) < count:
                    self._start_worker()
            yield
        finally:
            self._users -= 1
            with self._lock, _holding_ctrl_c():
                if self._users == 0:
                    self._end_workers()

    def _start_worker(self) -> None:
        with _holding_ctrl_c():
            self._workers.append(_Worker(self._player))
            self._idle.put(self._workers[-1])

    def _end_workers(self) -> None:
        self._idle = queue.SimpleQueue()
        while self._workers:
            self._workers.pop().end()

    def is_running(self) -> bool:
        return bool(self._workers)

    def play(self, adult: bytes, seeds: list[int], must_stop: Callable[[], bool]) -> list[_core.Episode]:
        """Return an episode for each seed, in order, or none once `must_stop()`.

        The seeds are shared among the processes that are idle, so that a lone life uses several cores too.
        """
        idle = self._idle
        team = self._take_workers(len(seeds), must_stop)
        shares = {worker: range(first, len(seeds), len(team)) for first, worker in enumerate(team)}
        episodes: dict[int, _core.Episode] = {}
        try:
            if not all(
                worker.begin(adult, [seeds[index] for index in shares[worker]], must_stop) for worker in team
            ):
                return []
            while shares and not must_stop():
                ready = wait([worker.connection for worker in shares], PAUSE)
                for worker in [worker for worker in shares if worker.connection in ready]:
                    episodes.update(zip(shares[worker], worker.finish(), strict=True))
                    del shares[worker]
                    idle.put(worker)
            return [] if shares else [episodes[index] for index in sorted(episodes)]
        finally:
            for worker in shares:
                idle.put(worker)

    def _take_workers(self, most: int, must_stop: Callable[[], bool]) -> list["_Worker"]:
        """Wait for one idle worker, and take any others that are idle then."""
        team: list[_Worker] = []
        while not team and not must_stop():
            with suppress(queue.Empty):
                while len(team) < most:
                    team.append(self._idle.get(block=not team, timeout=PAUSE))
        return team


class _Worker:
    """One process, as its parent sees it."""

    def __init__(self, player: _core.EpisodePlayer) -> None:
        context = multiprocessing.get_context("fork")
        self.connection, theirs = context.Pipe()
        self._is_busy = False
        self._process = context.Process(target=_serve, args=(theirs, player), daemon=True)
        with theirs:
            self._process.start()

    def begin(self, adult: bytes, seeds: list[int], must_stop: Callable[[], bool]) -> bool:
        """Hand it a job, once it has done any that was given up. Return False if `must_stop()` came first."""
        while self._is_busy:
            if must_stop():
                return False
            if self.connection.poll(PAUSE):
                self._receive()
        self._is_busy = True
        with suppress(OSError):  # If the process has died, `finish` says so.
            self.connection.send((adult, seeds))
        return True

    def finish(self) -> list[_core.Episode]:
        """Return the job's episodes, or raise what the environment raised."""
        reply = self._receive()
        if isinstance(reply, BaseException):
            raise reply
        return reply

    def _receive(self) -> list[_core.Episode] | BaseException:
        self._is_busy = False
        try:
            return self.connection.recv()  # type: ignore[no-any-return]
        except (EOFError, OSError):
            self._process.join(1)
            return _core.Error(
                f"a process with a copy of the environment ended with the code {self._process.exitcode}: "
                "try `Environment(env, parallel=False)`"
            )

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """Keep Ctrl-C from this thread for a while. A process that starts meanwhile never gets it at all."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(connection: Connection, player: _core.EpisodePlayer) -> None:
    """Do jobs until the parent ends this process, or itself ends."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    np.random.seed()  # Otherwise every fork would draw the same numbers from NumPy's global generator.
    with suppress(EOFError, OSError):
        while True:
            adult, seeds = connection.recv()
            try:
                reply: object = player.play_packed(adult, seeds)
            except BaseException as error:
                reply = _sendable(error)
            connection.send(reply)


def _exit_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)


def _sendable(error: BaseException) -> BaseException:
    """A copy of the exception, or an `Error` with its words, with its traceback as a note."""
    try:
        copy: BaseException = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = _core.Error(f"the environment raised {error!r}")
    frames = "".join(traceback.format_exception(error))
    add_note(copy, f"In a process with a copy of the environment:\n{frames}")
    return copy
