"""Draws the pictures that the gallery and the page on reports show, from the library's own reports."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS.parent / "tests/cli"))

from browser import start_chromium  # noqa: E402

# Leaves the tissue and the signals, side by side.
CROP = """
const strip = document.createElement("div");
strip.id = "strip";
strip.style = "display:grid;grid-template-columns:300px 700px;gap:8px;width:fit-content";
Object.assign(strip.style, {alignItems: "center", background: "white"});
strip.append(document.querySelector("#tissue svg"), document.querySelector("#signals .tracks"));
strip.querySelector(".cursor").remove();
strip.querySelector(".ring")?.remove();
document.body.prepend(strip);
"""


def main() -> None:
    genomes = re.findall(r"(?m)^\S+\(\.\./stdlib-genomes/(.*?)\.genome\)", (DOCS / "gallery.md").read_text())
    with tempfile.TemporaryDirectory() as folder, start_chromium(Path(folder)) as chromium:
        page = Path(folder, "page.html")

        def open_report(genome: str) -> None:
            command = ["build/bin/neurula", "run", f"stdlib-genomes/{genome}.genome", "--report", str(page)]
            subprocess.run(command, cwd=DOCS.parent, check=True, stdout=subprocess.DEVNULL)
            chromium.get(page.as_uri())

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
        open_report("embryo/layered")
        chromium.find_element("tag name", "body").screenshot(str(DOCS / "pictures/embryo.png"))


if __name__ == "__main__":
    main()
