"""What can be known of an environment that Gymnasium has made, without importing Gymnasium."""

import json
from collections.abc import Iterator
from typing import Any

# An episode of these depends on its seed alone, and they hold no device, file or connection. The other Box2D
# environments keep their physics from one episode to the next.
_INDEPENDENT_MODULES = tuple(
    f"gymnasium.envs.{name}" for name in ("box2d.lunar_lander", "classic_control.", "mujoco.", "toy_text.")
)
# These carry nothing from one episode to the next, record nothing, and call no function of the user's.
_INDEPENDENT_WRAPPERS = frozenset(
    {
        "Autoreset",
        "ClipAction",
        "ClipReward",
        "DelayObservation",
        "DiscretizeAction",
        "DiscretizeObservation",
        "DtypeObservation",
        "FilterObservation",
        "FlattenObservation",
        "FrameStackObservation",
        "MaxAndSkipObservation",
        "OrderEnforcing",
        "PassiveEnvChecker",
        "RescaleAction",
        "RescaleObservation",
        "ReshapeObservation",
        "StickyAction",
        "TimeAwareObservation",
        "TimeLimit",
    }
)


def _layers(env: Any) -> Iterator[Any]:
    """Gymnasium's own wrappers from the outside in, and then what they wrap."""
    yield env
    while type(env).__module__.startswith("gymnasium.wrappers.") and hasattr(env, "env"):
        yield (env := env.env)


def is_safe_to_copy(env: Any) -> bool:
    """Whether copies of the environment are known to do all that it would, and nothing twice."""
    *wrappers, core = layers = list(_layers(env))
    return (
        type(core).__module__.startswith(_INDEPENDENT_MODULES)
        and getattr(core, "render_mode", None) != "human"
        and all(type(wrapper).__name__ in _INDEPENDENT_WRAPPERS for wrapper in wrappers)
        and not any(method in vars(layer) for layer in layers for method in ("reset", "step"))
    )


def arguments_of(spec: Any) -> str:
    """What `gymnasium.make` was given besides the id, as far as that can change an episode."""
    arguments = {**getattr(spec, "kwargs", {}), "max_episode_steps": getattr(spec, "max_episode_steps", None)}
    arguments.pop("render_mode", None)
    return json.dumps(arguments, sort_keys=True, default=_plain)


def _plain(value: Any) -> Any:
    """An array's values, and of any other object only what is the same in every process."""
    return (
        value.tolist()
        if hasattr(value, "tolist")
        else getattr(value, "__qualname__", type(value).__qualname__)
    )
