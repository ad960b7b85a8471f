"""The build backend that pip calls. A wheel is what `cmake --install` makes, with its libraries.

It uses nothing but the standard library, so that building needs no package index.
"""

import base64
import csv
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(Neurula VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"neurula-{VERSION}"
PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
TAG = f"{PYTHON}-{PYTHON}-{sysconfig.get_platform().replace('-', '_')}"
# Every Linux system that can run the wheel has these.
SYSTEM_LIBRARIES = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "libz.", "libdl.", "librt.", "libpthread.")


def metadata() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    fields = [
        ("Metadata-Version", "2.1"),
        ("Name", project["name"]),
        ("Version", VERSION),
        ("Summary", project["description"]),
        ("License", project["license"]["text"]),
        ("Requires-Python", project["requires-python"]),
        *(("Requires-Dist", each) for each in project["dependencies"]),
        ("Description-Content-Type", "text/markdown"),
    ]
    return "".join(f"{name}: {value}\n" for name, value in fields) + "\n" + (ROOT / "README.md").read_text()


def configure(build: Path) -> None:
    options = ["-G", "Ninja", "-DNEURULA_TESTS=OFF", f"-DPython_EXECUTABLE={sys.executable}"]
    if (
        not shutil.which("cmake")
        or subprocess.run(["cmake", "-S", ROOT, "-B", build, *options], check=False).returncode
    ):
        packages = " ".join(re.findall(r"^build: (.*)", (ROOT / "packages.txt").read_text(), re.MULTILINE))
        sys.exit(
            f"Neurula could not be configured. On Debian 12, first run:\n  sudo apt-get install {packages}"
        )


def bundle_libraries(prefix: Path) -> None:
    """Copies them to where the binaries look first, each with its Debian package's notice of copyright."""
    binaries = [prefix / "bin/neurula", *prefix.glob("lib/*.so")]
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=True).stdout
    for name, path in set(re.findall(r"(\S+) => (/\S+)", listing)):
        if name.startswith(SYSTEM_LIBRARIES):
            continue
        shutil.copy(path, prefix / "lib/neurula" / name)
        if shutil.which("dpkg-query"):
            owners = subprocess.run(
                ["dpkg-query", "-S", f"*/{name}"], capture_output=True, text=True, check=False
            )
            notice = Path("/usr/share/doc", owners.stdout.split(":")[0], "copyright")
            if notice.exists():
                shutil.copy(notice, prefix / f"share/doc/neurula/copyright.{name}")


def write_wheel(path: Path, prefix: Path) -> None:
    (packages,) = prefix.glob("lib/python*/site-packages")
    record = io.StringIO()
    with zipfile.ZipFile(path, "w") as wheel:

        def add(name: str, data: bytes, mode: int = 0o100644) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            csv.writer(record).writerow([name, f"sha256={digest}", len(data)])

        for file in sorted(each for each in prefix.rglob("*") if each.is_file()):
            is_module = file.is_relative_to(packages)
            name = file.relative_to(packages) if is_module else f"{NAME}.data/data" / file.relative_to(prefix)
            add(str(name), file.read_bytes(), file.stat().st_mode)
        add(f"{NAME}.dist-info/LICENSE", (ROOT / "LICENSE").read_bytes())
        add(f"{NAME}.dist-info/METADATA", metadata().encode())
        add(
            f"{NAME}.dist-info/WHEEL",
            f"Wheel-Version: 1.0\nGenerator: neurula\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode(),
        )
        add(f"{NAME}.dist-info/RECORD", f"{record.getvalue()}{NAME}.dist-info/RECORD,,\r\n".encode())


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    """With the setting `build-dir`, it takes a build folder that has been configured already."""
    wheel = Path(wheel_directory, f"{NAME}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as scratch:
        build = Path((config_settings or {}).get("build-dir", f"{scratch}/build"))
        if not (build / "CMakeCache.txt").exists():
            configure(build)
        jobs = str(len(os.sched_getaffinity(0)))
        subprocess.run(["cmake", "--build", build, "--target", "installable", "-j", jobs], check=True)
        prefix = Path(scratch, "prefix")
        subprocess.run(
            ["cmake", "--install", build, "--prefix", prefix, "--strip"],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        bundle_libraries(prefix)
        write_wheel(wheel, prefix)
    return wheel.name


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: dict[str, str] | None = None
) -> str:
    """Without this, pip would build everything once more just to read the name."""
    folder = Path(metadata_directory, f"{NAME}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(metadata())
    return folder.name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    listing = subprocess.run(
        ["git", "-C", ROOT, "ls-files", "-z"], capture_output=True, text=True, check=True
    )
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in listing.stdout.split("\0")[:-1]:
            archive.add(ROOT / name, f"{NAME}/{name}")
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(text := metadata().encode())
        archive.addfile(entry, io.BytesIO(text))
    return f"{NAME}.tar.gz"
