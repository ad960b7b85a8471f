"""Helpers for tests that run searches."""

import gzip
import json
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from conftest import BINARY, ROOT, write

# Two rows disagree, so a search for it never ends by itself.
HOPELESS = "spt0,spt1,apt0\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n1,1,1\n"


def query(folder, sql):
    with closing(sqlite3.connect(f"{folder}/run.sqlite")) as store, store:
        return store.execute(sql).fetchall()


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def result(folder):
    """All that must not depend on how a run was carried out."""
    return (
        Path(folder, "best.genome").read_text(),
        summary(folder) | {"seconds": 0},
        query(folder, "SELECT * FROM statistics"),
        query(folder, "SELECT state FROM checkpoint"),
    )


def hopeless_world():
    """Without its expectation, a search would refuse the table."""
    write("hopeless.csv", HOPELESS)
    return write("hopeless.toml", "task.table = 'hopeless.csv'\n[[expect]]\nthat = 'worst_error < 0.5'")


def hopeless(folder, lives):
    return ["evolve", hopeless_world(), "--out", folder, "--max-lives", lives]


def unpack_store(name, folder):
    """Puts a store that release 0.1.0 wrote into a folder."""
    Path(folder).mkdir()
    packed = (ROOT / f"tests/cli/testdata/{name}-v1.sqlite.gz").read_bytes()
    Path(folder, "run.sqlite").write_bytes(gzip.decompress(packed))


def start(*arguments):
    return subprocess.Popen([BINARY, *map(str, arguments)], stdout=subprocess.PIPE, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
