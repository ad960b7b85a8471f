"""Arrays and Gymnasium's spaces, as Python hands them to a life."""

from types import SimpleNamespace

import neurula
import numpy as np
import pytest
from conftest import WIRE
from neurula import _spaces as spaces

pytestmark = pytest.mark.filterwarnings("error")


class Box:
    """Has the attributes of Gymnasium's, which gives a box of integers its type's extremes for infinities."""

    def __init__(self, low, high, dtype, size=1):
        self.shape, self.dtype = (size,), np.dtype(dtype)
        self.bounded_below, self.bounded_above = np.full(size, low > -np.inf), np.full(size, high < np.inf)
        if self.dtype.kind in "iu":
            low, high = max(low, np.iinfo(dtype).min), min(high, np.iinfo(dtype).max)
        self.low, self.high = np.full(size, low, dtype), np.full(size, high, dtype)


class Discrete:
    n, start, shape = 3, 1, ()


def sensed(box, values):
    convert = spaces.sensors_for(box).sense
    return [float(np.float32(convert(np.array([value], box.dtype))[0])) for value in values]


def actions(box, outputs):
    convert = spaces.actuators_for(box).act
    return [convert(np.array([output], np.float32))[0] for output in outputs]


def test_each_whole_action_gets_an_equal_share_of_the_outputs():
    assert actions(Box(-1, 1, np.int64), [0, 0.01, 0.33, 0.34, 0.5, 0.99, 1]) == [-1, -1, -1, 0, 0, 1, 1]
    assert actions(Box(0, 255, np.uint8), [0, 0.5, 1]) == [0, 128, 255]
    assert actions(Box(0, 2**63 - 1, np.int64), [0, 1]) == [0, 2**63 - 1]
    with pytest.raises(neurula.Error, match="not a bounded Box"):
        spaces.actuators_for(Box(-np.inf, np.inf, np.int64))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_real_actions_stay_inside_their_box(dtype):
    for low, high in [(-0.1, 0.2), *np.sort(np.random.default_rng(0).normal(size=(200, 2)))]:
        box = Box(low, high, dtype)
        least, most = actions(box, [0, 1])
        assert box.low[0] == least <= most <= box.high[0]
        assert most == pytest.approx(box.high[0])


@pytest.mark.parametrize(
    "box",
    [
        Box(-np.inf, np.inf, np.int64),
        Box(-1e10, 1e10, np.float32),
        Box(-(2**31), 2**31 - 1, np.int32),
        Box(-3.4e38, 3.4e38, np.float32),
    ],
)
def test_observations_that_differ_read_differently(box):
    levels = sensed(box, [-100, -2, -1, 0, 1, 2, 100])
    assert levels == sorted(set(levels))
    assert levels[3] == pytest.approx(0.5)


def test_observations_at_and_past_their_bounds():
    assert sensed(Box(0, np.inf, np.float32), [1, np.inf]) == [0.75, 1]
    assert sensed(Box(0, 255, np.uint8), [0, 255]) == [0, 1]
    assert sensed(Box(-1e10, 1e10, np.float64), [-1e10, 1e10]) == [0, 1]
    assert sensed(Box(-np.inf, np.inf, np.int8), [-128, 127]) == pytest.approx([1 / 258, 255 / 256])
    assert sensed(Box(0, 1e-3, np.float64), [-np.inf, 1e308]) == [0, 1]


def test_an_observation_that_is_not_of_its_space_is_refused():
    with pytest.raises(neurula.Error, match=r"has the size 1, and its space, .*, has 3"):
        spaces.sensors_for(Box(0, 1, np.float32, size=3)).sense(np.array([0.5]))
    choose = spaces.sensors_for(Discrete()).sense
    assert list(choose(3)) == [False, False, True]
    with pytest.raises(neurula.Error, match="the observation 0 is not in its space"):
        choose(0)


def choices(counts, start=0):
    return SimpleNamespace(nvec=np.array(counts), start=start, dtype=np.int32)


def test_each_element_of_a_multi_discrete_is_a_choice_of_its_own():
    space = choices([[3], [2]], start=np.array([[-1], [5]]))
    assert spaces.sensors_for(space).sense([[1], [5]]).tolist() == [0, 0, 1, 1, 0]
    action = spaces.actuators_for(space).act([0.2, 0.9, 0.9, 0.6])
    assert (action.tolist(), action.dtype) == ([[0], [6]], np.int32)


NESTED = SimpleNamespace(
    spaces={
        "pair": SimpleNamespace(spaces=(Discrete(), Box(0, 10, np.float32, size=2))),
        "bits": SimpleNamespace(n=2, shape=(2,)),
    }
)


def test_the_parts_of_tuples_and_dicts_take_their_ports_in_turn():
    observation = {"bits": [0, 1], "pair": (2, np.array([5, 10], np.float32))}
    assert spaces.sensors_for(NESTED).sense(observation).tolist() == [0, 1, 0, 0.5, 1, 0, 1]
    action = spaces.actuators_for(NESTED).act([0, 0, 1, 0.25, 1, 0.9, 0.1])
    assert isinstance(action["pair"], tuple)
    assert (action["pair"][0], action["pair"][1].tolist(), action["bits"].tolist()) == (3, [2.5, 10], [1, 0])


@pytest.mark.parametrize(
    "observation",
    [
        None,
        {"bits": [0, 1]},
        {"bits": [0, 1], "Pair": (2, [5, 10])},
        {"bits": [0, 1], "pair": (2, [5, 10], 0)},
        {"bits": [0, 1], "pair": (1.5, [5, 10])},
        {"bits": "on", "pair": (2, [5, 10])},
    ],
    ids=str,
)
def test_an_observation_with_a_wrong_part_is_refused(observation):
    with pytest.raises(neurula.Error, match="is not in its space"):
        spaces.sensors_for(NESTED).sense(observation)


def test_spaces_that_no_ports_can_hold_are_refused():
    class OneOf:
        spaces = (Discrete(), Discrete())

    with pytest.raises(neurula.Error, match="are not a Box, Discrete"):
        spaces.sensors_for(SimpleNamespace(spaces=[OneOf()]))
    with pytest.raises(neurula.Error, match="`sensors` cannot be 100800"):
        spaces.sensors_for(Box(0, 255, np.uint8, size=210 * 160 * 3))


def fitness(table):
    return float(neurula.score([neurula.parse(WIRE)], table).fitness.item())


def test_masked_outputs_are_not_scored():
    inputs, outputs = [[0], [1]], np.ma.masked_array([[1], [1]], mask=[[True], [False]])
    unscored = fitness(neurula.Table(inputs, [[np.nan], [1]]))
    assert fitness(neurula.Table(inputs, outputs.data)) < unscored
    assert fitness(neurula.Table(inputs, outputs)) == unscored
    assert fitness(neurula.Table(inputs, list(outputs))) == unscored
    with pytest.raises(neurula.Error, match=r"`inputs\[0, 0\]` is nan"):
        neurula.Table(outputs, inputs)


def test_a_scalers_rounding_is_forgiven():
    rounded = np.array([-6e-8, 1.0000001], np.float32)
    assert fitness(neurula.Table(rounded, rounded)) == fitness(neurula.Table([0, 1], [0, 1]))
    with pytest.raises(neurula.Error, match="give a number from 0 to 1"):
        neurula.Table([1.001], [1])


@pytest.mark.parametrize(
    "rows", [np.broadcast_to(0.0, (10**12, 1)), range(10**12), [[0] * 4096] * 10**6], ids=type
)
def test_too_many_rows_are_refused_before_they_are_copied(rows):
    with pytest.raises(neurula.Error, match="the limit of 134,217,728 values"):
        neurula.Table(rows, rows)
