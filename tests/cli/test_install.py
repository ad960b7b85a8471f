"""The installation and the packages, away from the checkout and the build folder."""

import json
import os
import sys
from pathlib import Path

import pytest
from conftest import BINARY, ROOT, needs_jit, run

BUILD = BINARY.parent.parent
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
MAIN_JOB = """
import neurula
assert neurula.score(neurula.evolve("xor").genome, seeds=10).passed.all()
assert len(neurula.parse('use "idioms/wire.genome"')) > 0
print(open("/proc/self/maps").read(), neurula.STANDARD_LIBRARY)
"""


def does_the_main_job(prefix, python=sys.executable, env=CLEAN):
    run(prefix / "bin/neurula", "evolve", "xor", "--out", "run")
    run(prefix / "bin/neurula", "test", "run", prefix / "share/neurula/stdlib-genomes/gates")
    in_use = run(python, "-c", MAIN_JOB, env=env).stdout
    assert str(prefix / "lib/libneurula") in in_use
    assert str(ROOT) not in in_use
    return in_use


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "préfixe d'essai"
    run("cmake", "--install", BUILD, "--prefix", folder.with_name("first"))
    return folder.with_name("first").rename(folder)


@pytest.fixture(scope="module")
def with_package(prefix):
    (packages,) = prefix.glob("lib/python3*/site-packages")
    return CLEAN | {"PYTHONPATH": str(packages), "MPLBACKEND": "agg"}


def test_an_installation_can_be_moved(prefix, with_package):
    does_the_main_job(prefix, env=with_package)


@needs_jit
def test_an_installation_builds_simulators(prefix):
    run(prefix / "bin/neurula", "build", prefix / "share/neurula/stdlib-genomes/xor.genome", "-o", "xor")
    assert "fitness 1.0000" in run("./xor").stdout


def test_the_python_examples_run(with_package):
    assert "The median falls" in run(sys.executable, ROOT / "examples/sweep.py", env=with_package).stdout
    assert Path("sweep.png").read_bytes().startswith(b"\x89PNG")
    output = run(sys.executable, ROOT / "examples/custom_task.py", env=with_package).stdout
    assert "<Run: solved" in output
    assert "Pleasant minutes: 100" in output


def test_the_cpp_example_finds_the_package(prefix):
    run("cmake", "-S", ROOT / "examples/cpp", "-B", ".", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", ".")
    assert run("./example").stdout == "Mean fitness: 1.000\n0 xor 0 = 0\n0 xor 1 = 1\n1 xor 1 = 0\n"


@pytest.mark.parametrize(
    ("words", "expected"),
    [("ev", "evolve"), ("evolve --qu", "--queue"), ("score a --engine i", "interp"), ("run a", "")],
)
def test_bash_completes(prefix, words, expected):
    script = """. "$1"; COMP_WORDS=(neurula $2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _neurula neurula "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completions = prefix / "share/bash-completion/completions/neurula"
    assert run("bash", "-c", script, "bash", completions, words).stdout.strip() == expected


def test_the_wheel_brings_its_own_libraries():
    run(
        sys.executable,
        "-B",
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-index",
        f"--config-settings=build-dir={BUILD}",
        ROOT,
    )
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    venv = Path("venv").resolve()
    run(venv / "bin/python", "-m", "pip", "install", "--no-index", *Path().glob("*.whl"), env=CLEAN)
    assert str(venv / "lib/neurula/libhiredis") in does_the_main_job(venv, venv / "bin/python")
    assert str(venv) in next(
        line for line in run("ldd", venv / "bin/neurula").stdout.splitlines() if "libtbb" in line
    )


def test_the_deb_names_what_it_needs():
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
    (package,) = Path().glob("*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in needs for name in ["libtbb12", "libhiredis", "libantlr4-runtime", "python3-numpy"])
    run("dpkg-deb", "--extract", package, "root")
    prefix = Path("root/usr").resolve()
    does_the_main_job(prefix, env=CLEAN | {"PYTHONPATH": str(prefix / "lib/python3/dist-packages")})


def test_every_part_has_the_releases_version():
    version = run(BINARY, "--version").stdout.split()[1]
    assert json.loads((ROOT / "editors/vscode/package.json").read_text())["version"] == version
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text()
