"""Opens reports in a real Chromium and a real Firefox, and uses them as a person would."""

import csv
import functools
import io
import json
import re
import shlex
import shutil
import signal
import sqlite3
import statistics
import subprocess
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import GECKODRIVER, open_page, resize, start_chromium, start_firefox
from conftest import BINARY, ROOT, neurula, run, write
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

LIBRARY = ROOT / "stdlib-genomes"
MARKUP = "</script><img src=x onerror=alert(1)><!-- & \\ \u2028"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="module")
def life(folder):
    """Writes the page of a genome of the library, or of some genes, once for both browsers."""

    @functools.cache
    def report(genome, *flags):
        path = folder / f"life{len(list(folder.glob('life*.html')))}.html"
        source = (
            write(path.with_suffix(".genome"), genome) if "->" in genome else LIBRARY / f"{genome}.genome"
        )
        neurula("run", source, *flags, "--report", path)
        return path

    return report


@pytest.fixture(scope="module")
def search(folder):
    """Runs a search, once for both browsers, and gives its folder."""

    @functools.cache
    def evolve(*arguments, status=0):
        path = folder / f"search{len(list(folder.glob('search*')))}"
        neurula("evolve", *arguments, "--threads", 1, "--out", path, status=status)
        return path

    return evolve


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class Page:
    def __init__(self, browser, downloads):
        self.browser = browser
        self.downloads = downloads
        self.width = None

    def open(self, path, width=1280):
        assert path.stat().st_size < 20_000_000
        open_page(self.browser, path)
        if width != self.width:
            resize(self.browser, width, 720)
            self.width = width
        self.script("window.errors = []; window.onerror = (message) => void window.errors.push(message)")

    def script(self, code, *arguments):
        return self.browser.execute_script(code, *arguments)

    def each(self, selector, expression):
        """The value of a JavaScript expression in `e`, for each element that matches."""
        return self.script(
            f"return [...document.querySelectorAll(arguments[0])].map((e) => {expression})", selector
        )

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        return self.texts(selector)[0]

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def count(self, selector):
        return len(self.each(selector, "0"))

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def click(self, selector):
        self.script("document.querySelector(arguments[0]).click()", selector)

    def choose(self, menu, label):
        Select(self.find(menu)).select_by_visible_text(label)

    def go_to_frame(self, frame):
        self.script("slider.value = arguments[0]; slider.dispatchEvent(new Event('input'))", frame)

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def point_at(self, x, y):
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(round(x), round(y))
        return actions

    def point_at_element(self, selector):
        self.script("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector)
        box = self.boxes(selector)[0]
        return self.point_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def point_at_site(self, x, y):
        centre = [(x + y % 2 / 2) * 3**0.5, 1.5 * y]
        place = "new DOMPoint(...arguments).matrixTransform(document.querySelector('.sites').getScreenCTM())"
        return self.point_at(*self.script(f"const {{x, y}} = {place}; return [x, y]", *centre))

    def save(self, card, kind):
        return self.download(f'{card} [aria-label="Save as {kind}"]')

    def download(self, button):
        """Presses a button, and returns the name and the text of the file."""
        for old in self.downloads.iterdir():
            old.unlink()
        self.point_at_element(button).click().perform()

        def finished():
            files = list(self.downloads.iterdir())
            is_whole = len(files) == 1 and files[0].suffix in {".svg", ".csv", ".dot", ".toml"}
            return is_whole and files[0].stat().st_size > 0 and files

        (file,) = wait_for(finished)
        return file.name, file.read_text()

    def table(self, card):
        return list(csv.DictReader(io.StringIO(self.save(card, "CSV")[1])))


needs_geckodriver = pytest.mark.skipif(not GECKODRIVER, reason="there is no geckodriver")


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(start_chromium, id="chromium"),
        pytest.param(start_firefox, id="firefox", marks=needs_geckodriver),
    ],
)
def window(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param(downloads) as browser:
        yield Page(browser, downloads)


@pytest.fixture
def page(window):
    yield window
    assert window.script("return window.errors ?? []") == []
    if window.browser.name != "firefox":  # Its driver keeps no log.
        assert window.browser.get_log("browser") == []


def trace_of(genome, *flags):
    return list(
        csv.DictReader(
            io.StringIO(neurula("run", LIBRARY / f"{genome}.genome", "--trace", "-", *flags).stdout)
        )
    )


def test_a_small_life_has_a_small_page(life):
    assert life("conditioning").stat().st_size < 1_000_000


# The player


def test_the_player_steps_by_buttons_and_by_keys_from_anywhere(page, life):
    page.open(life("conditioning"))
    assert page.text("#moment") == "After step 434: 4 neurons, 8 synapses"
    page.go_to_frame(9)
    page.click('[aria-label="Step forward"]')
    page.press(Keys.RIGHT * 2, Keys.LEFT)
    assert page.text("#moment") == "After step 11: 3 neurons, 0 synapses"
    assert page.count("#tissue .cones line") == 1, "the stem cell's first cone"
    page.point_at_element("#signals .plot svg").click().perform()
    assert re.match("After step 21[678]:", page.text("#moment"))


def test_growth_is_played_slowly_and_taking_the_slider_pauses(page, life):
    page.open(life("conditioning"))
    # The clock is the test's own, so that the machine's speed plays no part.
    page.script("window.clock = 0; performance.now = () => window.clock")
    page.press(Keys.SPACE)
    page.script("window.clock = 3000")
    wait_for(lambda: page.text("#moment").startswith("After step 10:"))
    page.choose("#speed", "2×")
    page.script("window.clock = 3600")
    wait_for(lambda: page.text("#moment").startswith("After step 14:"))
    page.point_at_element("#slider").click().perform()
    assert page.text("#play") == "Play"


def test_a_click_that_is_held_during_play_chooses_its_neuron(page, life):
    page.open(life("conditioning"))
    page.go_to_frame(60)
    page.click("#play")
    page.point_at_element('#network [data-cell="5"]').click_and_hold().pause(0.1).release().perform()
    assert page.text("#cell b") == "Cell 5: acpt2"
    page.point_at_site(6, 6).click_and_hold().pause(0.1).release().perform()
    assert page.text("#cell b") == "Cell 3: cpt"
    assert page.text("#play") == "Pause"


# Cells


def test_the_keyboard_chooses_a_cell_whose_card_has_its_birth_weights_and_genes(page, life):
    page.open(life("hebbian", "--steps", 110))
    page.script("document.querySelector('#tissue > svg').focus()")
    page.press(Keys.DOWN * 2)
    assert page.text("#cell b") == "Cell 5: acpt1"
    assert "Born of cell 3 in step 0, by gene bear of two-relays.genome." in page.text("#cell")
    page.press(Keys.UP * 2)
    rows = dict(page.each("#cell tr", "[e.cells[0].textContent, e.cells[1].textContent]"))
    weight = float(trace_of("hebbian", "--steps", 110, "--watch", "weight:4@3")[-1]["weight:4@3"])
    assert rows["from acpt0 #4"] == f"{weight:.4g}"
    assert rows["gene age of age.genome"] == rows["grown (ip0)"] == "1"


def test_the_weight_that_learns_is_charted_at_once(page, life):
    page.open(life("hebbian", "--steps", 110))
    assert page.text("#summary").startswith('Scenario "paired"')
    weights = [
        float(row["weight:4@3"] or "nan")
        for row in trace_of("hebbian", "--steps", 110, "--watch", "weight:4@3")
    ]
    rows = page.table("#history")
    assert len(rows) > 70
    for row in rows:
        assert float(row["weight from acpt0 #4"]) == pytest.approx(weights[int(row["step"])], rel=1e-3)
    page.point_at_element("#history > svg").perform()
    step, value = re.fullmatch(
        r"step: (\d+) · weight from acpt0 #4: (.*)", page.text("#history .readout")
    ).groups()
    assert 40 < int(step) < 80
    assert float(value) == pytest.approx(weights[int(step)], rel=1e-3)


def test_a_loaded_life_says_so(page, life, folder):
    neurula("run", LIBRARY / "hebbian.genome", "--steps", 50, "--save", folder / "young.json")
    page.open(life("hebbian", "--load", folder / "young.json", "--steps", 60))
    page.choose("#cells", "acpt1 #5")
    assert "It was there when the life was loaded, at step 50." in page.text("#cell")
    assert "loaded" in page.text(".note")


def test_an_injury_is_shown_and_described(page, life):
    page.open(life("regeneration"))
    assert page.count(".lost") == 0
    assert "The injury in step 80 removed 1 neuron: relay #3 at (7, 6)." in page.text(".note.injury")
    page.click(".note.injury button")
    assert page.text("#moment") == "After step 80: 1 neuron, 1 synapse"
    assert page.count("#tissue .lost") == 1
    page.go_to_frame(85)
    assert set(page.each("#cell td:nth-child(2)", "e.textContent.length < 9 && e.offsetHeight < 24")) == {
        True
    }


# The tissue


def test_a_heat_map_has_a_fitted_scale_and_values_and_shows_through_cells(page, life):
    page.open(life("conditioning"))
    page.choose("#heat", "cpt")
    name, *marks = page.texts("#tissue .scale text")
    assert (name, marks) == ("Level of cpt", ["0", "0.1", "0.2", "0.3", "0.4"])
    assert page.count("#tissue .heat path") >= 8
    assert set(page.each("#tissue .cells path", "e.getAttribute('fill-opacity')")) == {"0"}
    page.point_at_site(6, 6).perform()
    level = float(trace_of("conditioning", "--watch", "cpt@cpt")[-1]["cpt@cpt"])
    assert page.text("#tissue .readout") == f"(6, 6): cpt; cpt is {level:.2g}"


def test_a_click_in_a_crowd_hits_that_cell_and_its_heat_map_has_many_shades(page, life):
    flags = ("--size", "40x40", "--steps", 50)
    page.open(life("stripes", *flags))
    state = neurula("run", LIBRARY / "stripes.genome", *flags, "--state", "-").stdout
    for x, y in ((5, 5), (6, 5), (31, 18), (20, 33)):
        kind = re.search(rf'"x": {x}, "y": {y}, "type": "(\w+)"', state)[1]
        page.point_at_site(x, y).click().perform()
        card = page.text("#cell .scrolls")
        assert f"at ({x}, {y})" in card
        assert f"({kind})" in card.split(".")[0]
    page.choose("#heat", "odd (acpt0)")
    assert page.count("#tissue .heat path") >= 8


@pytest.mark.parametrize("size", ["200x200", "9x601"])
def test_every_cell_of_a_large_or_tall_tissue_is_drawn_and_can_be_zoomed(page, life, size):
    page.open(life("regeneration", "--size", size, "--steps", 12))
    assert sum(page.each("#tissue .cells path", "e.getAttribute('d').split('M').length - 1")) == 4
    for _ in range(5):
        page.click('[aria-label="Zoom in"]')
    (ring,), (picture,) = page.boxes("#tissue .ring"), page.boxes("#tissue > svg")
    assert "@" in page.texts("#tissue .cells text")
    assert picture["top"] < ring["top"] < ring["bottom"] < picture["bottom"]
    page.point_at_element("#tissue .ring").click_and_hold().move_by_offset(0, 50).release().perform()
    assert page.boxes("#tissue .ring")[0]["top"] - page.boxes("#tissue > svg")[0]["top"] == pytest.approx(
        ring["top"] - picture["top"] + 50, abs=1
    )


# The network


def test_the_graph_is_readable_and_equals_its_dot(page, life):
    page.open(life("self-limiting-growth", "--steps", 200))
    assert page.count("#network .chosen") == 1
    assert min(page.each("#network .vertex text", "e.getBoundingClientRect().height")) > 10
    drawn = run("dot", "-Tplain", stdin=page.save("#network", "DOT")[1]).stdout
    assert re.findall(r'(?m)^node .*?"(.*?)"', drawn) == sorted(
        page.texts("#network .vertex"), key=lambda label: int(label.split("#")[1])
    )
    assert drawn.count("\nedge ") == page.count("#network .edge")
    assert f": {page.count('#network .vertex')} neurons" in page.text("#moment")


def test_edges_have_their_gains_and_what_does_not_matter_can_be_left_out(page, life):
    genes = """
        SUP[cpt] -> GDR[spt0] GDR[spt1] GDR[spt2] GDR[spt3] GRA[apt0]
        SUP[cpt] NNY[ip0] -> SPL[acpt0] PRD[ip0]
        ANY[ip0] -> PRD[ip0]
        SUP[acpt0] -> GDR[spt0]
        SUP[acpt0] ADD[eNT] -> EXT
        SUP[cpt] ADD[@spt0] MUL[0.5] -> EXT[5]
        SUP[cpt] ADD[@spt1] -> INH[3]
        SUP[cpt] SUB[@spt1] -> EXT
        SUP[cpt] NNY[@spt2] -> EXT"""
    page.open(life(genes, "--steps", 60))
    assert sorted(page.texts("#network .gain")) == ["+1", "+2.5", "\N{MINUS SIGN}4"]
    page.choose("#graph", "what matters")
    assert page.texts("#network .vertex") == ["spt0", "spt1", "spt2", "cpt #5", "apt0"]
    gains = {row["from"]: row["gain"] for row in page.table("#network")}
    assert gains == {"spt0": "2.5", "spt1": "-4", "spt2": "", "cpt #5": ""}


# Figures


def test_a_saved_tissue_is_a_whole_figure(page, life):
    page.open(life("conditioning"))
    page.choose("#heat", "acpt1")
    name, text = page.save("#tissue", "SVG")
    assert name == "conditioning-tissue-acpt1-step-434.svg"
    root = ElementTree.fromstring(text)
    assert int(root.get("width")) > 600
    assert root[0].get("fill") == "#ffffff", "in either theme"
    words = " ".join(root.itertext())
    assert all(
        part in words
        for part in ("12 x 12 sites, after step 434", "Level of acpt1", "0.2", "acpt2", "synapse")
    )


def test_every_chart_saves_as_svg_and_csv(page, life):
    page.open(life("conditioning"))
    for card, word in {
        "#network": "+ gain",
        "#history": "activation",
        "#signals": "expected output",
        "#genes": "gene 11",
    }.items():
        text = page.save(card, "SVG")[1]
        assert word in ElementTree.fromstring(text).itertext()
        assert "var(" not in text
    outputs = [float(row["apt0"]) for row in trace_of("conditioning")]
    assert [float(row["saliva"]) for row in page.table("#signals")] == pytest.approx(outputs, rel=1e-4)


def test_markup_and_formulas_stay_text(page):
    genome = write("<b>&amp;.genome", f"# {MARKUP}\nADD[@spt0] -> GDR[spt0] # {MARKUP}\n")
    neurula("run", genome, "--report", "life.html")
    page.open(Path("life.html"))
    assert page.text("h1") == page.browser.title == "<b>&amp;.genome"
    assert page.text("#genes").count(MARKUP) == 2
    assert page.count("img") == 0
    page.choose("#heat", "@spt0")
    assert "'@spt0" in page.table("#tissue")[0]


@pytest.mark.parametrize(
    ("genes", "flags"),
    [
        ("NOC -> NOP", ("--steps", 0)),
        ("ADD[0.5] -> SPL[acpt0] DIE MOV[spt0]\nNOC -> GDR[acpt0]", ("--steps", 60)),
        ("NOC -> DIE", ()),
        ("ADD[0.9] -> SPL[acpt0] SPL[acpt1] GDR[acpt1] PRD[ep0] EXT", ("--size", "300x240", "--steps", 50)),
        (
            "".join(f"ADD[ip{i}] -> PRD[ip{i + 1}] SPL[acpt{i}]\n" for i in range(500))
            + "-> SPL[cpt] PRD[ip0]",
            ("--steps", 30),
        ),
    ],
    ids=["empty", "churning", "dead", "large", "many genes"],
)
def test_unusual_lives_fit_and_play(page, life, genes, flags):
    page.open(life(genes, *flags))
    page.go_to_frame(3)
    page.point_at_element("#tissue > svg").click().perform()
    assert "cell" in page.text("#cell .scrolls").lower()
    assert "NaN" not in page.script("return document.querySelector('main').innerHTML")


# Tasks


def test_the_cart_is_drawn_in_step_and_a_failure_says_what_fell(page, life):
    page.open(life("evolved/cart-pole", "--steps", 200))
    assert page.each("#signals [title]:not(button)", "e.title")[:5] == [
        "position",
        "velocity",
        "angle",
        "spin",
        "force",
    ]
    sensed = trace_of("evolved/cart-pole", "--steps", 200)
    poses = set()
    for step in (100, 130):  # The sensors read the state in every step but the last of an action.
        page.go_to_frame(step)
        angle = float(re.search(r"pole (\S+)°", page.text("#task .readout"))[1])
        assert angle == pytest.approx(24 * float(sensed[step]["spt2"]) - 12, abs=0.06)
        poses.add(page.each("#task .pole", "e.outerHTML")[0])
    assert len(poses) == 2

    page.open(life("NOC -> NOP", "--task", "cart-pole"))
    assert re.match(r"The pole fell past 12° after \d+ actions", page.text("#ending"))


@pytest.mark.parametrize(
    ("task", "parts", "ending"),
    [
        ("double-pole-blind", 2, "The short pole fell past 36°"),
        ("pendulum", 1, "The episode ran its 200 actions"),
        ("acrobot", 2, "The episode ran its 500 actions"),
        ("mountain-car", 1, "The episode ran its 200 actions"),
    ],
)
def test_each_control_task_is_drawn(page, life, task, parts, ending):
    page.open(life("NOC -> NOP", "--task", task))
    assert page.count("#task .pole, #task .car") == parts
    assert page.text("#ending").startswith(ending)


def test_a_patterns_target_is_beside_the_tissue_with_its_wrong_sites(page, life, folder):
    world = write(folder / "pattern.toml", "task.pattern = '''\n0 0 0 ?\n0 0 0 1\n0 0 c .\n0 0 0 0\n'''")
    page.open(life("NOC -> SPL[acpt0]", "--world", world))
    assert "fitness 0.8667" in page.text("#summary")
    assert page.text("#task .readout") == "13 of 15 sites are right."
    wrong = [
        (row["x"], row["y"]) for row in page.table("#task") if row["wanted"] not in {row["found"], "anything"}
    ]
    assert wrong == [("3", "1"), ("3", "2")]
    assert page.boxes("#task")[0]["top"] == page.boxes("#tissue")[0]["top"]


# Embryos


def test_an_embryo_has_its_modules_in_colours_and_in_words(page, life):
    page.open(life("embryo/modular"))
    shares = re.search(
        r"pHid1 (\S+), pHid2 (\S+), pHid12 (\S+)", neurula("run", LIBRARY / "embryo/modular.genome").stdout
    )
    first, other, both = (round(100 * float(share)) for share in shares.groups())
    assert f'{first}% feed only "what" (pHid1), {other}% only "where" (pHid2), and {both}% both' in page.text(
        "#modularity"
    )
    assert len(set(page.each(".hidden-cell", "e.getAttribute('fill')"))) >= 3
    front = page.each(".hidden-cell", "e.dataset.cell")[-1]
    page.point_at_element(f'[data-cell="{front}"]').click().perform()
    targets = [row for row in page.table("#connectivity") if row["from"] == front]
    assert page.count("#growth .synapse") == len(targets) > 0
    assert re.search(r"synapses to .*\d+ outputs? of wh", page.text("#chosen"))

    curve = trace_of("embryo/modular")
    for array, name in enumerate(("what", "where")):
        epoch = next(row["epoch"] for row in curve if row[f"wrong_patterns{array}"] == "0")
        assert f'"{name}" was learned in epoch {epoch}' in page.text("#learning")


def test_the_keyboard_turns_an_embryo_and_chooses_its_cells(page, life):
    page.open(life("embryo/modular"))
    before = page.each("#growth line", "e.outerHTML")
    page.script("document.querySelector('#growth > svg').focus()")
    page.press(Keys.SHIFT, Keys.LEFT)
    assert page.each("#growth line", "e.outerHTML") != before
    page.press(Keys.DOWN, Keys.LEFT)
    assert page.text("#chosen").startswith("Cell 0: spt0")
    assert page.text("#moment").startswith("After 27 steps")


# Searches


def summary_of(run_folder):
    return json.loads((run_folder / "summary.json").read_text())


def repeat(page, run_folder, status):
    """Runs the command that the page gives, and checks that it has the same course and champion."""
    command = shlex.split(page.text("#command"))
    neurula(*command[1:], "--threads", 1, status=status)
    assert Path("again/best.genome").read_text() == (run_folder / "best.genome").read_text()
    assert summary_of(Path("again"))["lives"] == summary_of(run_folder)["lives"]
    return command


def test_a_search_gives_its_command_its_verdict_and_one_figure(page, search):
    run_folder = search("xor", "--seed", 7, "--set", "emission=0.2")
    page.open(run_folder / "report.html")
    assert repeat(page, run_folder, 0)[:5] == ["neurula", "evolve", "xor", "--set", "emission=0.2"]
    assert page.text("#verdict") == "✓ Solved"
    summary = summary_of(run_folder)
    assert page.text("#quote") == f"{summary['fitness']:.4f} fitness, on {summary['fresh_seeds']} fresh seeds"
    genes = (run_folder / "best.genome").read_text().count("C:")
    assert page.count("#genes .marks") == genes
    assert page.text("#champion p").startswith(f"It has {genes} genes.")


def test_a_search_in_a_world_of_its_own_hands_that_over(page, search, folder):
    table = write(folder / "table.csv", "spt0,spt1,apt0\n0,0,0\n0,1,1\n1,0,0\n1,1,0\n")
    run_folder = search("--table", table, "--size", "10x10")
    page.open(run_folder / "report.html")
    write(*page.download("#recipe button"))
    repeat(page, run_folder, 0)


def test_the_lineage_opens_on_the_champion_and_has_the_genes_that_changed(page, search):
    run_folder = search("conditioning", "--max-lives", 1000, status=1)
    page.open(run_folder / "report.html")
    assert page.text("#verdict") == "✗ Not solved"
    assert page.each("#result", "e.className") == ["card failed"]
    with closing(sqlite3.connect(run_folder / "run.sqlite")) as store:
        champions = store.execute("SELECT lives, genome FROM champions ORDER BY id DESC").fetchall()
        (bred,) = store.execute("SELECT genes FROM lineage ORDER BY champion DESC, step DESC").fetchone()
    entries = page.texts("#lineage summary")[:-1]
    assert [entry.split(" li")[0] for entry in entries] == [f"After {lives:,}" for lives, _ in champions]
    assert page.count("#lineage .gained") > 0
    now, before = (Counter(re.findall(r"[A-Z+-]+\[\S+", genome)) for _, genome in champions[:2])
    added, removed = (
        Counter(" ".join(page.texts(f"#lineage details:first-child {tag}")).split()) for tag in ("ins", "del")
    )
    assert added or removed
    assert all(now[item] - before[item] == added[item] - removed[item] for item in now | before)
    assert (f"It was bred with {bred}," in page.text("#champion")) == (bred > champions[0][1].count("C:"))


def test_a_search_is_charted_in_its_tasks_own_units(page, search):
    run_folder = search("double-pole", "--method", "paper", "--max-lives", 1000, status=1)
    page.open(run_folder / "report.html")
    best = float(page.table("#progress")[-1]["the best so far"])
    assert best >= summary_of(run_folder)["mean_return"] * 0.999
    assert float(page.text("#quote b")) == pytest.approx(summary_of(run_folder)["mean_return"], rel=1e-4)
    assert max(float(level.replace(",", "")) for level in page.texts("#progress .level")) < 1.1 * best


def test_an_embryos_search_is_charted_in_epochs_and_the_direct_control_has_a_champion(page, search):
    run_folder = search("what-where", "--method", "direct", "--max-lives", 40, "--islands", 1, status=1)
    page.open(run_folder / "report.html")
    assert "epochs to learn" in page.text("#progress")
    assert float(page.text("#quote b")) == pytest.approx(summary_of(run_folder)["epochs"], rel=1e-4)
    assert "Hidden units" in page.text("#champion")


@pytest.mark.parametrize("target", ["kind", "weight"])
def test_a_data_set_has_its_holdout_charted(page, search, folder, target):
    rows = [f"{x},{x * 7 % 10},{['small', '=middle', 'large'][x // 20]},{3 * x + x % 4}\n" for x in range(60)]
    data = write(folder / "things.csv", "length,noise,kind,weight\n" + "".join(rows[::2] + rows[1::2]))
    run_folder = search("--data", data, "--target", target, "--max-lives", 200)
    page.open(run_folder / "report.html")
    repeat(page, run_folder, 0)
    table, summary = page.table("#holdout"), summary_of(run_folder)
    if target == "kind":
        assert sum(map(int, page.texts("#holdout .count"))) == summary["holdout_rows"]
        assert (
            sum(int(row[row["true"]]) for row in table) / summary["holdout_rows"]
            == summary["holdout_accuracy"]
        )
    else:
        truths = [float(row["true"]) for row in table]
        error = statistics.mean((float(row["predicted"]) - float(row["true"])) ** 2 for row in table)
        assert 1 - error / statistics.pvariance(truths) == pytest.approx(summary["holdout_r2"])


def test_a_data_sets_names_stay_text(page):
    classes = [MARKUP, "=cmd()", 'größe "*/" ??/']
    with Path("names.csv").open("w") as file:
        rows = [[row * row % 61, classes[row % 3]] for row in range(60)]
        csv.writer(file).writerows([[f"x {MARKUP}", f"y\n{MARKUP}"], *rows])
    neurula("evolve", "--data", "names.csv", "--target", f"y {MARKUP}", "--max-lives", 100, "--out", "run")
    page.open(Path("run/report.html"))
    assert page.count("img") == 0
    assert "y </script><img" in page.text("#holdout")  # The rest may be cut to fit the figure.
    assert {row["true"] for row in page.table("#holdout")} == {MARKUP, "'=cmd()", classes[2]}


@pytest.mark.parametrize("method", ["map-elites", "pareto"])
def test_elites_are_drawn_and_show_their_genomes(page, search, method):
    run_folder = search("xor", "--method", method, "--max-lives", 3000)
    with closing(sqlite3.connect(run_folder / "run.sqlite")) as store:
        elites = store.execute("SELECT error, genome FROM elites ORDER BY id").fetchall()
    page.open(run_folder / "report.html")
    repeat(page, run_folder, 0)
    assert page.count("#elites .elite") == len(elites) > 1
    assert "16 fresh seeds" in page.text("#elites .small")
    assert [float(row["error"]) for row in page.table("#elites")] == [error for error, _ in elites]
    page.point_at_element("#elites .elite").click().perform()
    assert page.text("#elite pre") == elites[0][1]


def test_the_page_is_kept_current_while_a_search_runs(page):
    command = [
        BINARY,
        "evolve",
        "latch",
        "--method",
        "paper",
        "--max-lives",
        "1000000000",
        "--threads",
        "1",
        "--out",
        "run",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(Path("run/report.html").exists)
            shutil.copy("run/report.html", "running.html")
        finally:
            process.send_signal(signal.SIGINT)
    page.open(Path("running.html"))
    assert (page.text("#verdict"), page.count("#fitness .line")) == ("… Running", 2)
    page.open(Path("run/report.html"))
    assert page.text("#verdict") == "■ Stopped"


# Themes and narrow windows


def test_the_theme_follows_the_system(page, life):
    page.open(life("conditioning"))
    red = int(re.search(r"\d+", page.script("return getComputedStyle(document.body).backgroundColor"))[0])
    assert (red < 50) == (page.browser.name == "firefox")


def test_a_narrow_window_keeps_the_slider_and_the_cell_within_reach(page, life):
    page.open(life("conditioning"), width=500)
    assert page.boxes("#slider")[0]["width"] > 200
    assert page.script("return document.documentElement.scrollWidth <= innerWidth")
    assert page.boxes("#cell")[0]["top"] - page.boxes("#tissue")[0]["bottom"] < 20
    assert page.boxes("#cell b")[0]["bottom"] - page.boxes("#tissue > svg")[0]["top"] < 620


def test_a_gene_that_fires_for_one_step_shows_in_a_narrow_chart(page, life):
    genes = "NOC -> PRD[ip0]\nANY[ip0] -> PRD[ip1]\nANY[ip0] NNY[ip1] -> EXT"
    page.open(life(genes, "--steps", 20_000), width=500)
    width, colour = page.each("#genes .marks path", "[e.getBBox().width, e.getAttribute('fill')]")[-1]
    assert page.count("#genes .marks path") == 3
    assert (width, colour) == (1, "var(--heat11)")
