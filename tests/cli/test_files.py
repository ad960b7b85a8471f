"""No command destroys its own inputs, or leaves a half-written file."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BINARY, WIRE, needs_jit, neurula, run, write
from searches import hopeless, start, summary, wait_until

STEPS = "steps,spt0,apt0\n60,0,\n10,1,1\n"
WORLD = "[task]\nname = 'or'\n[[scenario]]\nname = 'other'\ntask.schedule = 'steps.csv'\n"
UNTIDY = "NOC   ->   GDR[spt0]\n"

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture(autouse=True)
def inputs(in_empty_folder):
    write("wire.genome", WIRE)
    write("user.genome", 'use "wire.genome"\n')
    write("world.toml", WORLD)
    write("steps.csv", STEPS)


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


def shell(line, **options):
    return run("sh", "-c", line, env=os.environ | {"NEURULA": str(BINARY)}, **options)


@pytest.mark.parametrize("flag", ["--trace", "--state", "--report", "--save"])
@pytest.mark.parametrize("victim", ["user.genome", "wire.genome", "world.toml", "steps.csv", "hard", "soft"])
def test_run_refuses_to_write_over_any_input(flag, victim):
    os.link("steps.csv", "hard")
    os.symlink("wire.genome", "soft")
    before = contents()
    error = neurula("run", "user.genome", "--world", "world.toml", flag, victim, status=2).stderr
    assert f"writing {victim} would destroy an input" in error
    assert contents() == before


def test_standard_input_is_an_input_where_it_is_a_file():
    assert (
        "would destroy an input"
        in shell('"$NEURULA" run - --trace wire.genome < wire.genome', status=2).stderr
    )
    assert Path("wire.genome").read_text() == WIRE


def test_a_saved_organism_may_be_replaced_only_by_its_next_version():
    neurula("run", "wire.genome", "--save", "life.json")
    first = Path("life.json").read_text()
    neurula("run", "wire.genome", "--load", "life.json", "--state", "life.json", status=2)
    neurula("run", "wire.genome", "--load", "life.json", "--save", "wire.genome", status=2)
    assert (Path("life.json").read_text(), Path("wire.genome").read_text()) == (first, WIRE)
    neurula("run", "wire.genome", "--load", "life.json", "--save", "./life.json")
    assert Path("life.json").read_text() != first


@pytest.mark.parametrize(("first", "second"), [("out", "./out"), ("out", "link"), ("-", "/dev/stdout")])
def test_two_outputs_cannot_share_a_place(first, second):
    os.symlink("out", "link")
    error = neurula("run", "wire.genome", "--trace", first, "--state", second, status=2).stderr
    assert "two outputs cannot go to the same place" in error
    assert not Path("out").exists()


@pytest.mark.parametrize("output", ["/dev/stderr 2>> log", "/dev/fd/3 3>> log", "log 2>> log", "- >> log"])
def test_a_log_that_the_shell_opened_is_appended_to(output):
    write("log", "earlier\n")
    shell(f'"$NEURULA" run wire.genome --state {output}')
    assert Path("log").read_text() == "earlier\n" + neurula("run", "wire.genome", "--state", "-").stdout


@needs_jit
def test_a_built_simulator_guards_its_inputs_and_itself():
    neurula("build", "wire.genome", "-o", "sim")
    before = contents()
    for victim in ["steps.csv", "sim"]:
        error = run("./sim", "--schedule", "steps.csv", "--trace", victim, status=2).stderr
        assert "would destroy an input" in error
    assert contents() == before


@needs_jit
def test_a_library_replaces_only_a_header_that_neurula_wrote():
    build = ("build", "wire.genome", "--emit", "lib", "-o", "net.so")
    write("net.h", "/* Mine. */\n")
    before = contents()
    assert "net.h was not written by `neurula build`" in neurula(*build, status=2).stderr
    assert contents() == before
    Path("net.h").unlink()
    neurula(*build)
    neurula(*build, "--task", "or")
    assert "NET_SENSORS 2" in Path("net.h").read_text()


def test_fmt_keeps_links_and_permissions():
    write("a.genome", UNTIDY).chmod(0o640)
    os.link("a.genome", "hard")
    os.symlink("a.genome", "soft")
    neurula("fmt", "soft")
    assert Path("hard").read_text() == neurula("fmt", "-", stdin=UNTIDY).stdout != UNTIDY
    assert Path("soft").is_symlink()
    assert Path("hard").samefile("a.genome")
    assert Path("a.genome").stat().st_mode & 0o777 == 0o640


@as_root
def test_fmt_keeps_the_owner():
    os.chown(write("a.genome", UNTIDY), 1234, 5678)
    neurula("fmt", "a.genome")
    status = Path("a.genome").stat()
    assert (status.st_uid, status.st_gid) == (1234, 5678)
    assert Path("a.genome").read_text() != UNTIDY


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_command_leaves_no_file_behind(ending):
    write("trace.csv", "the old trace")
    before = contents()
    process = subprocess.Popen(
        [BINARY, "run", "wire.genome", "--steps", "4000000000", "--trace", "trace.csv"]
    )
    try:
        wait_until(lambda: int(Path(f"/proc/{process.pid}/io").read_text().split()[3]) > 1 << 20)
    finally:
        process.send_signal(ending)
    assert process.wait() == -ending
    assert contents() == before


def test_two_signals_together_count_as_one():
    search = start(*hopeless("run", 10**9))
    wait_until(Path("run/best.genome").exists)
    search.send_signal(signal.SIGTERM)
    time.sleep(0.0002)  # So that the first is delivered, and the second is not merged with it.
    search.send_signal(signal.SIGTERM)
    search.communicate()
    assert search.returncode == 1
    assert summary("run")["interrupted"]
    assert Path("run/report.html").exists()
