"""A user's names are text wherever they go, and the locale changes no number."""

import csv
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import WIRE, needs_jit, neurula, run, write

AWKWARD = "é \"a\" 'b'; DROP TABLE settings; -- $(touch x) *\\ ??= %s {0} <b>"


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", "\ta", 'a,"b"\nc', AWKWARD])
def test_a_path_in_csv_is_one_cell_and_no_formula(name):
    write(f"{name}.genome", WIRE)
    (row,) = csv.DictReader(neurula("score", "--", f"{name}.genome").stdout.splitlines(keepends=True))
    assert row["genome"][0] not in "=+-@\t\r"
    assert Path(row["genome"]) == Path(f"{name}.genome")


def test_a_run_takes_any_folder_and_file():
    table = write(f"{AWKWARD}.csv", "spt0,apt0\n0,0\n1,1\n")
    folder = f"file:{AWKWARD}?mode=memory"
    neurula("evolve", "--table", table, "--from", write(f"{AWKWARD}.genome", WIRE), "--out", folder)
    neurula("evolve", "--resume", folder)
    neurula("test", folder)
    with closing(sqlite3.connect(Path(folder, "run.sqlite").resolve())) as store:
        assert store.execute("SELECT count(*) > 0 FROM settings").fetchall() == [(1,)]


@needs_jit
@pytest.mark.parametrize("name", [AWKWARD, "-Wl,--version", "@options"])
def test_a_name_is_neither_code_nor_an_option_of_the_linker(name):
    genome = write(f"./{name}.genome", f"# */ {AWKWARD}\n{WIRE}").resolve()
    neurula("build", genome, f"--output=./{name}")
    assert name in run(f"./{name}").stdout
    neurula("build", genome, "--emit", "lib", f"--output=./{name}.so")
    run("cc", "-fsyntax-only", "-Werror", "-x", "c", f"./{name}.h")
    assert not Path("x").exists()


def test_the_locale_changes_no_number():
    Path("locales").mkdir()
    run("localedef", "-i", "de_DE", "-f", "UTF-8", "locales/de_DE.UTF-8")
    german = os.environ | {"LOCPATH": str(Path("locales").resolve()), "LC_ALL": "de_DE.UTF-8"}
    assert run("locale", "decimal_point", env=german).stdout == ",\n"
    write("a.toml", "chemistry.emission = 0.25\ntask.schedule = 's.csv'")
    write("s.csv", "steps;spt0;apt0\n1200;0,75;0.5\n")
    arguments = [
        "run",
        write("a.genome", WIRE.replace("[eNT]", "[eNT] MUL[0.5]")),
        "--set",
        "diffusion=0.3",
        "--trace",
        "-",
    ]
    assert neurula(*arguments, env=german).stdout == neurula(*arguments).stdout
    assert "\n1199,0.75,0.375,0.875," in neurula(*arguments, env=german).stdout
