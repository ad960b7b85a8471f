"""`evolve --runs` and `compare`."""

import csv
import json
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from browser import open_page, start_chromium
from conftest import BINARY, ROOT, neurula, run, write
from queues import Server
from scipy import stats
from searches import hopeless_world, query, result, start, summary, wait_until

# With this budget some runs are solved, and some are not.
MIXED = ("xor", "--max-lives", 281)


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    """All that must not depend on how an experiment was carried out."""
    files = [Path(folder, name).read_text() for name in ("runs.csv", "curves.csv", "neurula-runs.json")]
    return files, {each.name: result(each) for each in Path(folder).glob("seed-*")}


def printed(output, *first_cells):
    """The cells of the last row that starts with these."""
    table = [re.split(r"  +", line) for line in output.splitlines()]
    return [row for row in table if tuple(row[: len(first_cells)]) == first_cells][-1]


def data_set():
    points = np.random.default_rng(0).uniform(size=(60, 2)).round(2)
    write("data.csv", "a,b,y\n" + "".join(f"{a},{b},{a * b:.3f}\n" for a, b in points))
    return ("--data", "data.csv", "--target", "y", "--islands", 1)


def test_each_run_is_the_search_with_its_seed_on_any_threads():
    for threads in (1, 2, 7):
        neurula("evolve", *MIXED, "--runs", 3, "--seed", 5, "--threads", threads, "--out", threads)
    assert contents("1") == contents("2") == contents("7")

    table, curves = rows("1/runs.csv"), rows("1/curves.csv")
    assert [row["seed"] for row in table] == ["5", "6", "7"]
    for row in table:
        seed, is_solved = row["seed"], row["solved"] == "true"
        neurula("evolve", *MIXED, "--seed", seed, "--out", f"alone{seed}", status=int(not is_solved))
        assert result(f"alone{seed}") == result(f"1/seed-{seed}")
        for name in ("lives", "fitness", "neurons"):
            assert json.loads(row[name] or "null") == summary(f"alone{seed}")[name]
        curve = [(int(each["lives"]), float(each["score"])) for each in curves if each["seed"] == seed]
        assert curve == query(f"alone{seed}", "SELECT lives, best_fitness FROM statistics")


def test_an_experiment_grows_by_runs_and_by_budget():
    neurula("evolve", hopeless_world(), "--runs", 3, "--max-lives", 900, "--out", "whole")
    neurula("evolve", hopeless_world(), "--runs", 2, "--max-lives", 400, "--out", "parts")
    Path("hopeless.csv").unlink()
    shutil.rmtree("parts/seed-0")
    neurula("evolve", "--resume", "parts", "--runs", 3)
    neurula("evolve", "--resume", "parts", "--max-lives", 900)
    assert contents("parts") == contents("whole")


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_an_experiment_survives_a_signal(blow):
    arguments = ("evolve", hopeless_world(), "--runs", 4, "--max-lives", 3000, "--threads", 1)
    neurula(*arguments, "--out", "whole")
    process = start(*arguments, "--out", "hit")
    wait_until(Path("hit/seed-1/best.genome").exists)
    process.send_signal(blow)
    output = process.communicate()[0]
    if blow == signal.SIGINT:
        assert process.returncode == 1
        assert "unfinished" in output
        assert rows("hit/runs.csv")[-1]["ending"] == "unfinished"
    assert "unfinished run" in neurula("compare", "whole", "hit", status=2).stderr
    neurula("evolve", "--resume", "hit")
    assert contents("hit") == contents("whole")


def test_workers_give_the_same_experiment():
    neurula("evolve", *MIXED, "--runs", 3, "--out", "local")
    server = Server()
    worker = subprocess.Popen([BINARY, "worker", "--queue", server.url, "--threads", "1"])
    try:
        neurula("evolve", *MIXED, "--runs", 3, "--out", "remote", "--queue", server.url)
    finally:
        worker.kill()
        worker.wait()
        server.kill()
    assert contents("remote") == contents("local")


def test_no_file_of_the_users_is_replaced():
    for name in ("runs.csv", "curves.csv", "seed-1/notes.txt"):
        mine = write(f"used/{name}", "mine")
        assert "there already" in neurula("evolve", *MIXED, "--runs", 2, "--out", "used", status=2).stderr
        assert [each for each in Path("used").rglob("*") if each.is_file()] == [mine]
        shutil.rmtree("used")

    for folder in "ab":
        neurula("evolve", *MIXED, "--runs", 2, "--out", folder)
    write("a/runs.csv", "edited")
    for runs in (3, 4):
        assert "a/runs-2.csv" in neurula("evolve", "--resume", "a", "--runs", runs).stdout
    assert Path("a/runs.csv").read_text() == "edited"
    assert len(rows("a/runs-2.csv")) == 4

    for _ in range(2):
        neurula("compare", "a", "b")
    for path in (write("comparison.html", "mine"), Path("a/seed-0/run.sqlite")):
        before = path.read_bytes()
        assert "not a page" in neurula("compare", "a", "b", "--report", path, status=2).stderr
        assert path.read_bytes() == before


def test_wrong_usage_is_refused_and_changes_nothing():
    neurula("evolve", *MIXED, "--runs", 2, "--out", "a")
    neurula("evolve", *data_set(), "--max-lives", 50, "--runs", 1, "--out", "data")
    neurula("evolve", "xor", "--seed", 1, "--out", "single", "--islands", 3)
    before = contents("a")
    for command, message in {
        "evolve xor --runs 2 --out a": "already holds an experiment",
        "evolve xor --out a": "already holds an experiment",
        "evolve xor --runs 2 --out single": "already holds a run",
        "evolve --resume a --runs 1": "has 2 runs",
        "evolve --resume a --runs 3 --max-lives 100": "has a budget of 281",
        "evolve --resume a --runs 3 --seed 1": "count from 0",
        "evolve --resume a --runs 3 --islands 3": "`islands`",
        "evolve --resume single --runs 2": "holds no experiment",
        "evolve xor --runs 1001 --out new": "1 to 1,000",
        f"evolve xor --runs 3 --seed {2**64 - 2} --out new": "largest seed",
        "evolve nonsense --runs 2 --out new": "nonsense",
        "compare a": "from 2 to",
        "compare a ./a/": "given twice",
        "compare a single": "holds no experiment",
        "compare a data": "cannot be compared",
    }.items():
        assert message in neurula(*shlex.split(command), status=2).stderr, command
    assert contents("a") == before
    assert not Path("new").exists()

    shutil.copy("single/run.sqlite", "a/seed-1")
    assert "another search" in neurula("evolve", "--resume", "a", status=2).stderr
    write("a/neurula-runs.json", "{")
    assert "damaged" in neurula("evolve", "--resume", "a", status=2).stderr


def log_rank(first, second):
    """From a table of counts at each solution, as Cochran, Mantel and Haenszel would have it."""
    excess = variance = 0
    for moment in {int(row["lives"]) for row in first + second if row["solved"] == "true"}:
        running, solved = np.zeros(2, int), np.zeros(2, int)
        for side, table in enumerate((first, second)):
            for row in table:
                end = int(row["lives" if row["solved"] == "true" else "max_lives"])
                running[side] += end >= moment
                solved[side] += end == moment and row["solved"] == "true"
        if running.all():
            draw = stats.hypergeom(running.sum(), solved.sum(), running[0])
            excess += solved[0] - draw.mean()
            variance += draw.var()
    return excess / np.sqrt(variance)


def test_solved_runs_are_compared_by_their_lives():
    neurula("evolve", *MIXED, "--runs", 9, "--out", "a")
    neurula("evolve", "xor", "--runs", 8, "--seed", 20, "--max-lives", 600, "--islands", 2, "--out", "b")
    neurula("evolve", "xor", "--runs", 5, "--max-lives", 400, "--method", "paper", "--out", "c")
    output = neurula("compare", "a", "b/", "c").stdout
    assert "The budgets differ" in output
    assert "only rough" in output

    tables = {name: rows(f"{name}/runs.csv") for name in "abc"}
    for name, table in tables.items():
        lives = sorted(int(row["lives"]) for row in table if row["solved"] == "true")
        low, high = stats.binomtest(len(lives), len(table)).proportion_ci(method="wilson")
        middle = (len(table) - 1) // 2
        median = str(lives[middle]) if middle < len(lives) else f"over {table[0]['max_lives']}"
        assert printed(output, name, str(len(table)))[4:6] == [f"{low:.1%} to {high:.1%}", median]

    scores = {pair: log_rank(tables[pair[0]], tables[pair[1]]) for pair in ("ab", "ac", "bc")}
    least = 0
    for rank, pair in enumerate(sorted(scores, key=lambda pair: -abs(scores[pair]))):
        p = 2 * stats.norm.sf(abs(scores[pair]))
        least = max(least, min(1, (3 - rank) * p))
        *figures, verdict = printed(output, *pair)[2:]
        assert list(map(float, figures)) == pytest.approx([scores[pair], p, least], rel=0.01, abs=0.001)
        assert verdict == (
            f"{pair[int(scores[pair] < 0)]} is faster" if least < 0.05 else "no clear difference"
        )


def test_data_sets_are_compared_on_the_same_held_out_rows():
    for folder, lives in (("short", 60), ("long", 300)):
        neurula("evolve", *data_set(), "--runs", 5, "--max-lives", lives, "--out", folder)
    assert len({path.read_text() for path in Path().glob("*/seed-*/best.toml")}) == 1
    output = neurula("compare", "short", "long").stdout
    assert "Mann-Whitney test of the final held-out R²" in output

    short, long = (
        [float(row["holdout_r2"]) for row in rows(f"{name}/runs.csv")] for name in ("short", "long")
    )
    expected = stats.mannwhitneyu(short, long, method="asymptotic")
    z, p = map(float, printed(output, "short", "long")[2:4])
    assert p == pytest.approx(expected.pvalue, rel=0.01)
    assert np.sign(z) == np.sign(expected.statistic - 12.5) or abs(expected.statistic - 12.5) <= 0.5
    assert float(printed(output, "long", "5")[3]) == pytest.approx(np.median(long), rel=1e-4)


def test_the_page_has_the_quartiles_and_keeps_names_as_text():
    name = '=1+1,"<img src=x onerror=alert(1)>'
    for folder, seed in ((name, 0), ("b", 10)):
        neurula("evolve", hopeless_world(), "--runs", 4, "--seed", seed, "--max-lives", 900, "--out", folder)
    assert "Mann-Whitney test of the final fitness" in neurula("compare", name, "b").stdout
    browser = start_chromium(Path.cwd())
    try:
        open_page(browser, Path("comparison.html"))
        assert browser.find_element("css selector", "#results td").text == name
        assert not browser.find_elements("css selector", "img")
        assert len(browser.find_elements("css selector", "#medians .band")) == 2
        for card in ("medians", "results"):
            browser.find_element("css selector", f"#{card} [title='Save as CSV']").click()
            wait_until(lambda card=card: any(each.stat().st_size for each in Path().glob(f"*-{card}.csv")))
        assert browser.get_log("browser") == []
    finally:
        browser.quit()

    assert rows(next(Path().glob("*-results.csv")))[0]["experiment"] == f"'{name}"
    rounds = rows("b/curves.csv")
    points = [row for row in rows(next(Path().glob("*-medians.csv"))) if row["b"]]
    assert f"'{name}" in points[0]
    assert len(points) > 20
    for point in points:
        latest = {
            row["seed"]: float(row["score"]) for row in rounds if int(row["lives"]) <= int(point["lives"])
        }
        assert len(latest) == 4
        drawn = [float(point[column]) for column in ("b, lower quartile", "b", "b, upper quartile")]
        assert drawn == pytest.approx(np.percentile(list(latest.values()), [25, 50, 75]))


def test_the_example_runs(monkeypatch):
    monkeypatch.setenv("PATH", str(BINARY.parent), prepend=":")
    assert "Log-rank test" in run("sh", ROOT / "examples/compare_islands.sh").stdout
    assert Path("comparison.html").exists()
