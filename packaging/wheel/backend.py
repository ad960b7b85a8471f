"""The build backend that pip calls.

In a wheel, the package's folder is also the prefix of a whole installation, so it works wherever it is put.
The backend uses nothing but Python's standard library, so that building needs no package index.
"""

import base64
import csv
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

from shared_libraries import bundle_libraries

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
VERSION = re.findall(r"project\(Neurula VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"))[0]
NAME = f"neurula-{VERSION}"
PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
TAG = f"{PYTHON}-{PYTHON}-{sysconfig.get_platform().replace('-', '_')}"
# Within a wheel, these folders stand for the environment's `bin` and for its prefix.
SCRIPTS = f"{NAME}.data/scripts"
DATA = f"{NAME}.data/data"

ConfigSettings = dict[str, str] | None


def project_strings(key: str) -> list[str]:
    """The strings on a key's line in pyproject.toml. Python 3.10 has no reader of TOML."""
    (line,) = re.findall(rf"^{key} = (.*)", (ROOT / "pyproject.toml").read_text("utf-8"), re.MULTILINE)
    return re.findall(r'"(.*?)"', line)


def metadata() -> bytes:
    fields = {
        "Metadata-Version": ["2.2"],
        "Name": project_strings("name"),
        "Version": [VERSION],
        "Summary": project_strings("description"),
        "License": project_strings("license"),
        "Requires-Python": project_strings("requires-python"),
        "Requires-Dist": project_strings("dependencies"),
        "Description-Content-Type": ["text/markdown"],
    }
    header = "".join(f"{name}: {value}\n" for name, values in fields.items() for value in values)
    return f"{header}\n".encode() + (ROOT / "README.md").read_bytes()


def configure(build: Path) -> bool:
    """Sets a build folder up for this Python, keeping its other options. Returns whether it could."""
    cache = build / "CMakeCache.txt"
    abi = f"NEURULA_PYTHON_ABI:INTERNAL={sysconfig.get_config_var('SOABI')}\n"
    # The interpreter of an environment may be gone by the next build, but the one that it links to stays.
    options = ["-DNEURULA_PYTHON=ON", f"-DPython_EXECUTABLE={Path(sys.executable).resolve()}"]
    if not (build / "build.ninja").exists():
        options += ["-GNinja", "-DNEURULA_TESTS=OFF", "-DNEURULA_UNITY=ON"]
    elif abi in cache.read_text("utf-8"):
        return True
    return subprocess.run(["cmake", "-S", ROOT, "-B", build, "-U_Python*", *options]).returncode == 0


def build_in(default: Path, settings: ConfigSettings) -> Path:
    """Builds in the folder that the setting `build-dir` names, or else in the default, and returns it."""
    build = Path((settings or {}).get("build-dir", default)).resolve()
    if not (shutil.which("cmake") and shutil.which("patchelf") and configure(build)):
        packages = re.findall(r"^build: (.*)", (ROOT / "packages.txt").read_text("utf-8"), re.MULTILINE)
        command = f"sudo apt-get install {' '.join(packages)}"
        sys.exit(f"Neurula could not be configured. On Debian 12, first run:\n  {command}")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", build, "--target", "installable", "-j", jobs], check=True)
    return build


def write(path: Path, content: bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.chmod(mode)


def from_template(name: str) -> bytes:
    return (HERE / f"{name}.in").read_bytes().replace(b"@PYTHON@", sysconfig.get_python_version().encode())


def lay_out(build: Path, contents: Path) -> None:
    """Fills a folder with the files of a wheel."""
    package = contents / "neurula"
    install = ["cmake", "--install", str(build), "--prefix", str(package), "--strip"]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    (python_folder,) = package.glob("lib/python*")
    for module in python_folder.glob("site-packages/neurula/*"):
        shutil.move(module, package)
    shutil.rmtree(python_folder)
    binaries = [package / "bin/neurula", *package.glob("lib/*.so"), *package.glob("*.so")]
    bundle_libraries(binaries, package / "lib")

    # Shells and CMake look in the environment's prefix.
    write(contents / SCRIPTS / "neurula", from_template("neurula.sh"), 0o755)
    share = contents / DATA / "share"
    write(share / "cmake/Neurula/NeurulaConfig.cmake", from_template("NeurulaConfig.cmake"))
    shutil.copy(package / "lib/cmake/Neurula/NeurulaConfigVersion.cmake", share / "cmake/Neurula")
    for shell in ["bash-completion", "fish", "zsh"]:
        shutil.move(package / "share" / shell, share)
    write(contents / f"{NAME}.dist-info/LICENSE", (package / "share/doc/neurula/copyright").read_bytes())


def pack(contents: Path, wheel_directory: str) -> str:
    """Makes a wheel of a folder's files and the metadata, and returns its name."""
    info = contents / f"{NAME}.dist-info"
    write(info / "METADATA", metadata())
    write(
        info / "WHEEL",
        f"Wheel-Version: 1.0\nGenerator: neurula\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode(),
    )
    files = [path for path in contents.rglob("*") if path.is_file()]
    name = f"{NAME}-{TAG}.whl"
    record = io.StringIO()
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:

        def add(path: Path, data: bytes, mode: int) -> None:
            entry = zipfile.ZipInfo(str(path.relative_to(contents)))
            entry.external_attr = mode << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)

        for path in sorted(files, key=lambda path: (path.is_relative_to(info), path)):
            add(path, data := path.read_bytes(), path.stat().st_mode)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            csv.writer(record).writerow([path.relative_to(contents), f"sha256={digest}", len(data)])
        csv.writer(record).writerow([f"{info.name}/RECORD", "", ""])
        add(info / "RECORD", record.getvalue().encode(), 0o100644)
    return name


def build_wheel(
    wheel_directory: str, config_settings: ConfigSettings = None, metadata_directory: str | None = None
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, "wheel")
        lay_out(build_in(Path(scratch, "build"), config_settings), contents)
        return pack(contents, wheel_directory)


def build_editable(
    wheel_directory: str, config_settings: ConfigSettings = None, metadata_directory: str | None = None
) -> str:
    """The wheel only points to a build folder, in which the package's modules are links to the checkout's."""
    build = build_in(ROOT / f"build-{PYTHON}", config_settings)
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "neurula.pth"), os.fsencode(f"{build}/lib/python3/dist-packages\n"))
        command = f'#!/bin/sh\nexec {shlex.quote(f"{build}/bin/neurula")} "$@"\n'
        write(Path(scratch, SCRIPTS, "neurula"), os.fsencode(command), 0o755)
        return pack(Path(scratch), wheel_directory)


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: ConfigSettings = None) -> str:
    """Without this, pip would build everything once more just to read the name."""
    write(Path(metadata_directory, f"{NAME}.dist-info/METADATA"), metadata())
    return f"{NAME}.dist-info"


prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_sdist(sdist_directory: str, config_settings: ConfigSettings = None) -> str:
    """It holds the files that git tracks."""
    listing = subprocess.run(["git", "-C", ROOT, "ls-files", "-z"], stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in os.fsdecode(listing).split("\0")[:-1]:
            archive.add(ROOT / name, f"{NAME}/{name}")
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(text := metadata())
        archive.addfile(entry, io.BytesIO(text))
    return f"{NAME}.tar.gz"
