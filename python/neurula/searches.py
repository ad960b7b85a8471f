"""Evolution."""

import logging
import numbers
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from ._arguments import Engine, FilePath, Settings, require, seed_of, texts_of, threads_of, whole
from ._notes import add_note
from .fitness import Fitness, judge_by
from .genomes import Ancestors, Genome, add_rows_of_ancestors, ancestors_of
from .runs import Run
from .worlds import World, WorldLike, world_of


@dataclass(frozen=True)
class Progress:
    """How far a search has come.

    `best_fitness` is the champion's on fresh seeds, and NaN until there is one. With a queue, `workers`
    has each one's lives a second.
    """

    lives: int
    max_lives: int
    lives_per_second: float
    best_fitness: float
    workers: dict[str, float]


def evolve(
    task: WorldLike | None = None,
    *,
    out: FilePath | None = None,
    resume: bool = False,
    method: Literal["lexicase", "paper", "map-elites", "pareto", "direct"] | None = None,
    max_lives: int | None = None,
    seed: int | None = None,
    islands: int | None = None,
    ancestor: Ancestors | None = None,
    fitness: Fitness | None = None,
    goal: float | None = None,
    settings: Settings | None = None,
    threads: int | None = None,
    engine: Engine = "auto",
    queue: str | None = None,
    progress: Callable[[Progress], object] | None = None,
    notice: Callable[[str], object] | None = None,
) -> Run:
    """Search for a genome that solves a task, with the defaults and the result of `neurula evolve`.

    `task` is a built-in task's name, a world or its file, a `Table`, a `Schedule`, `Data` or an
    environment.
    `ancestor` is `--from`: a genome, a file or a folder, or several. The run's files are kept in `out`;
    `resume` goes on from them, and needs no `task` but an environment.

    `fitness` takes the place of the task's own, so the world needs no task. It gets each `LivedOrganism`, on
    another thread, and returns a number, where higher is better. A mean of `goal` solves the search. Give
    it again to resume.

    `notice` gets each sentence that the search has to say, such as how it takes a data set's columns.
    By default those are warnings of the logger `neurula`.

    `progress` is called after each round, on another thread. Ctrl-C, or an exception from `progress`,
    `fitness` or the environment, stops the search and is raised here. The run so far is then kept,
    even without `out`.
    """
    if resume and out is None:
        raise _core.Error("`resume` needs `out`, the run's folder")
    if goal is not None and fitness is None:
        raise _core.Error("`goal` needs `fitness`: a task's own goal belongs to its world")
    require("goal", goal, numbers.Real | None, "a number")
    ancestors = ancestors_of(ancestor)

    def show(*state: Any) -> None:
        if progress is not None:
            progress(Progress(*state))

    world = None if task is None else world_of(task)
    if resume and out is not None and world is not None and world._environment is not None:
        world = world._changed(episodes=_episodes_in(out))
    judge = None if fitness is None else judge_by(fitness, world or _world_in(out))
    if fitness is not None:
        threads = 1  # Python would run only one call of it at a time.
    folder = tempfile.mkdtemp(prefix="neurula-") if out is None else os.fspath(out)
    try:
        with _threads_for(world, resume, threads_of(threads)) as thread_count:
            _core.evolve(
                _request(
                    folder,
                    resume=resume,
                    world=world,
                    settings=settings,
                    method=method,
                    seed=seed,
                    islands=islands,
                    ancestors=ancestors,
                    max_lives=max_lives,
                    threads=thread_count,
                    engine=engine,
                    queue=queue,
                ),
                judge,
                goal,
                None if progress is None else show,
                notice or logging.getLogger("neurula").warning,
            )
    except BaseException as error:
        if any(os.path.exists(os.path.join(folder, name)) for name in ("best.genome", "summary.json")):
            if not isinstance(error, _core.Error) or out is None:
                add_note(error, f"The run so far is in {folder}.")
        elif out is None:
            shutil.rmtree(folder)
        raise
    run = Run(folder)
    if world is not None and world._environment is not None:
        run.genome.world = run._home = world._as_searched(run.settings["world"])
    if world is not None and world._schema is not None:
        run.world._keep_schema(world._schema)
    if out is None:
        shutil.rmtree(folder)
    return run


def replicate(
    task: WorldLike | None = None,
    *,
    out: FilePath,
    runs: int | None = None,
    resume: bool = False,
    method: str | None = None,
    max_lives: int | None = None,
    seed: int | None = None,
    islands: int | None = None,
    ancestor: Ancestors | None = None,
    settings: Settings | None = None,
    threads: int | None = None,
    engine: Engine = "auto",
    queue: str | None = None,
) -> list[Run]:
    """Repeat a search with `runs` seeds that count from `seed`, as `neurula evolve --runs` does.

    The other arguments are those of `evolve`, but the task cannot be an environment. `resume` goes on with
    the experiment in `out`, and may raise `runs` or `max_lives`. The runs are in the order of their seeds.
    """
    if runs is None and not resume:
        raise _core.Error("a new experiment needs `runs`")
    world = None if task is None else world_of(task)
    ancestors = ancestors_of(ancestor)
    folders = _core.replicate(
        _request(
            out,
            resume=resume,
            world=world,
            settings=settings,
            method=method,
            seed=seed,
            islands=islands,
            ancestors=ancestors,
            max_lives=max_lives,
            threads=threads_of(threads),
            engine=engine,
            queue=queue,
        ),
        None if runs is None else whole("runs", runs, 1, 1000),
        logging.getLogger("neurula").warning,
    )
    finished = [Run(os.fsdecode(folder)) for folder in folders]
    if world is not None and world._schema is not None:
        for run in finished:
            run.world._keep_schema(world._schema)
    return finished


def _request(
    folder: FilePath,
    *,
    resume: bool,
    world: World | None,
    settings: Settings | None,
    method: str | None,
    seed: int | None,
    islands: int | None,
    ancestors: list[Genome],
    max_lives: int | None,
    threads: int,
    engine: Engine,
    queue: str | None,
) -> _core.SearchRequest:
    request = _core.SearchRequest(
        os.fsencode(folder),
        resume,
        None if world is None else world._plan,
        texts_of(settings),
        method,
        None if seed is None else seed_of(seed),
        None if islands is None else whole("islands", islands, 1, 4096),
        [each._genes for each in ancestors],
        None if max_lives is None else whole("max_lives", max_lives, 1, 10**12),
        threads,
        engine,
        queue,
    )
    add_rows_of_ancestors(request, ancestors)
    return request


def _episodes_in(folder: FilePath) -> int:
    """How many the lives of a stored run have, or 0."""
    return _world_in(folder)._plan.episodes()


def _world_in(folder: FilePath | None) -> World:
    """That of a stored run, or else the default."""
    if folder is None or not os.path.exists(os.path.join(folder, "run.sqlite")):
        return World()
    return Run(folder).world


def _threads_for(world: World | None, resume: bool, threads: int) -> AbstractContextManager[int]:
    """Gives how many threads the search can use. With an environment, each needs a process to play for it."""
    if world is None or (environment := world._environment) is None:
        return nullcontext(threads)
    has_adults = world._plan.episodes() or (environment._episodes_in_search and not resume)
    return environment._on_cores(threads) if has_adults else nullcontext(1)
