"""The shared libraries that a wheel brings with it."""

import os
import re
import shutil
import subprocess
from pathlib import Path

# Every Linux system that can run the wheel has these.
SYSTEM_LIBRARIES = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "libz.", "libdl.", "librt.", "libpthread.")
# This keeps its name, so that it is shared with Python's `sqlite3`, for the reason that `__init__.py` gives.
SQLITE = "libsqlite3.so.0"


def patchelf(*arguments: str | Path) -> None:
    subprocess.run(["patchelf", *arguments], check=True)


def bundle_libraries(binaries: list[Path], folder: Path) -> None:
    """Copies the libraries that the binaries need into the folder, and has the binaries load those copies.

    A process loads only one library of each name. The copies get names of their own, so that a package that
    is imported later, and needs a newer oneTBB or zstd, is not given ours.
    """
    listing = os.fsdecode(subprocess.run(["ldd", *binaries], stdout=subprocess.PIPE, check=True).stdout)
    copies = {}
    for name, path in dict(re.findall(r"(\S+) => (/.*) \(", listing)).items():
        if not name.startswith((*SYSTEM_LIBRARIES, "libneurula")):
            copies[name] = copy = folder / (name if name == SQLITE else name.replace(".so", "-neurula.so", 1))
            shutil.copyfile(path, copy)
            patchelf("--set-soname", copy.name, copy)

    renames = [word for name, copy in copies.items() for word in ("--replace-needed", name, copy.name)]
    for binary in [*binaries, *copies.values()]:
        patchelf(*renames, binary)
        # This is an RPATH and not a RUNPATH, for the reason that python/CMakeLists.txt gives.
        patchelf("--force-rpath", "--set-rpath", f"$ORIGIN/{os.path.relpath(folder, binary.parent)}", binary)
