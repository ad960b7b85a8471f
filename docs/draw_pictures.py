"""Draws the pictures that the gallery and the page on reports show, from the library's own reports."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS.parent / "tests/cli"))

from browser import open_page, resize, start_chromium  # noqa: E402

# Leaves the tissue and the signals, side by side.
CROP = """
const [tissue, signals] = ["tissue", "signals"].map((id) => document.getElementById(id));
const strip = Object.assign(document.createElement("div"), {id: "strip"});
strip.append(tissue, signals);
document.querySelector("main").replaceChildren(strip);
document.body.appendChild(document.createElement("style")).textContent = `
  main { width: 1040px }
  #strip { display: grid; grid-template-columns: 330px 710px; align-items: center; background: white }
  .card { margin: 0; padding: 6px; border: none }
  .bar, .readout, .ring, .track:not(.axis) .small, .plot::after { display: none }`;
dispatchEvent(new Event("resize"));
"""


def main() -> None:
    genomes = re.findall(r"(?m)^\S+\(\.\./stdlib-genomes/(.*?)\.genome\)", (DOCS / "gallery.md").read_text())
    with tempfile.TemporaryDirectory() as folder, start_chromium(Path(folder)) as chromium:
        page = Path(folder, "page.html")

        resize(chromium, 1280, 1478)

        def open_report(genome: str) -> None:
            command = ["build/bin/neurula", "run", f"stdlib-genomes/{genome}.genome", "--report", str(page)]
            subprocess.run(command, cwd=DOCS.parent, check=True, stdout=subprocess.DEVNULL)
            open_page(chromium, page)

        for genome in genomes:
            open_report(genome)
            chromium.execute_script(CROP)
            chromium.find_element("id", "strip").screenshot(
                str(DOCS / f"pictures/{genome.replace('/', '-')}.png")
            )
        open_report("conditioning")
        chromium.execute_script("""
            for (const [id, value, event] of [["heat", 0, "change"], ["slider", 118, "input"]])
              Object.assign(document.getElementById(id), {value}).dispatchEvent(new Event(event));""")
        chromium.save_screenshot(str(DOCS / "pictures/report.png"))
        open_report("evolved/cart-pole")
        chromium.find_element("class name", "cards").screenshot(str(DOCS / "pictures/cart-pole.png"))
        run = Path(folder, "balance")
        command = ["build/bin/neurula", "evolve", "cart-pole", "--out", str(run)]
        subprocess.run(command, cwd=DOCS.parent, check=True, stdout=subprocess.DEVNULL)
        open_page(chromium, run / "report.html")
        chromium.execute_script(
            "document.querySelectorAll('h2.part, h2.part ~ *').forEach((part) => part.remove())"
        )
        chromium.find_element("tag name", "body").screenshot(str(DOCS / "pictures/search.png"))
        open_report("embryo/layered")
        chromium.find_element("tag name", "body").screenshot(str(DOCS / "pictures/embryo.png"))


if __name__ == "__main__":
    main()
