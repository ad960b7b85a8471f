"""Runs the manual's examples, and checks its flags, names and links. manual.py says how a page is read."""

import csv
import functools
import importlib.util
import os
import re
from contextlib import closing
from pathlib import Path

import neurula
import pytest
from conftest import BINARY, ROOT, run, write
from manual import Page, Reader, matches, shows

PAGES = [Page(path) for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]]
CHANGELOG = Page(ROOT / "CHANGELOG.md")

# The only examples that are not run, with the reasons. Their flags and names are still checked.
COMMANDS_LEFT_OUT = {
    r"^\./dev test": "it runs this test",
    r"^(sudo apt-get|python3 -m venv|\. ~/neurula-env|pip install)": "test_install.py tries the packages",
    r"^cmake --preset": "it is the build that this test runs in",
    r"--engine gpu|--gtest_filter='\*Gpu": "it needs a GPU",
}
BLOCKS_LEFT_OUT = {
    r"#SBATCH": "it needs a Slurm cluster",
    r"\bgymnasium\.": "Debian has no Gymnasium; these do run where it is installed",
}


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.path.stem)


def follow(page):
    has_gymnasium = importlib.util.find_spec("gymnasium") is not None
    blocks = [pattern for pattern in BLOCKS_LEFT_OUT if not (has_gymnasium and "gymnasium" in pattern)]
    with closing(Reader(list(COMMANDS_LEFT_OUT), blocks)) as reader:
        for block in page.blocks:
            reader.follow(block)


def write_flowers():
    """The two tables that stand for the reader's own."""
    from sklearn.datasets import load_iris

    iris = load_iris()
    with open("iris.csv", "w") as known, open("new-flowers.csv", "w") as new:
        rows = [[*row, iris.target_names[kind]] for row, kind in zip(iris.data, iris.target, strict=True)]
        csv.writer(known).writerows([[*iris.feature_names, "species"], *rows])
        csv.writer(new).writerows([iris.feature_names, [5.0, 3.5, 1.4, 0.3], [6.9, 3.1, 5.8, 2.2]])


@functools.cache
def flags_by_command():
    commands = re.findall(r"^  ([a-z]+)  ", run(BINARY, "--help").stdout, re.M)
    helps = {command: run(BINARY, command, "--help").stdout for command in commands}
    return {
        command: set(re.findall(r"^  (?:-\w,)?(--[a-z-]+)", text, re.M)) for command, text in helps.items()
    }


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


@each_of([page for page in PAGES if page.blocks])
def test_the_examples_work_as_written(page):
    if os.environ.get("NEURULA_HAS_JIT") == "0" and "\nneurula build" in page.text:
        pytest.skip("built without LLVM")
    if "iris.csv" in page.text:
        write_flowers()
    Path("examples").symlink_to(ROOT / "examples")
    follow(page)


@each_of([*PAGES, CHANGELOG])
def test_each_command_has_the_flags_that_it_is_given(page):
    known = flags_by_command()
    lines = [line for block in page.blocks if block.language == "sh" for line in block.text.splitlines()]
    for text in lines + page.code_spans():
        for command, rest in re.findall(r"(?:^|[ |])neurula ([a-z]+)([^|#;]*)", text):
            assert command in known, text
            assert flags_in(rest) <= known[command], text
        if (first := text.partition(" ")[0]) in known:
            assert flags_in(text) <= known[first], text


def test_the_manual_names_every_command_and_flag():
    reference = (ROOT / "docs/command-line.md").read_text()
    assert [command for command in flags_by_command() if f"| `{command}" not in reference] == []
    named = flags_in(" ".join(page.text for page in PAGES))
    assert set().union(*flags_by_command().values()) - named == set()


@each_of([*PAGES, CHANGELOG])
def test_the_python_names_exist(page):
    code = [block.text for block in page.blocks if block.language == "python"]
    for text in code:
        compile(text, page.name, "exec")
    names = set(re.findall(r"(?<![\w/.-])neurula\.(\w+)", "\n".join(code)))
    assert {name for name in names if not hasattr(neurula, name)} <= {"sklearn"}


@each_of([*PAGES, CHANGELOG])
def test_the_links_and_paths_resolve(page):
    for link in page.links():
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = (page.path.parent / file).resolve() if file else page.path
            assert target.exists(), link
            assert not anchor or anchor in Page(target).anchors(), link
    for path in re.findall(r"(?<![\w/])(?:bench|docs|examples|tests)/[\w./-]*", " ".join(page.code_spans())):
        assert (ROOT / path).exists(), path


def test_the_readme_leads_to_every_page():
    assert {page.name for page in PAGES[1:]} <= set(PAGES[0].links())


def test_each_reason_to_leave_an_example_out_is_still_needed():
    blocks = [block.text for page in PAGES for block in page.blocks]
    for pattern in COMMANDS_LEFT_OUT | BLOCKS_LEFT_OUT:
        assert any(matches([f"(?m){pattern}"], text) for text in blocks), pattern


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nneurula run nowhere.genome\ntrue\n```",
        "```sh\nneurula --version  # fails\n```",
        "```sh\nneurula run nowhere.genome  # fails\n```",
        "```sh\necho one\n```\n```text\ntwo\n```",
        "```python\nprint(1)\n```\n```text\n2\n```",
        "```text\nthe output of nothing\n```",
        "```genome\nNOC -> DNF[NT1]\n```",
        "```toml\ntissue.sise = '8x8'\n```",
        "```bash\ntrue\n```",
        "```\nneurula --version\n```",
    ],
)
def test_a_wrong_page_is_caught(text):
    with pytest.raises(AssertionError):
        follow(Page(write("page.md", text).resolve()))


def test_quoted_output_keeps_its_order_and_its_numbers():
    assert shows("one two three\nfour\nfive\n", "one ... three\n\nfive\n")
    assert not shows("one\ntwo\n", "two\none\n")
    assert not shows("one\ntwo\n", "one ... two\n")
    assert not shows("11 neurons", "1 neuron")
    assert not shows("fitness 1.5", "fitness 1")
