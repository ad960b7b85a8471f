"""The installation and the packages, away from the checkout and the build folder."""

import email
import json
import os
import re
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from conftest import BINARY, ROOT, needs_jit, run, write

BUILD = BINARY.parent.parent
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
MAIN_JOB = """
import neurula
assert neurula.score(neurula.evolve("xor").genome, seeds=10).passed.all()
assert len(neurula.parse('use "idioms/wire.genome"')) > 0
print(open("/proc/self/maps").read(), neurula.STANDARD_LIBRARY)
"""
SQLITE = "libsqlite3.so.0"
SYSTEM_LIBRARY = r"(ld-linux-x86-64|libc|libm|libgcc_s|libstdc\+\+|libz)\.so\.\d+"


def does_the_main_job(prefix, python=sys.executable, env=CLEAN):
    """Uses the command and the package, and returns the files that the package had loaded."""
    run(prefix / "bin/neurula", "evolve", "xor", "--out", "run")
    run(prefix / "bin/neurula", "test", "run")
    run(prefix / "bin/neurula", "check", write("user.genome", 'use "idioms/wire.genome"\n'))
    in_use = run(python, "-c", MAIN_JOB, env=env).stdout
    assert re.search(re.escape(str(prefix)) + ".*/libneurula", in_use)
    assert str(ROOT) not in in_use
    return in_use


def libraries_beyond_the_systems(binary):
    needed = run("patchelf", "--print-needed", binary).stdout.split()
    return [name for name in needed if not re.fullmatch(SYSTEM_LIBRARY, name)]


def pip(*arguments, python=sys.executable, env=CLEAN):
    run(python, "-B", "-m", "pip", *arguments, "--no-deps", "--no-index", env=env)


def make_venv(folder):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
    return folder


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "préfixe d'essai"
    run("cmake", "--install", BUILD, "--prefix", folder.with_name("first"))
    return folder.with_name("first").rename(folder)


@pytest.fixture(scope="module")
def with_package(prefix):
    (packages,) = prefix.glob("lib/python3*/site-packages")
    return CLEAN | {"PYTHONPATH": str(packages), "MPLBACKEND": "agg"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", f"--wheel-dir={folder}", f"--config-settings=build-dir={BUILD}", ROOT)
    (path,) = folder.iterdir()
    return path


@pytest.fixture(scope="module")
def venv(tmp_path_factory, wheel):
    folder = make_venv(tmp_path_factory.mktemp("with_wheel") / "an environment")
    pip("install", wheel, python=folder / "bin/python")
    return folder


@pytest.fixture(scope="module")
def package(venv):
    (folder,) = venv.glob("lib/python3*/site-packages/neurula")
    return folder


def test_an_installation_can_be_moved(prefix, with_package):
    does_the_main_job(prefix, env=with_package)
    run(prefix / "bin/neurula", "test", prefix / "share/neurula/stdlib-genomes/gates")


def test_an_interpreter_with_its_own_libraries_keeps_them(with_package, venv):
    """Conda's Python has such an RPATH, and its packages need a newer libstdc++ than the system's."""
    own = Path("conda").resolve()
    own.mkdir()
    originals = [run("c++", f"-print-file-name={name}").stdout for name in ["libstdc++.so.6", SQLITE]]
    copies = {shutil.copy(path.strip(), own) for path in originals}
    python = shutil.copy(sys.executable, own)
    run("patchelf", "--force-rpath", "--set-rpath", own, python)
    for packages in [with_package["PYTHONPATH"], *venv.glob("lib/python3*/site-packages")]:
        script = "import neurula; print(open('/proc/self/maps').read())"
        in_use = run(python, "-c", script, env=CLEAN | {"PYTHONPATH": str(packages)}).stdout
        assert set(re.findall(r"/\S*lib(?:stdc|sqlite)\S*", in_use)) == copies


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


def test_the_wheel_brings_its_own_libraries(venv, package):
    in_use = does_the_main_job(venv, venv / "bin/python")
    assert str(package / "lib/libhiredis-neurula") in in_use
    for binary in [package / "bin/neurula", *package.rglob("*.so*")]:
        for name in libraries_beyond_the_systems(binary):
            assert "neurula" in name or name == SQLITE, "another package could be given it"
            assert (package / "lib" / name).exists()


def test_the_wheel_works_in_a_target_folder(wheel):
    target = Path("target").resolve()
    pip("install", f"--target={target}", wheel)
    does_the_main_job(target, env=CLEAN | {"PYTHONPATH": str(target)})


def test_the_wheels_command_can_be_linked_to(venv):
    Path("linked").symlink_to(venv / "bin/neurula")
    assert "no such.genome" in run("./linked", "check", "no such.genome", status=2).stderr


@needs_jit
def test_what_the_wheel_builds_needs_only_the_systems_libraries(venv, package):
    genome = package / "share/neurula/stdlib-genomes/xor.genome"
    run(venv / "bin/neurula", "build", genome, "-o", "xor")
    assert "fitness 1.0000" in run("./xor").stdout
    assert libraries_beyond_the_systems("xor") == []


def test_shells_and_cmake_find_the_wheel_in_its_environment(venv):
    assert (venv / "share/bash-completion/completions/neurula").exists()
    example = shutil.copytree(ROOT / "examples/cpp", "example")
    lists = Path(example, "CMakeLists.txt")
    lists.write_text(re.sub(r"Neurula [\d.]+", "Neurula 0.1", lists.read_text()))
    run("cmake", "-S", example, "-B", ".", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={venv}")
    assert "site-packages/neurula/lib/libneurula" in Path("build.ninja").read_text()


def test_an_editable_install_uses_the_checkout():
    venv = make_venv(Path("venv").resolve())
    pip("install", f"--config-settings=build-dir={BUILD}", "--editable", ROOT, python=venv / "bin/python")
    script = "import neurula, os; print(os.path.realpath(neurula.__file__), end='')"
    assert run(venv / "bin/python", "-Bc", script, env=CLEAN).stdout == str(
        ROOT / "python/neurula/__init__.py"
    )
    assert run(venv / "bin/neurula", "--version").stdout == run(BINARY, "--version").stdout


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="an sdist is made from a checkout")
def test_the_sdist_states_the_metadata_of_its_wheel(package):
    def call_backend(root, call):
        return run(
            sys.executable, "-Bc", f"import backend; print(backend.{call})", cwd=root / "packaging/wheel"
        )

    name = call_backend(ROOT, f"build_sdist({os.getcwd()!r})").stdout.strip()
    with tarfile.open(name) as archive:
        archive.extractall()
    unpacked = Path(name.removesuffix(".tar.gz")).resolve()
    stated = (unpacked / "PKG-INFO").read_text()
    fields = email.message_from_string(stated)
    assert (fields["Metadata-Version"], fields["Requires-Python"]) == ("2.2", ">=3.10")

    info = call_backend(unpacked, f"prepare_metadata_for_build_wheel({os.getcwd()!r})").stdout.strip()
    assert stated == Path(info, "METADATA").read_text() == (package.parent / info / "METADATA").read_text()


def test_the_notices_cover_every_library_that_is_built_with(prefix, package):
    notices = (prefix / "share/doc/neurula/copyright").read_text()
    names = re.findall(r"^build: (.*)", (ROOT / "packages.txt").read_text(), re.MULTILINE)
    libraries = {name for name in " ".join(names).split() if name.endswith("-dev")}
    # Python and zlib are the system's in every kind of package.
    libraries -= {"python3-dev", "zlib1g-dev"}
    if os.environ.get("NEURULA_HAS_JIT") == "0":
        libraries -= {"llvm-19-dev", "libzstd-dev"}
    for name in libraries:
        assert Path("/usr/share/doc", name, "copyright").read_text() in notices, name
    has_cuda = "NEURULA_GPU:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
    assert ("== CUDA runtime ==" in notices) == has_cuda
    (in_wheel,) = package.parent.glob("neurula-*.dist-info/LICENSE")
    assert in_wheel.read_text() == notices


def test_the_deb_names_what_it_needs():
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
    (package,) = Path().glob("*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in needs for name in ["libtbb12", "libhiredis", "libantlr4-runtime", "python3-numpy"])
    run("dpkg-deb", "--extract", package, "root")
    prefix = Path("root/usr").resolve()
    assert "== Highway ==" in (prefix / "share/doc/neurula/copyright").read_text()
    does_the_main_job(prefix, env=CLEAN | {"PYTHONPATH": str(prefix / "lib/python3/dist-packages")})


def test_every_part_has_the_releases_version():
    version = run(BINARY, "--version").stdout.split()[1]
    assert json.loads((ROOT / "editors/vscode/package.json").read_text())["version"] == version
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text()
