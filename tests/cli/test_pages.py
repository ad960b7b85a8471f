"""Opens reports in a real Chromium."""

import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import start_chromium
from conftest import CONDITIONING, ROOT, neurula, run, write
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

MARKUP = "</script><img src=x onerror=alert(1)><!-- & \\ \u2028"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def chromium(downloads):
    with start_chromium(downloads) as driver:
        yield driver


class Page:
    def __init__(self, chromium):
        self.chromium = chromium

    def open(self, path):
        assert Path(path).stat().st_size < 20_000_000
        self.chromium.get(Path(path).resolve().as_uri())

    def report(self, *arguments):
        neurula("run", *arguments, "--report", "life.html")
        self.open("life.html")

    def find(self, selector):
        return self.chromium.find_element("css selector", selector)

    def count(self, selector):
        return len(self.chromium.find_elements("css selector", selector))

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    def go_to_frame(self, frame):
        self.find("#slider").send_keys(Keys.HOME + Keys.RIGHT * frame)


@pytest.fixture
def page(chromium):
    yield Page(chromium)
    assert chromium.get_log("browser") == []


def test_the_slider_goes_through_the_life(page):
    page.report(CONDITIONING)
    assert page.text("#moment") == "After step 434: 4 neurons, 8 synapses"
    grown = page.find("#tissue svg").get_attribute("innerHTML")
    page.go_to_frame(11)
    assert page.text("#moment") == "After step 11: 3 neurons, 0 synapses"
    assert page.count("#tissue line") == 1, "the stem cell's first cone"
    assert page.find("#tissue svg").get_attribute("innerHTML") != grown

    page.find("#signals svg").click()
    assert page.text("#moment").startswith("After step 21")
    page.find("#player button").click()
    before = page.text("#moment")
    wait_for(lambda: page.text("#moment") != before)


def test_a_click_on_a_cell_shows_its_levels_weights_genes_and_birth(page):
    page.report(ROOT / "stdlib-genomes/hebbian.genome", "--steps", 110)
    glyph = next(
        text for text in page.find("#tissue svg").find_elements("tag name", "text") if text.text == "1"
    )
    ActionChains(page.chromium).move_to_element(glyph).click().perform()
    assert "Cell 5: acpt1" in page.text("#cell")
    assert "Born of cell 3 in step 0, by gene bear of two-relays.genome." in page.text("#cell")

    page.find('#network [data-cell="3"]').click()
    rows = [row.text for row in page.find("#cell").find_elements("tag name", "tr")]
    trace = neurula("run", ROOT / "stdlib-genomes/hebbian.genome", "--steps", 110, "--watch", "weight:4@3")
    assert f"from acpt0 #4 {float(trace.stdout.split(',')[-1]):.4g}" in rows
    assert {"gene age of age.genome 1", "grown (ip0) 1"} <= set(rows)


def test_any_substrate_is_a_heat_map(page):
    page.report(CONDITIONING)
    colours = set()
    for name in ("no heat map", "acpt1", "ip0"):
        Select(page.find("#heat")).select_by_visible_text(name)
        colours.add(page.count("#tissue svg > g:first-child path"))
    assert {1, 2} < colours


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_frame_and_the_network_are_exported(page, downloads):
    page.report(CONDITIONING)
    for panel, name in (("#tissue", "frame.svg"), ("#network", "network.dot")):
        page.find(f"{panel} button").click()
        wait_for(lambda name=name: (downloads / name).exists() and (downloads / name).stat().st_size > 0)
    assert ElementTree.parse(downloads / "frame.svg").getroot().tag == "{http://www.w3.org/2000/svg}svg"
    drawn = run("dot", "-Tplain", downloads / "network.dot").stdout
    assert (drawn.count("\nnode "), drawn.count("\nedge ")) == (7, 8)


def test_markup_in_a_comment_or_a_name_stays_text(page):
    genome = write("<b>&amp;.genome", f"# {MARKUP}\nNOC -> GDR[spt0] # {MARKUP}\n")
    page.report(genome)
    assert page.text("h1") == page.chromium.title == "<b>&amp;.genome"
    assert page.text("#genes").count(MARKUP) == 2
    assert page.count("img") == 0


@pytest.mark.parametrize(
    ("genes", "flags"),
    [
        ("", ("--steps", 0)),
        ("ADD[0.5] -> SPL[acpt0] DIE MOV[spt0]\nNOC -> GDR[acpt0]", ("--steps", 60)),
        ("NOC -> DIE", ()),
        ("NOC -> GDR[spt0] GRA[apt0]\nNNY[act] -> EXT", ("--steps", 1_000_000)),
        ("ADD[0.9] -> SPL[acpt0] SPL[acpt1] GDR[acpt1] PRD[ep0] EXT", ("--size", "300x200", "--steps", 250)),
        (
            "".join(f"ADD[ip{i}] -> PRD[ip{i + 1}] SPL[acpt{i}]\n" for i in range(600))
            + "-> SPL[cpt] PRD[ip0]",
            (),
        ),
    ],
    ids=["empty", "churning", "dead", "long", "large", "many genes"],
)
def test_unusual_lives_fit_and_play(page, genes, flags):
    page.report(write("g.genome", genes), *flags)
    for frame in (0, 3):
        page.go_to_frame(frame)
        page.find("#tissue svg").click()
        assert "Cell" in page.text("#cell .scrolls")


def test_a_search_has_its_course_lineage_and_champion(page):
    neurula("evolve", "parity3", "--out", "run")
    page.open("run/report.html")
    assert page.count("#fitness polyline") == 2
    assert page.count("#diversity polyline") == 1
    assert "founder" in page.text("#lineage")
    assert page.count("#genes canvas") == Path("run/best.genome").read_text().count("C:")
    page.go_to_frame(0)
    assert page.text("#moment").startswith("After step 0:")


def test_an_embryo_grows_in_a_box_that_turns(page):
    page.report(ROOT / "stdlib-genomes/embryo/layered.genome")
    assert page.text("#moment") == "After 28 steps: 48 hidden cells"
    page.go_to_frame(0)
    assert page.count("#growth circle") == 44
    before = page.find("#growth svg").get_attribute("innerHTML")
    ActionChains(page.chromium).drag_and_drop_by_offset(page.find("#growth svg"), 60, 10).perform()
    assert page.find("#growth svg").get_attribute("innerHTML") != before
    assert "apt1" in page.text("#learning")
