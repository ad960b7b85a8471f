import os
import resource
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from conftest import BINARY, ROOT, WIRE, needs_jit, neurula, unsanitized, write
from searches import hopeless, query, result, start, summary, wait_until


@pytest.mark.parametrize("task", ["xor", "half-adder", "latch", "conditioning", "cart-pole"])
def test_a_champion_passes_its_own_test(task):
    assert "passed on 100 of 100 fresh seeds" in neurula("evolve", task, "--out", "run").stdout
    assert summary("run")["solved"] is True
    assert neurula("test", "run").stdout.endswith("1 passed, 0 failed\n")
    neurula("fmt", "--check", "run")


def test_every_gene_of_a_champion_matters():
    neurula("evolve", "xor", "--out", "run")
    lines = Path("run/best.genome").read_text().splitlines()
    for first in range(0, len(lines), 2):
        write("less.genome", "\n".join(lines[:first] + lines[first + 2 :]))
        neurula("test", "less.genome", "--world", "run/best.toml", status=1)


def test_a_world_or_a_schedule_can_be_the_task():
    write("tasks/s.csv", "steps,in,out\n40,0,\n5,1,\n3,1,0\n5,0,\n3,0,1\n")
    write(
        "tasks/w.toml",
        "[tissue]\nsize = '9x7'\nsensors = ['in']\nactuators = ['out']\n[task]\nschedule = 's.csv'",
    )
    neurula("evolve", "tasks/w.toml", "--out", "run", "--set", "emission=0.2", "--set", "population=10")
    Path("tasks/s.csv").unlink()
    assert "9x7" in neurula("run", "run/best.genome").stdout
    assert "emission = 0.2" in Path("run/best.toml").read_text()
    assert query("run", "SELECT value FROM settings WHERE name = 'population'") == [("10",)]


def test_the_papers_method_solves_the_simplest_logic():
    neurula(
        "evolve",
        "or",
        "--method",
        "paper",
        "--out",
        "run",
        "--from",
        write("wire.genome", WIRE),
        "--max-lives",
        100_000,
    )
    neurula("test", "run")


def test_a_genome_that_solves_the_task_already_is_only_stripped():
    neurula(
        "evolve",
        "implication-or",
        "--from",
        ROOT / "stdlib-genomes/implication-or.genome",
        "--out",
        "run",
        "--islands",
        1,
    )
    assert query("run", "SELECT DISTINCT changes FROM lineage") == [("founder",)]


@pytest.mark.parametrize("method", ["lexicase", "paper"])
def test_threads_leave_no_trace(method):
    for threads in (1, 2, 5):
        neurula(
            *hopeless(f"run{threads}", 16_000),
            "--method",
            method,
            "--islands",
            3,
            "--threads",
            threads,
            status=1,
        )
    assert result("run1") == result("run2") == result("run5")


@needs_jit
def test_engines_leave_no_trace():
    for engine in ("interp", "jit"):
        neurula("evolve", "xor", "--out", engine, "--engine", engine, "--seed", 3)
    assert result("interp") == result("jit")


@pytest.mark.parametrize("lives", [1, 7, 500, 12_000])
def test_a_budget_is_never_passed_and_leaves_a_genome(lives):
    neurula(*hopeless("run", lives), status=1)
    assert lives - 400 <= summary("run")["lives"] <= lives
    neurula("run", "run/best.genome")


def test_extending_a_budget_leaves_no_trace():
    neurula(*hopeless("whole", 25_000), status=1)
    neurula(*hopeless("parts", 100), status=1)
    for lives in (15_000, 25_000):
        neurula("evolve", "--resume", "parts", "--max-lives", lives, status=1)
    assert result("parts") == result("whole")


def test_being_killed_or_interrupted_leaves_no_trace():
    process = start(*hopeless("parts", 10**9))
    wait_until(Path("parts/run.sqlite").exists)
    for rounds, ending in ((0, signal.SIGKILL), (1, signal.SIGKILL), (1, signal.SIGINT)):
        before = query("parts", "SELECT count(*) FROM statistics")[0][0] + rounds
        wait_until(lambda before=before: query("parts", "SELECT count(*) FROM statistics")[0][0] >= before)
        assert "running" in neurula("evolve", "--resume", "parts", status=2).stderr
        process.send_signal(ending)
        output = process.communicate()[0]
        if ending == signal.SIGKILL:
            process = start("evolve", "--resume", "parts", "--threads", 1)
    assert (process.returncode, "Stopped after" in output, summary("parts")["interrupted"]) == (1, True, True)

    lives = summary("parts")["lives"] + 30_000
    neurula("evolve", "--resume", "parts", "--max-lives", lives, status=1)
    neurula(*hopeless("whole", lives), status=1)
    assert result("parts") == result("whole")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--seed", "1"], "`seed` = 0"),
        (["--islands", "2"], "`islands` = 8"),
        (["--method", "paper"], "`method` = lexicase"),
        (["--set", "emission=0.5"], "`emission` = 0.1"),
        (["--set", "population=5"], "`population` = 32"),
        (["--size", "8x8"], "`size` = 12x12"),
        (["majority"], "another `task`"),
        (["--from", "run/best.genome"], "another `from`"),
    ],
)
def test_resume_refuses_a_change_by_name(flags, message):
    neurula("evolve", "or", "--out", "run")
    before = result("run")
    assert message in neurula("evolve", "--resume", "run", *flags, status=2).stderr
    neurula("evolve", "or", "--resume", "run", "--seed", 0, "--set", "emission=0.10")
    assert result("run") == before


def test_a_run_is_never_overwritten():
    neurula("evolve", "or", "--out", "run")
    before = result("run")
    assert "already holds a run" in neurula("evolve", "xor", "--out", "run", status=2).stderr
    assert result("run") == before
    write("mine/best.genome", WIRE)
    assert "already holds best.genome" in neurula("evolve", "xor", "--out", "mine", status=2).stderr


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda store: store.write_bytes(store.read_bytes()[:6000]), "is damaged"),
        (
            lambda store: store.write_text("not a database, but long enough to be taken for one" * 9),
            "is damaged",
        ),
        (lambda store: query("run", "UPDATE checkpoint SET state = substr(state, 2)"), "checksum is wrong"),
        (
            lambda store: query("run", "UPDATE settings SET value = '9' WHERE name = 'islands'"),
            "checksum is wrong",
        ),
        (lambda store: query("run", "PRAGMA user_version = 3"), "format version 3"),
    ],
)
def test_a_damaged_store_is_refused_and_left_alone(damage, message):
    neurula("evolve", "or", "--out", "run")
    damage(Path("run/run.sqlite"))
    files = {path: path.read_bytes() for path in Path("run").iterdir()}
    assert message in neurula("evolve", "--resume", "run", status=2).stderr
    assert files == {path: path.read_bytes() for path in Path("run").iterdir()}


@unsanitized
def test_a_full_disk_leaves_the_last_good_checkpoint():
    neurula(*hopeless("run", 10_000), status=1)
    size = Path("run/run.sqlite").stat().st_size

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    assert (
        "disk is full"
        in neurula("evolve", "--resume", "run", "--max-lives", 25_000, status=2, preexec_fn=limit).stderr
    )
    neurula("evolve", "--resume", "run", "--max-lives", 25_000, status=1)
    neurula(*hopeless("whole", 25_000), status=1)
    assert result("run") == result("whole")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["xro", "--out", "run"], "did you mean `xor`?"),
        (["xor"], "give either `--out DIR`"),
        (["--out", "run"], "no task to evolve for"),
        (["table.csv", "--out", "run"], "`--table` or as `--schedule`"),
        (["xor", "--steps", "10", "--out", "run"], "no step of this task is scored"),
        (["xor", "--set", "populaton=5", "--out", "run"], "did you mean `population`?"),
        (["--resume", "run"], "holds no run"),
        (
            ["xor", "--set", "point_rate=0.9", "--out", "run"],
            "`point_rate` is a setting of the method `paper`",
        ),
        (
            ["xor", "--method", "paper", "--set", "idiom_rate=0", "--out", "run"],
            "`idiom_rate` is a setting of",
        ),
        (["what-where", "--method", "direct", "--set", "genes=3", "--out", "run"], "`genes` is a setting of"),
        (["xor", "--method", "direct", "--out", "run"], "the lattice model has no method `direct`"),
        (["xor", "--steps", "76", "--out", "run"], "ends before the table does"),
    ],
)
def test_wrong_usage_makes_no_folder(arguments, message):
    assert message in neurula("evolve", *arguments, status=2).stderr
    assert not Path("run").exists()


def test_resuming_never_loses_a_result_or_an_edit():
    neurula("evolve", "xor", "--out", "solved", "--max-lives", 3000)
    write("solved/best.genome", "# mine")
    assert "Solved" in neurula("evolve", "--resume", "solved", "--max-lives", 10).stdout
    assert Path("solved/best.genome").read_text() == "# mine"

    neurula(*hopeless("run", 3000), status=1)
    before = result("run")
    assert (
        "counts from the start" in neurula("evolve", "--resume", "run", "--max-lives", 100, status=2).stderr
    )
    assert result("run") == before


def test_the_journal_of_a_deleted_store_does_not_spoil_a_new_one():
    neurula("evolve", "or", "--out", "old")
    with closing(sqlite3.connect("old/run.sqlite")) as store:
        store.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE settings SET value = zeroblob(50000)")
        Path("run").mkdir()
        Path("run/run.sqlite-journal").write_bytes(Path("old/run.sqlite-journal").read_bytes())
    neurula("evolve", "xor", "--out", "run")
    assert query("run", "SELECT value FROM settings WHERE name = 'task'")[0][0].count("0,1,1") == 1
    neurula("test", "run")


def test_a_reader_that_keeps_the_store_locked_does_not_end_the_run():
    search = subprocess.Popen([BINARY, *map(str, hopeless("run", 10**9))], stderr=subprocess.PIPE, text=True)
    wait_until(Path("run/best.genome").exists)
    with closing(sqlite3.connect("run/run.sqlite", timeout=60)) as reader:
        reader.executescript("BEGIN; SELECT * FROM settings")
        assert any("A checkpoint is put off" in line for line in search.stderr)
    search.send_signal(signal.SIGINT)
    assert search.wait() == 1
    assert query("run", "SELECT count(*) > 0 FROM statistics") == [(1,)]


def test_a_reader_that_outlasts_the_search_loses_it_nothing():
    neurula(*hopeless("run", 1000), status=1)
    with closing(sqlite3.connect("run/run.sqlite")) as reader:
        reader.executescript("BEGIN; SELECT * FROM settings")
        neurula("evolve", "--resume", "run", "--max-lives", 3000, status=1)
        assert reader.execute("SELECT max_lives FROM checkpoint").fetchall() == [(1000,)]
    neurula(*hopeless("whole", 3000), status=1)
    assert result("run") == result("whole")
    assert query("run", "SELECT genome FROM champions")[-1][0] == Path("run/best.genome").read_text()
    assert sorted(os.listdir("run")) == sorted(os.listdir("whole"))


def test_resuming_an_unsolved_run_keeps_the_users_edits():
    neurula(*hopeless("run", 1000), status=1)
    edits = {path: path.read_text() + "# mine\n" for path in Path("run").glob("best.*")}
    for path, text in edits.items():
        path.write_text(text)
    for lives in (2000, 3000):
        assert (
            "run/best-2.genome has"
            in neurula("evolve", "--resume", "run", "--max-lives", lives, status=1).stdout
        )
    assert edits == {path: path.read_text() for path in edits}
    assert sorted(path.name for path in Path("run").glob("best-*")) == ["best-2.genome", "best-2.toml"]
    neurula(*hopeless("whole", 3000), status=1)
    assert Path("run/best-2.genome").read_text() == Path("whole/best.genome").read_text()


def test_a_search_never_saves_over_anothers_progress():
    search = subprocess.Popen([BINARY, *map(str, hopeless("run", 10**9))], stderr=subprocess.PIPE, text=True)
    wait_until(lambda: Path("run/best.genome").exists() and query("run", "SELECT * FROM statistics"))
    with closing(sqlite3.connect("run/run.sqlite", timeout=60)) as store:
        store.executescript("BEGIN EXCLUSIVE")  # The search is now between two saves.
        search.send_signal(signal.SIGSTOP)
    Path("run/run.lock").unlink()  # As if the lock held on one machine only.
    lives = query("run", "SELECT max(lives) FROM statistics")[0][0] + 20_000
    neurula("evolve", "--resume", "run", "--max-lives", lives, status=1)
    saved = query("run", "SELECT * FROM checkpoint")
    search.send_signal(signal.SIGCONT)
    assert "another search has saved" in search.communicate()[1]
    assert query("run", "SELECT * FROM checkpoint") == saved


def test_ctrl_c_does_not_wait_for_a_long_life():
    process = start("evolve", "xor", "--steps", 4 * 10**9, "--out", "run")
    wait_until(Path("run/best.toml").exists)
    process.send_signal(signal.SIGINT)
    assert "Stopped after 0 lives" in process.communicate(timeout=60)[0]
    assert (summary("run")["interrupted"], summary("run")["fitness"]) == (True, None)
    assert Path("run/report.html").exists()
