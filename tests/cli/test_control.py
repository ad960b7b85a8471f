"""The control tasks and noisy sensors, from the command line."""

from conftest import WIRE, needs_jit, neurula, run, write

NOISY = ("--task", "pendulum", "--noise", 0.1, "--seed", 3)


def trace(*flags):
    return neurula("run", write("wire.genome", WIRE), *flags, "--trace", "-").stdout.splitlines()


def test_run_shows_the_return_beside_the_goal():
    out = neurula("run", write("empty.genome", ""), "--task", "mountain-car").stdout
    assert "The return was -200, and the goal is -110." in out


def test_the_noise_flag_is_the_worlds_key():
    write("w.toml", "task = {name = 'pendulum', noise = 0.1}")
    assert trace(*NOISY) == trace("--world", "w.toml", "--seed", 3) != trace(*NOISY[:2], "--seed", 3)
    assert "a number from 0 to 1" in neurula("run", "wire.genome", "--noise", 2, status=2).stderr


def test_a_noisy_episode_goes_on_from_a_saved_life():
    first = trace(*NOISY, "--steps", 200, "--save", "life.json")
    assert first + trace(*NOISY, "--load", "life.json")[1:] == trace(*NOISY)


@needs_jit
def test_a_built_simulator_draws_the_same_noise():
    expected = trace(*NOISY)
    neurula("build", "wire.genome", *NOISY[:4], "-o", "wire")
    assert run("./wire", "--seed", 3, "--trace", "-").stdout.splitlines() == expected
