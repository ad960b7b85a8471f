"""Worlds: a tissue, its chemistry and a task."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core
from ._arguments import PICKLE_VERSION, FilePath, Settings, require_pickle_version, texts_of, whole
from .data import Data, Schema
from .environments import Environment, GymnasiumLike
from .tasks import MOST_STEPS, Task

if TYPE_CHECKING:
    from typing_extensions import Self

TaskLike: TypeAlias = str | Task | GymnasiumLike


class World:
    """A world file, if one is given, with changes to it. Each argument is like the command line's flag.

    `task` is a built-in task's name, a `Table`, a `Schedule`, an `ArrayFunction`, `Data`, an `Environment`,
    or a Gymnasium environment. With `segments`, the columns of a `Table` or a `Schedule` go array by array.
    `sensors` and `actuators` are counts or names. Where nothing gives them, each genome has those that it
    names. With `episodes`, a life is so many trials of an organism that is an adult from the step `adult_at`.
    """

    # The format's version, the file's name and text, the scenario, changes as TOML, the settings, the task,
    # and perhaps a schema. All else follows from it.
    _state: tuple[Any, ...]
    _plan: _core.Plan
    _schema: Schema | None

    def __init__(
        self,
        file: FilePath | None = None,
        *,
        task: TaskLike | None = None,
        scenario: str | None = None,
        size: tuple[int, int] | str | None = None,
        segments: int | None = None,
        sensors: int | Sequence[str] | None = None,
        actuators: int | Sequence[str] | None = None,
        steps: int | None = None,
        episodes: int | None = None,
        adult_at: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        source = _task_of(task)
        changes = {
            "tissue.size": size if size is None or isinstance(size, str) else "x".join(map(str, size)),
            "tissue.segments": segments,
            "tissue.sensors": sensors,
            "tissue.actuators": actuators,
            "tissue.adult_at": adult_at,
            "task.episodes": episodes,
            "task.steps": None if steps is None else whole("steps", steps, 0, MOST_STEPS),
        }
        lines = _toml_of(source._world_keys() if isinstance(source, Task) else {}, changes)
        path = b"" if file is None else os.fsencode(os.path.abspath(file))
        text = b"" if file is None else _core.read_world(path)
        self.__setstate__((PICKLE_VERSION, path, text, scenario or "", lines, texts_of(settings), source))

    @classmethod
    def from_toml(cls, text: str) -> "Self":
        """Make a world from the text of a world file."""
        return cls._from_state((PICKLE_VERSION, b"<world>", text.encode(), "", "", {}, None))

    @classmethod
    def _from_state(cls, state: tuple[Any, ...]) -> "Self":
        world = cls.__new__(cls)
        world.__setstate__(state)
        return world

    def _changed(
        self,
        *,
        task: Task | None = None,
        episodes: int = 0,
        settings: Settings | None = None,
    ) -> "Self":
        """A copy with another task and more settings. It takes the `episodes` unless it has its own."""
        version, name, text, scenario, changes, own_settings, own_task, *schema = self._state
        if episodes and not self._plan.episodes():
            changes += f"task.episodes = {episodes}\n"
        all_settings = own_settings | texts_of(settings)
        return self._from_state(
            (version, name, text, scenario, changes, all_settings, task or own_task, *schema)
        )

    def _as_searched(self, toml: str) -> "Self":
        """This world as a search has completed it, given the search's world file."""
        searched = self.from_toml(toml)
        if self._environment is not None:
            # No file can hold the environment. The search may have added a reward sensor and episodes.
            return self._changed(episodes=searched._plan.episodes(), settings=searched._plan.settings())
        if self._schema is not None:
            searched._keep_schema(self._schema)
        return searched

    def _keep_schema(self, schema: Schema) -> None:
        """Have a run's world remember what the program's rows said of themselves."""
        self._state = (*self._state[:7], schema)
        self._schema = schema

    def __getstate__(self) -> tuple[Any, ...]:
        # A world that only a genome can complete goes on naming its files.
        with suppress(_core.Error):
            if getattr(self._task, "_fits_in_file", True) and (text := self._plan.with_files_inside()):
                return self.from_toml(text)._state
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        require_pickle_version(state[0])
        _, name, text, scenario, changes, settings, task, *schema = self._state = state
        if isinstance(task, Task):
            self._plan = _core.Plan(
                name, text, scenario, changes, settings, task._source(), task._data_options()
            )
        else:
            source = None if task is None else _core.Task.built_in(task)
            self._plan = _core.Plan(name, text, scenario, changes, settings, source, None)
        self._task: str | Task | None = task
        self._environment = task if isinstance(task, Environment) else None
        self._schema = task._schema if isinstance(task, Data) else (schema[0] if schema else None)


WorldLike: TypeAlias = World | TaskLike | os.PathLike[str]


def _toml_of(*layers: dict[str, Any]) -> str:
    """A line for each key that has a value. A later layer overrides an earlier one."""
    given = {key: value for layer in layers for key, value in layer.items() if value is not None}
    return "".join(f"{key} = {json.dumps(value, default=_plain)}\n" for key, value in given.items())


def _plain(value: Any) -> Any:
    """NumPy's integers and arrays, as JSON can write them."""
    return value.tolist()


def is_environment(task: object) -> bool:
    """Whether it is an `Environment`, or something that one can be made of."""
    return isinstance(task, Environment) or (hasattr(task, "reset") and hasattr(task, "step"))


def _task_of(task: TaskLike | None) -> str | Task | None:
    if task is None or isinstance(task, str | Task):
        return task
    if not is_environment(task):
        raise TypeError(
            f"a task is a name, a Table, a Schedule, Data or an environment, and not {type(task).__name__}"
        )
    return Environment(task)


def world_of(world: WorldLike) -> World:
    """A path stands for its world file, and a task for the default world with that task."""
    if isinstance(world, World):
        return world
    if isinstance(world, os.PathLike) or (isinstance(world, str) and os.path.splitext(world)[1]):
        return World(world)
    return World(task=world)
