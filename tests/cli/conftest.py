import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("NEURULA", ROOT / "build/bin/neurula"))
CONDITIONING = ROOT / "stdlib-genomes/conditioning.genome"
WIRE = "C: NOC\nE: GDR[spt0] GRA[apt0]\nC: ADD[eNT]\nE: EXT\n"

needs_jit = pytest.mark.skipif(os.environ.get("NEURULA_HAS_JIT") == "0", reason="built without LLVM")
unsanitized = pytest.mark.skipif(bool(os.environ.get("NEURULA_SANITIZE")), reason="sanitizers get in the way")


def run(*command, status=0, stdin="", **options):
    result = subprocess.run(
        [str(word) for word in command],
        input=stdin,
        capture_output=True,
        text=True,
        check=False,
        timeout=300,
        **options,
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


def neurula(*arguments, **options):
    return run(BINARY, *arguments, **options)


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
