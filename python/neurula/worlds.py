"""Worlds: a tissue, its chemistry and a task."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self, TypeAlias

from . import _core
from ._arguments import PICKLE_VERSION, FilePath, Settings, require_pickle_version, texts_of, whole
from .environments import Environment, GymnasiumLike
from .tasks import MOST_STEPS, Task

TaskLike: TypeAlias = str | Task | GymnasiumLike


class World:
    """A world file, if one is given, with changes to it. Each argument is like the command line's flag.

    `task` is a built-in task's name, a `Table`, a `Schedule`, an `Environment`, or a Gymnasium environment.
    `sensors` and `actuators` are counts or names. Where nothing gives them, each genome has those that it
    names.
    """

    def __init__(
        self,
        file: FilePath | None = None,
        *,
        task: TaskLike | None = None,
        scenario: str | None = None,
        size: tuple[int, int] | str | None = None,
        sensors: int | Sequence[str] | None = None,
        actuators: int | Sequence[str] | None = None,
        steps: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        source = _task_of(task)
        changes = {
            "tissue.size": size if size is None or isinstance(size, str) else "x".join(map(str, size)),
            "tissue.sensors": sensors,
            "tissue.actuators": actuators,
            "task.steps": None if steps is None else whole("steps", steps, 0, MOST_STEPS),
        }
        lines = (
            f"{key} = {json.dumps(value, default=_plain)}\n"
            for key, value in changes.items()
            if value is not None
        )
        path = b"" if file is None else os.fsencode(os.path.abspath(file))
        text = b"" if file is None else _core.read_world(path)
        self.__setstate__(
            (PICKLE_VERSION, path, text, scenario or "", "".join(lines), texts_of(settings), source)
        )

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Make a world from the text of a world file."""
        world = cls.__new__(cls)
        world.__setstate__((PICKLE_VERSION, b"<world>", text.encode(), "", "", {}, None))
        return world

    def _with_settings(self, settings: dict[str, str]) -> Self:
        version, name, text, scenario, changes, own, task = self._state
        world = type(self).__new__(type(self))
        world.__setstate__((version, name, text, scenario, changes, own | settings, task))
        return world

    def __getstate__(self) -> tuple[Any, ...]:
        # A world that only a genome can complete goes on naming its files.
        with suppress(_core.Error):
            if not self._runs_python and (text := self._plan.with_files_inside()):
                return self.from_toml(text)._state
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        require_pickle_version(state[0])
        _, name, text, scenario, changes, settings, task = self._state = state
        source = _core.Task.built_in(task) if isinstance(task, str) else task and task._source()
        self._plan = _core.Plan(name, text, scenario, changes, settings, source)
        self._runs_python = isinstance(task, Environment)


WorldLike: TypeAlias = World | TaskLike | os.PathLike[str]


def _plain(value: Any) -> Any:
    """NumPy's integers and arrays, as JSON can write them."""
    return value.tolist()


def _task_of(task: TaskLike | None) -> str | Task | None:
    if task is None or isinstance(task, str | Task):
        return task
    if not (hasattr(task, "reset") and hasattr(task, "step")):
        raise TypeError(
            f"a task is a name, a Table, a Schedule or an environment, and not {type(task).__name__}"
        )
    return Environment(task)


def world_of(world: WorldLike) -> World:
    """A path stands for its world file, and a task for the default world with that task."""
    if isinstance(world, World):
        return world
    if isinstance(world, os.PathLike) or (isinstance(world, str) and os.path.splitext(world)[1]):
        return World(world)
    return World(task=world)
