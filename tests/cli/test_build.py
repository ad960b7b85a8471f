import csv
import os
import platform
import struct
from pathlib import Path

import pytest
from conftest import CONDITIONING, ROOT, WIRE, needs_jit, neurula, run, unsanitized, write

pytestmark = needs_jit

FLAGS = ("--seed", 7, "--set", "emission=0.2", "--schedule", "s.csv", "--trace", "-")


@pytest.fixture
def expected_trace():
    write("s.csv", "steps,bell,food\n80,1,1\n40,1,0\n")
    return neurula("run", CONDITIONING, *FLAGS).stdout


def test_an_executable_stands_alone_and_gives_the_same_bits(expected_trace):
    neurula("build", CONDITIONING, "-o", "pavlov; $(x)")
    assert not {"llvm", "antlr", "tbb"} & {
        word[3:].split(".")[0].lower() for word in run("ldd", "pavlov; $(x)").stdout.split()
    }
    for level in ("baseline", "avx2", "avx512"):
        assert (
            run("./pavlov; $(x)", *FLAGS, env=os.environ | {"NEURULA_SIMD": level}).stdout == expected_trace
        )
    assert run("./pavlov; $(x)", "--state", "-").stdout == neurula("run", CONDITIONING, "--state", "-").stdout
    assert "cannot be `2`" in run("./pavlov; $(x)", "--set", "emission=2", status=2).stderr


@unsanitized
@pytest.mark.skipif(platform.machine() != "x86_64", reason="it emulates an old x86-64")
def test_an_executable_runs_on_the_first_x86_64(expected_trace):
    neurula("build", CONDITIONING, "-o", "pavlov")
    assert run("qemu-x86_64", "-cpu", "Opteron_G1", "./pavlov", *FLAGS).stdout == expected_trace


def test_without_a_world_an_executables_schedule_decides_its_cells():
    write('odd "name".genome', WIRE)
    neurula("build", 'odd "name".genome', "-o", "wire")
    assert (
        run("./wire", "--task", "majority").stdout
        == neurula("run", 'odd "name".genome', "--task", "majority").stdout
    )
    write("s.csv", "spt0\n1\n")
    assert "lacks a sensor or an actuator" in run("./wire", "--schedule", "s.csv", status=2).stderr


@unsanitized
def test_a_c_program_drives_a_library(expected_trace):
    neurula("build", CONDITIONING, "--emit", "lib", "-o", "libpavlov.so")
    run(
        "cc", "-std=c99", "-Wall", "-Werror", "-I.", ROOT / "tests/cli/host.c", "./libpavlov.so", "-o", "host"
    )
    result = run("./host")

    def bits(output, neurons, synapses):
        return struct.pack("f", float(output)), neurons, synapses

    trace = csv.DictReader(expected_trace.splitlines())
    assert [bits(*line.split()) for line in result.stdout.splitlines()] == [
        bits(row["apt0"], row["neurons"], row["synapses"]) for row in trace
    ]
    assert result.stderr == "`emission` cannot be `7`\n"


def test_ir_and_llvm_are_text():
    assert "Gene 2  C: ADD[eNT]" in neurula("build", "-", "--emit", "ir", "-o", "-", stdin=WIRE).stdout
    assert "<16 x float>" in neurula("build", "-", "--emit", "llvm", "-o", "-", stdin=WIRE).stdout


def test_a_failed_link_leaves_the_old_file():
    write("pavlov", "precious")
    assert (
        "cannot start `c++`"
        in neurula("build", CONDITIONING, "-o", "pavlov", status=2, env={"PATH": "/nowhere"}).stderr
    )
    assert Path("pavlov").read_text() == "precious"
    assert os.listdir() == ["pavlov"]
